// The file that the command writes, in a real browser.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Browser, chromium, type Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { findCommand } from '../../../src/base/files.ts';
import { IS_ROOT, Workspace } from '../../e2e/workspace.ts';
import { syntheticRun } from '../../records/synthetic.ts';
import { bench, cutShort, dated, doubling, imported, withHostileText } from './samples.ts';

const executablePath = ['chromium', 'chromium-browser', 'google-chrome']
  .map((name) => findCommand(name))
  .find(Boolean);
// Where `make test` installs it, its absence is a failure.
const isSkipped = !executablePath && !(IS_ROOT && findCommand('apt-get'));
if (isSkipped) console.warn('Skipping the tests of the report in a browser: install Chromium.');

const SIZES = doubling(8, 20);
const RECORDS = [
  dated(bench(SIZES), 1, 'abc'),
  dated(bench(SIZES, 1.3), 2, 'def'),
  imported([0, ...SIZES]),
  syntheticRun(1000),
  cutShort(4, (rank) => rank === 2),
];
const DESK = { width: 1280, height: 800 };
const PHONE = { width: 360, height: 740 };

describe.skipIf(isSkipped)('in a browser', () => {
  const work = new Workspace();
  let browser: Browser;

  async function write(name: string, records: object[]) {
    const files = records.map((record, at) => work.write(`${at}.json`, JSON.stringify(record)));
    await work.succeed(['report', ...files, '-o', name]);
  }

  /** `events` gets whatever a page that only shows itself would not do. */
  async function open(name: string, options = {}) {
    const page = await browser.newPage({ viewport: DESK, offline: true, ...options });
    const url = pathToFileURL(join(work.path, name)).href;
    const events: string[] = [];
    page.on('request', (request) => request.url() !== url && events.push(request.url()));
    page.on('console', (message) => events.push(message.text()));
    page.on('pageerror', (error) => events.push(error.message));
    page.on('dialog', (dialog) => {
      events.push('dialog');
      void dialog.dismiss();
    });
    await page.goto(url);
    return { page, events };
  }

  const overflowOf = (page: Page) =>
    page.evaluate(() => {
      for (const details of document.querySelectorAll('details')) details.open = true;
      return document.documentElement.scrollWidth - document.documentElement.clientWidth;
    });

  beforeAll(async () => {
    if (!executablePath) throw new Error('Chromium is missing; `make test` installs it');
    browser = await chromium.launch({ executablePath });
    await write('all.html', RECORDS);
    const longWord = bench(SIZES, 1, { label: 'W'.repeat(5000) });
    await write('hostile.html', [...RECORDS, longWord].map(withHostileText));
  });

  afterEach(() => Promise.all(browser.contexts().map((context) => context.close())));
  afterAll(() => browser?.close());

  test('every chart is drawn without JavaScript, and its numbers open with a click', async () => {
    const { page, events } = await open('all.html', { javaScriptEnabled: false });
    const profile = ['Time per rank', 'Who sends how much to whom', 'Message sizes'];
    expect(await page.locator('figcaption').allInnerTexts()).toEqual([
      'Latency',
      'Bandwidth (size / time)',
      'Speed-up, with its 95% interval',
      ...profile,
      ...profile,
      'allreduce (float sum) on 2 ranks',
    ]);
    expect(await page.locator('figure > .chart').count()).toBe(10);
    const row = page.locator('#benchmarks tbody tr').first();
    expect(await row.isVisible()).toBe(false);
    await page.locator('#benchmarks summary').click();
    expect(await row.innerText()).toMatch(/8 B\t.*\t0\.101\t0\.502\t4\.98\t/);
    expect(events).toEqual([]);
  });

  test('marks have a colour, and a size and place that follow their numbers', async () => {
    const { page } = await open('all.html');
    const marks = await page.locator('.chart title').evaluateAll((all) =>
      all.map(({ parentElement: mark }) => {
        const { x, y, height } = mark.getBoundingClientRect();
        return { title: mark.textContent, x, y, height, fill: getComputedStyle(mark).fill };
      }),
    );
    const mark = (title: RegExp) => marks.find((one) => title.test(one.title));
    expect(marks.filter(({ fill }) => ['none', 'rgb(0, 0, 0)'].includes(fill))).toEqual([]);
    const [small, large] = [mark(/hpcrun, 8 B: .* µs/), mark(/hpcrun, 4 MiB: .* µs/)];
    expect(large.x - small.x).toBeGreaterThan(200);
    expect(small.y - large.y).toBeGreaterThan(100);
    const hung = mark(/^rank 0, a call that never returned: 5.00 s/);
    expect(hung.height / mark(/^rank 0, MPI_Allreduce: 2.00 s/).height).toBeCloseTo(2.5, 1);
  });

  test.each(['all.html', 'hostile.html'])('%s fits a desk and a phone', async (name) => {
    const { page } = await open(name);
    expect(await overflowOf(page)).toBe(0);
    await page.setViewportSize(PHONE);
    expect(await overflowOf(page)).toBe(0);
    const label = await page.locator('.chart text').first().boundingBox();
    expect(label.height).toBeGreaterThan(10);
  });

  test('dark follows the system, but not onto paper', async () => {
    const { page } = await open('all.html', { colorScheme: 'dark' });
    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    expect(await background()).toBe('rgb(20, 23, 28)');
    await page.emulateMedia({ media: 'print' });
    expect(await background()).toBe('rgb(255, 255, 255)');
  });

  test("users' text stays text, in charts too", async () => {
    const { page, events } = await open('hostile.html');
    expect(await page.locator('script, img, [onerror]').count()).toBe(0);
    const shown = '</title></svg></td>"\'><img';
    for (const place of ['h2', 'dd', 'td', '.legend li', '.chart title'])
      expect((await page.locator(place).allTextContents()).join()).toContain(shown);
    const text = await page.locator('body').textContent();
    expect(text).toContain('</script>&amp;\\u202e\\x1b[31m');
    expect(text).not.toContain('\u202e');
    expect(events).toEqual([]);
  });

  test('the policy would stop a script that got in', async () => {
    const source = readFileSync(join(work.path, 'all.html'), 'utf8');
    work.write('edited.html', source.replace('<main>', '<main><script>alert(1)</script>'));
    const { events } = await open('edited.html');
    expect(events).toEqual([expect.stringMatching(/Content Security Policy/)]);
  });
});
