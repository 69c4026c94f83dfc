import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { expectRefusal, ROOT, Workspace } from '../e2e/workspace.ts';

const fixture = (kind: string) =>
  readFileSync(join(ROOT, `test/fixtures/format-1-${kind}.json`), 'utf8');
const run = JSON.parse(fixture('run'));

describe.each(['run', 'profile', 'bench'])('format 1: a %s record', (kind) => {
  const text = fixture(kind);
  const windows = `\ufeff${text.replaceAll('\n', '\r\n')}`;

  test.each([
    ['as written', Buffer.from(text)],
    ['with a byte-order mark and CRLF', Buffer.from(windows)],
    ['in UTF-16', Buffer.from(windows, 'utf16le')],
  ])('opens whole %s', async (_, bytes) => {
    const work = new Workspace();
    writeFileSync(join(work.path, 'record.json'), bytes);
    expect(await work.stats('record.json')).toEqual(JSON.parse(text));
    expect((await work.succeed(['stats', 'record.json'])).stdout).toContain('tiny');
  });
});

function storing(records: Record<string, object | string>) {
  const work = new Workspace();
  mkdirSync(join(work.path, '.hpcrun/runs'), { recursive: true });
  for (const [id, change] of Object.entries(records)) {
    work.write(
      `.hpcrun/runs/${id}.json`,
      typeof change === 'string' ? change : JSON.stringify({ ...run, id, ...change }),
    );
  }
  return work;
}

test('runs are found by id, prefix and label, and a damaged one hides no other', async () => {
  const work = storing({
    '20260101-a': { label: 'base' },
    '20260102-b': { label: 'base' },
    '20260201-c': {},
    '20260301-d': '{"form',
  });
  expect((await work.stats()).id).toBe('20260201-c');
  expect((await work.succeed(['stats'])).stderr).toMatch(/skipping a run: .*20260301-d/);
  expect((await work.stats('base')).id).toBe('20260102-b');
  expect((await work.stats('20260101')).id).toBe('20260101-a');
  expectRefusal(await work.hpcrun(['stats', '202601']), 2, /fits several runs/);
});

test('a newer format and a wrong field are named', async () => {
  const work = storing({ '20260101-a': { format: 2 }, '20260101-b': { calls: [{ name: 5 }] } });
  expectRefusal(await work.hpcrun(['stats', '20260101-a']), 2, /format 2.*upgrade hpcrun/);
  expectRefusal(await work.hpcrun(['stats', '20260101-b']), 2, /calls\.0\.name: .*expected string/);
});

test("users' text cannot drive the terminal", async () => {
  const work = storing({ '20260101-a': { label: 'x\u001b[2J\ny', command: ['\u0007'] } });
  const { stdout } = await work.succeed(['stats']);
  expect(stdout).toContain('x\\x1b[2J\\x0ay');
  expect(stdout.replaceAll('\n', '')).not.toMatch(/\p{Cc}/u);
});
