import { Chalk } from 'chalk';
import * as fc from 'fast-check';
import { DOMParser } from 'linkedom';
import { describe, expect, test } from 'vitest';
import type { CheckResult } from '../../../src/measure/check/result.ts';
import { benchmarkJson } from '../../../src/report/check/benchmark-json.ts';
import { checkSheet } from '../../../src/report/check/columns.ts';
import { conclusionOf } from '../../../src/report/check/conclusion.ts';
import { checkJunit } from '../../../src/report/check/junit.ts';
import { checkMarkdown } from '../../../src/report/check/markdown.ts';
import { renderCheck } from '../../../src/report/check/terminal.ts';
import { toCsv } from '../../../src/report/sheet.ts';
import {
  benchRows,
  FASTER,
  measured,
  result,
  row,
  SLOWER,
  UNDECIDED,
  withFailure,
} from './results.ts';

const terminal = (of: CheckResult) => renderCheck(of, new Chalk({ level: 0 }));
const csv = (of: CheckResult) => toCsv(checkSheet(of));
const xml = (of: CheckResult) => new DOMParser().parseFromString(checkJunit(of), 'text/xml');
const outcomes = (of: CheckResult) =>
  [...xml(of).querySelectorAll('testcase')].map((one) => one.firstElementChild.tagName);

const MIXED = result([row('lu'), SLOWER, FASTER, UNDECIDED, ...benchRows(1)], {
  notes: ['The baseline has rows that no job measures.'],
});
const SAVED = result([measured(row('lu'))], {
  mode: 'save',
  base: { name: 'perf.json', commit: null },
});
const LONG = result([...benchRows(200), SLOWER]);

describe('the terminal', () => {
  test('shows what was compared, each row, the reasons and the verdict', () => {
    expect(terminal(withFailure(MIXED))).toMatchInlineSnapshot(`
      "base     main, which is 4f2a9c1d7e3b
      now      the working tree at 90bc9c1d7e3b, with uncommitted changes
      machine  runner (AMD EPYC 7763, 2 cores)
      effort   72 launches in 41.5 s; budget 60 s; threshold 10%

      job                   base        now  change          interval  bound  launches  verdict
      lu                  1.20 s     1.21 s   +1.0%    -2.0% to +4.0%   +10%       9+9  pass
      stream           50.0 GB/s  40.0 GB/s  -20.0%  -25.0% to -15.0%   -10%       9+9  regression
      fft                 1.20 s     600 ms  -50.0%  -55.0% to -45.0%   +10%       9+9  improvement
      mesh                1.20 s     1.30 s   +8.3%                 -   +10%       9+9  inconclusive

      small                 base        now  change          interval  bound  launches  verdict
        allreduce 8 B    1.20 µs    1.21 µs   +1.0%    -2.0% to +4.0%   +10%       9+9  pass

      mesh:
        the budget allowed too few launches for an interval; raise --budget

      The baseline has rows that no job measures.

      solver crashed:
        rank 1 was killed by SIGSEGV
        | step 1
        | step 2

      regression: solver crashed; 1 row regressed, 1 row is undecided, 1 row improved, 2 rows passed. Exit status 1, for a broken job.
      "
    `);
  });

  test('without a base, shows values and their spread', () => {
    expect(terminal(SAVED)).toMatch(/^job +value +spread +launches\nlu +1.21 s +15.0 ms +9$/m);
  });

  test('repeats the regressions after a long table', () => {
    expect(terminal(LONG)).toMatch(/regressions among these rows:\njob.*\nstream.*regression\n\n/);
  });

  test('gives each reason once, and marks the rows where there are several', () => {
    const rows = benchRows(30, { verdict: 'inconclusive', reason: 'another CPU' });
    const text = terminal(result([UNDECIDED, ...rows]));
    expect(text).toContain('[2] all 30 rows of small:\n  another CPU\n');
    expect(text.match(/inconclusive \[2\]/g)).toHaveLength(30);
  });
});

test.each([
  [result([row('lu')]), 'pass: 1 row passed. Exit status 0.'],
  [result([SLOWER]), 'regression: 1 row regressed. Exit status 1, for a confirmed regression.'],
  [
    result([UNDECIDED]),
    'inconclusive: 1 row is undecided. Exit status 0, as only --fail-on-inconclusive makes this fail.',
  ],
  [
    result([UNDECIDED], { exit_code: 1, fails_on_inconclusive: true }),
    'inconclusive: 1 row is undecided. Exit status 1, because of --fail-on-inconclusive.',
  ],
  [
    withFailure(result([]), { kind: 'build', side: 'base' }),
    'inconclusive: solver did not build in the base. Exit status 2, for a job that could not be measured.',
  ],
  [SAVED, 'saved: 1 row in perf.json. Compare with --baseline perf.json.'],
  [
    withFailure(SAVED),
    'regression: solver crashed. Nothing was saved. Exit status 1, for a broken job.',
  ],
  [
    { ...SAVED, mode: 'measure' as const, base: null },
    'measured: 1 row, compared with nothing. For a verdict, add --against REF or --baseline FILE.',
  ],
])('conclusion %#', (of, sentence) => {
  const { word, text } = conclusionOf(of);
  expect(`${word}: ${text}`).toBe(sentence);
});

describe('Markdown', () => {
  test('begins with what needs attention', () => {
    expect(checkMarkdown(withFailure(MIXED))).toMatchInlineSnapshot(`
      "### hpcrun check: regression

      solver crashed; 1 row regressed, 1 row is undecided, 1 row improved, 2 rows passed. Exit status 1, for a broken job.

      **solver crashed**: rank 1 was killed by SIGSEGV

          step 1
          step 2

      | verdict | name | base | now | change | interval | bound | launches |
      |---|---|--:|--:|--:|--:|--:|--:|
      | regression | stream | 50.0 GB/s | 40.0 GB/s | -20.0% | -25.0% to -15.0% | -10% | 9+9 |
      | inconclusive | mesh | 1.20 s | 1.30 s | +8.3% | \\- | +10% | 9+9 |
      | improvement | fft | 1.20 s | 600 ms | -50.0% | -55.0% to -45.0% | +10% | 9+9 |

      **mesh**: the budget allowed too few launches for an interval; raise --budget

      The baseline has rows that no job measures.

      | verdict | name | base | now | change | interval | bound | launches |
      |---|---|--:|--:|--:|--:|--:|--:|
      | pass | lu | 1.20 s | 1.21 s | +1.0% | -2.0% to +4.0% | +10% | 9+9 |
      | pass | small: allreduce 8 B | 1.20 µs | 1.21 µs | +1.0% | -2.0% to +4.0% | +10% | 9+9 |

      - base: main, which is 4f2a9c1d7e3b
      - now: the working tree at 90bc9c1d7e3b, with uncommitted changes
      - machine: runner (AMD EPYC 7763, 2 cores)
      - effort: 72 launches in 41.5 s; budget 60 s; threshold 10%
      "
    `);
  });

  test('folds many passes away, and leaves them out first', () => {
    expect(checkMarkdown(LONG)).toMatch(/\| stream \|[^]*<summary>200 rows passed/);
    const cut = checkMarkdown(LONG, 2000);
    expect(Buffer.byteLength(cut)).toBeLessThanOrEqual(2000);
    expect(cut).toMatch(/\| regression \| stream \|[^]*left out for lack of room/);
  });
});

describe('JUnit', () => {
  test('has a case for each row, and counts them', () => {
    const of = withFailure(MIXED);
    expect(outcomes(of).join(' ')).toBe('system-out failure system-out skipped system-out error');
    const suite = xml(of).querySelector('testsuites > testsuite');
    const counts = ['tests', 'failures', 'errors', 'skipped'].map((name) =>
      suite.getAttribute(name),
    );
    expect(counts).toEqual(['6', '1', '1', '1']);
  });

  test('has the figures in the text of a failure, which is all that GitLab shows', () => {
    expect(xml(MIXED).querySelector('failure').textContent).toMatch(
      /beyond the bound of -10%\n.*base 50.0 GB\/s, now 40.0 GB\/s.*-25.0% to -15.0%/,
    );
  });

  test('fails an undecided row only on request, and passes none that was not compared', () => {
    expect(outcomes(result([UNDECIDED], { fails_on_inconclusive: true }))).toEqual(['failure']);
    expect(outcomes(SAVED)).toEqual(['skipped']);
  });
});

test('for github-action-benchmark smaller is always better, and what is not known is left out', () => {
  const rows = [row('lu', { launches: 1 }), SLOWER, row('none', { value: null })];
  expect(JSON.parse(benchmarkJson(result(rows)))).toEqual([
    { name: 'lu', unit: 's', value: 1.212, extra: 'median of 1 launch on AMD EPYC 7763' },
    {
      name: 'stream (inverse)',
      unit: '1/(GB/s)',
      value: 0.025,
      range: '± 0.00125',
      extra: '1 over 40.0 GB/s, the median of 9 launches on AMD EPYC 7763',
    },
  ]);
});

test("a failure in the base leaves the working tree's value in the benchmarks", () => {
  const of = withFailure(result([UNDECIDED]), { job: 'mesh', side: 'base' });
  expect(JSON.parse(benchmarkJson(of))).toMatchObject([{ name: 'mesh', value: 1.3 }]);
});

test('CSV has plain numbers, and empty cells for what is not known', () => {
  expect(csv(withFailure(result([SLOWER]))).split('\n')).toEqual([
    'job,name,quantity,unit,better,verdict,base,value,spread,change,low,high,bound,base_launches,launches,reason,failure',
    'stream,stream,metric,GB/s,higher,regression,50,40,2,-0.2,-0.25,-0.15,-0.1,9,9,,',
    'solver,solver,time,s,lower,regression,,,,,,,0.1,0,0,rank 1 was killed by SIGSEGV,crash',
    '',
  ]);
});

test('numbers that are not known or not finite are never spelt out', () => {
  const odd = row('odd', { base: null, change: Number.NaN, high: Infinity, spread: null });
  for (const render of [terminal, checkMarkdown, csv, checkJunit, benchmarkJson])
    expect(render(result([odd]))).not.toMatch(/NaN|Infinity|null|undefined/);
});

test.each(['build', 'refusal', 'crash', 'wrong_result', 'no_metric', 'timeout'] as const)(
  'after a failure of the kind %s, not even the rows that were settled read as a pass',
  (kind) => {
    for (const mode of ['against', 'baseline', 'save', 'measure'] as const) {
      const of = withFailure(result(benchRows(2), { mode }), { job: 'small', kind });
      for (const render of [terminal, checkMarkdown]) {
        expect(render(of)).toContain('SIGSEGV');
        expect(render(of)).not.toMatch(/pass|(saved|measured):/);
      }
      expect(outcomes(of)).toEqual(['error', 'error', 'error']);
      expect(JSON.parse(benchmarkJson(of))).toEqual([]);
      expect(checkSheet(of).rows.map((cells) => cells.at(-1))).toEqual([kind, kind, kind]);
    }
  },
);

describe("users' text stays text", () => {
  const PIECES = [
    Array.from('<>&"\'|`*_[]#\\=@ \t\r\n\0\u001b\u0085\u202e\ufffe\uffffa😀'),
    ['\ud800', ']]>', '<b>', '</details>', '```', '\u001b[31m', '&lt;', '![a](b)'],
  ].flat();
  const texts = fc.string({ unit: fc.constantFrom(...PIECES), minLength: 1, maxLength: 12 });
  const everywhere = (text: string) => {
    const named = { ...SLOWER, job: text, name: text, unit: text };
    const base = { name: text, commit: null };
    const before = result([named, { ...UNDECIDED, reason: text }], { base, notes: [text] });
    return withFailure(before, { job: `${text}2`, message: text, output: text });
  };
  const forAll = (check: (of: CheckResult) => void) =>
    fc.assert(fc.property(texts.map(everywhere), check), { seed: 1, numRuns: 150 });

  test('in XML, which has only its own tags and characters that XML 1.0 allows', () => {
    const tag = /<\/?(testsuites?|testcase|failure|error|skipped|system-out)( \w+="[^"<]*")*>/g;
    forAll((of) => {
      const text = checkJunit(of).replace(/^<\?xml.*\n/, '');
      expect(text).not.toMatch(
        /[^\n -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]|&(?!(amp|lt|gt|quot);)/u,
      );
      expect(text.replace(tag, '')).not.toMatch(/[<>]/);
      expect(outcomes(of)).toEqual(['failure', 'skipped', 'error']);
    });
  });

  test('in Markdown, where all markup outside the indented output is escaped', () => {
    forAll((of) => {
      const bare = checkMarkdown(of).replace(/^ {4}.*$|\\./gm, '');
      expect(bare).not.toMatch(/[<>`]|\]\(|&lt;/);
      for (const line of bare.match(/^\|.*/gm) ?? []) expect(line.split('|')).toHaveLength(10);
    });
  });

  test('on a terminal, which gets no control character', () => {
    forAll((of) => {
      for (const render of [terminal, checkMarkdown, csv])
        expect(render(of).replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u);
    });
  });

  test('in a spreadsheet', () => {
    expect(csv(result([row('=1+1', { unit: '@A1', reason: '-2+3' })]))).toMatch(
      /^'=1\+1,'=1\+1,time,'@A1,.*,'-2\+3,$/m,
    );
  });
});

test("a job's output is cut to its end, without colours or what a progress bar wrote over", () => {
  const output = `${'early\n'.repeat(5000)}${'x'.repeat(9000)}\n10%\r99%\n\u001b[31mboom\u001b[0m\r\n`;
  const text = terminal(withFailure(result([]), { output }));
  expect(text).toContain('x...\n  | 99%\n  | boom\n');
  expect(text.length).toBeLessThan(2000);
});
