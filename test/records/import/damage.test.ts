import { beforeEach, describe, expect, test, vi } from 'vitest';
import { Refusal } from '../../../src/base/errors.ts';
import { notice } from '../../../src/base/terminal.ts';
import { decodeText } from '../../../src/base/user-file.ts';
import { CLEAN, IMB_HEADER, imb, nccl, osu, read, timesOf } from './logs.ts';

vi.mock('../../../src/base/terminal.ts');
beforeEach(() => void vi.mocked(notice).mockClear());

const prefixed = (prefix: string) => (text: string) => text.replace(/^(?=.|\n)/gm, prefix);
const NOISE = `[node1:4711] 3 more processes have sent help message
2 total processes killed (some possibly by mpirun during cleanup)
srun: job 12 queued and waiting for resources
real\t0m1.204s
`;

const SAME: Record<string, (text: string) => string> = {
  'CRLF and a byte-order mark': (text) =>
    decodeText(Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`)),
  'UTF-16': (text) => decodeText(Buffer.from(`\ufeff${text}`, 'utf16le')),
  'no final line end': (text) => text.trimEnd(),
  'spaces from a web page': (text) => text.replaceAll(' ', '\u00a0'),
  colours: (text) => text.replace(/\S+/g, '\u001b[1;32m$&\u001b[0m'),
  "Open MPI 4's tags": prefixed('[1,0]<stdout>:'),
  "Open MPI 4's times": prefixed('Wed Mar  4 05:06:07 2026[1,0]<stdout>:'),
  "Open MPI 5's tags": prefixed('[prterun-node1-4711@1,0]<stdout>: '),
  "Open MPI 5's details": prefixed('[Wed Mar  4 05:06:07 2026][1,0][node1:4712]<stdout>: '),
  'tags inside a row': (text) => text.replace('  12.50', '[1,0]<stdout>:  12.50'),
  "Hydra's ranks": prefixed('[0] '),
  "srun's labels": prefixed('  0: '),
  "pdsh's hosts": prefixed('node01: '),
  "pdsh's hosts, then srun's labels": prefixed('gpu-1.example.org: 0: '),
  "GitHub's times": prefixed('bench\tRun it\t2026-03-04T05:06:07.1234567Z '),
  "GitLab's times, then srun's labels": prefixed('2026-03-04T05:06:07.123456Z 01O 0: '),
  "Jenkins's times": prefixed('[05:06:07] '),
  noise: (text) => NOISE + text.replace(/^(?= *8 )/m, NOISE) + NOISE,
};

/** What a start of the file gives. */
function timesOrNone(text: string) {
  try {
    return timesOf(text);
  } catch (error) {
    if (error instanceof Refusal) return [];
    throw error;
  }
}

describe.each(Object.entries(CLEAN))('%s', (_, clean) => {
  test.each(Object.keys(SAME))("with %s gives the clean file's results, in silence", (name) => {
    expect(read(SAME[name](clean)).results).toEqual(read(clean).results);
    expect(notice).not.toHaveBeenCalled();
  });

  test('cut anywhere gives only true times', () => {
    const whole = timesOf(clean);
    for (let length = 0; length < clean.length; length++) {
      const times = timesOrNone(clean.slice(0, length));
      expect(times).toEqual(whole.slice(0, times.length));
    }
  });

  test.each(['', '\n', '\nsrun: error: time limit\n', clean.trimStart()])(
    'cut in a time names the line (%#)',
    (after) => {
      const start = clean.slice(0, clean.indexOf('987654.32') + 8);
      const { skipped, results } = read(start + after);
      const line = start.split('\n').length;
      expect(skipped).toMatchObject([{ line, cause: 'cut_off' }]);
      expect(notice).toHaveBeenCalledWith(expect.stringContaining(`log, line ${line}: left out`));
      expect(results.flatMap((row) => row.samples_us)).not.toContain(987654.3);
    },
  );

  test('pasted runs are samples of one row', () => {
    const text = ['1.25', '9.00', '2.00']
      .map((time) => `\ufeff${clean.replace('1.25', time).trim()}`)
      .join('');
    expect(read(text).results[0]).toMatchObject({ time_us: 2, samples_us: [1.25, 9, 2] });
    expect(notice).toHaveBeenCalledWith(
      expect.stringMatching(/line \d+: another run of allreduce/),
    );
  });

  test.each(['nan', '-12.50', '12,50', '12.5[node1:47]', '1e999', '12.50 7'])(
    'a time of %s is left out',
    (time) => {
      const { results, skipped } = read(clean.replace('12.50', time));
      expect(results.map(({ bytes }) => bytes)).toEqual([4, 2 ** 33]);
      expect(skipped).toMatchObject([{ cause: 'unreadable' }]);
    },
  );

  test('a row behind noise is not lost in silence', () => {
    expect(read(clean.replace(/^(?= *8 )/m, 'warning: low memory')).skipped).toMatchObject([
      { cause: 'unreadable' },
    ]);
  });
});

const OLD_HEADER = 'size count type redop time algbw busbw error time algbw busbw error';
const ncclRows = (start: string, ...errors: string[][]) =>
  errors.map(
    ([first, second], at) =>
      `${4 * (at + 1)} ${at + 1} ${start} 1.00 0.00 0.00 ${first} 1.00 0.00 0.00 ${second}`,
  );

test.each([
  ['Fail', osu(['4 1.00 Pass', '8 1.00 Fail'], undefined, 'Size,Avg Latency(us),Validation'), 5],
  [
    'defects',
    imb(
      'Bcast',
      '#processes = 2',
      ['4 1 1.00 1.00 1.00 0.00', '8 1 1.00 1.00 1.00 0.25'],
      `${IMB_HEADER} defects`,
    ),
    8,
  ],
  ['#wrong', nccl(ncclRows('float sum -1', ['0', '0'], ['1e+06', '0']), { errors: 1 }), 9],
  ['#wrong in place', nccl(ncclRows('float sum -1', ['0', '0'], ['0', '3'])), 9],
  [
    'an error beyond rounding',
    nccl(ncclRows('float sum', ['2e-07', '1e-07'], ['4e-01', '0e+00']), { header: OLD_HEADER }),
    9,
  ],
])('a row with %s is no result', (_, text, line) => {
  expect(read(text)).toMatchObject({
    results: [{ bytes: 4 }],
    skipped: [{ line, cause: 'wrong_result' }],
  });
});

test('defects that are cut off do not pass for none', () => {
  const text = imb('Bcast', '#processes = 2', ['8 1 1.00 1.00 1.00 0.25'], `${IMB_HEADER} defects`);
  expect(() => read(text.slice(0, -3))).toThrow('no good row');
});

test('wrong values that no row owns condemn the table', () => {
  expect(() => read(nccl(ncclRows('float sum -1', ['0', '0']), { errors: 2 }))).toThrow(
    'no good row',
  );
  expect(notice).toHaveBeenCalledWith(
    expect.stringContaining('line 9: left out: allreduce gave wrong'),
  );
});

test.each([
  'time-out.; Time limit is over',
  'out-of-mem.; needed X= 1.001 GB',
  'int-overflow; The production',
])("IMB's %s is no result", (words) => {
  const text = `${imb('Bcast', '#processes = 2', ['4 1 1.00 1.00 1.00'])}      8 ${words}\n`;
  expect(read(text)).toMatchObject({
    results: [{ bytes: 4 }],
    skipped: [{ line: 8, cause: 'not_measured' }],
  });
});

test.each([
  ['nothing', '\n', 'log is empty'],
  ['other text', 'hello\n', "Line 1 is 'hello'"],
  ['a title alone', '\n# OSU MPI Latency Test v7.0\n', 'line 2: no table'],
  [
    'a table without its title',
    CLEAN.osu + CLEAN.osu.replace(/# OSU.*/, ''),
    'line 9: nothing says which test',
  ],
  ['two tools', CLEAN.osu + CLEAN.nccl, 'line 14: a table of nccl-tests follows one of OSU'],
  ['too many lines', '\n'.repeat(2_000_001), 'limit of 2000000 lines'],
])('%s is refused', (_, text, message) => {
  expect(() => read(text)).toThrow(message);
});
