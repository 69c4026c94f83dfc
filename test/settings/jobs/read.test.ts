import { chmodSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { findJobs, parseJobs, readJobs } from '../../../src/settings/jobs/read.ts';
import { parseConfig } from '../../../src/settings/toml/read.ts';
import { ROOT, Workspace } from '../../e2e/workspace.ts';

const BOTH_KINDS = `simd = "auto"

[[job]]
name = "größe"
build = """
make a
make b"""
run = ["./solver", "", "$HOME *"]
ranks = 2
metric = 'rate: (\\S+)'
better = "Higher"
unit = "GB/s"
threshold = "15%"
timeout = "5m"

[[job]]
name = "small"
bench = "allreduce, bcast"
sizes = [8, "4K"]
type = "double"
op = "max"
`;
const program = (lines: string) => `[[job]]\nname = "a"\nrun = ["./a"]\n${lines}`;
const bench = (lines: string) => `[[job]]\nname = "b"\nbench = "bcast"\n${lines}`;
const running = (value: string) => `[[job]]\nname = "a"\nrun = ${value}`;

afterEach(() => void vi.restoreAllMocks());

test('every key is read', () => {
  expect(parseJobs(BOTH_KINDS)).toEqual({
    findings: [],
    jobs: [
      {
        kind: 'program',
        name: 'größe',
        line: 3,
        build: 'make a\nmake b',
        run: ['./solver', '', '$HOME *'],
        ranks: 2,
        metric: 'rate: (\\S+)',
        better: 'higher',
        unit: 'GB/s',
        threshold: 0.15,
        timeoutSeconds: 300,
      },
      {
        kind: 'bench',
        name: 'small',
        line: 16,
        bench: ['allreduce', 'bcast'],
        sizes: '8,4K',
        type: 'double',
        op: 'max',
      },
    ],
  });
});

test("format 1's job is still read", () => {
  expect(readJobs(join(ROOT, 'test/fixtures/format-1-hpcrun.toml')).jobs).toMatchObject([
    { name: 'solver', run: ['./solver', '--steps', '100'], ranks: 2, better: 'lower' },
  ]);
});

test('jobs may be inline tables', () => {
  const text = 'job = [{ name = "a", run = "./a" },\n{ name = "b", bench = ["bcast"] }]';
  expect(parseJobs(text)).toMatchObject({ findings: [], jobs: [{ name: 'a' }, { name: 'b' }] });
});

test.each([
  ['a mark and CRLF', Buffer.from(`\ufeff${BOTH_KINDS.replaceAll('\n', '\r\n')}`)],
  ['UTF-16', Buffer.from(`\ufeff${BOTH_KINDS.trim()}`, 'utf16le')],
])('a file with %s reads like a clean one', (_, bytes) => {
  const path = join(new Workspace().path, 'hpcrun.toml');
  writeFileSync(path, bytes);
  expect(readJobs(path).jobs).toEqual(parseJobs(BOTH_KINDS).jobs);
});

test.each([
  ['./a --steps=100  x#y', ['./a', '--steps=100', 'x#y']],
  [`./a 'b $c' "d > e" f\\ g \\* ''`, ['./a', 'b $c', 'd > e', 'f g', '*', '']],
  ['./a \\\n  -v\n', ['./a', '-v']],
])('run = %j is split as a shell would', (text, run) => {
  expect(parseJobs(running(JSON.stringify(text)))).toMatchObject({ findings: [], jobs: [{ run }] });
});

test.each([
  './a > o',
  './a | b',
  './a "$N"',
  './a *.in',
  './a ~/x',
  'N=1 ./a',
  './a\n./b',
  './a {1,2}',
])('run = %j is refused with a spelling that is accepted', (text) => {
  const [{ message }] = parseJobs(running(JSON.stringify(text))).findings;
  expect(parseJobs(running(message.split('write run = ')[1]))).toMatchObject({
    findings: [],
    jobs: [{ run: ['bash', '-c', text] }],
  });
});

const FAULTS: [string, number, RegExp][] = [
  [program('rnaks = 2'), 4, /unknown job key 'rnaks'. Did you mean 'ranks'/],
  [program('np = 2'), 4, /Did you mean 'ranks'/],
  [program('constructor = 2'), 4, /Choose from: name, build/],
  [program('\n[job.environment]\nA = "1"'), 5, /unknown job key 'environment'/],
  [program('coll.priority = 2'), 4, /coll.priority is a setting.*move it/],
  [program(program('')), 5, /line 1 is also named 'a'/],
  [program('bench = "bcast"'), 1, /both run and bench/],
  ['\n[[job]]\nname = "a"', 2, /nothing to measure/],
  [program('[[job]]\nrun = "./b"'), 4, /no name/],
  [program('sizes = "8"'), 4, /sizes is only for a job with bench/],
  [program(bench('metric = "(1)"')), 7, /metric is only for a job with run/],
  [program('better = "higher"'), 4, /needs a metric/],
  [program('unit = "ms"'), 4, /needs a metric/],
  [program('better = "hihger"'), 4, /Did you mean 'higher'/],
  [program('metric = "time"'), 4, /no group/],
  [program('ranks = 0'), 4, /from 1 to/],
  [program('ranks = [2, 4]'), 4, /one whole number/],
  [program('threshold = 0.1'), 4, /"15%"/],
  [program('timeout = "soon"'), 4, /30s, 5m/],
  [program('timeout = 00:05:00'), 4, /timeout = "5m"/],
  [program('build = ["make"]'), 4, /build takes a text/],
  [bench('sizes = []'), 4, /write sizes like/],
  [running('[]'), 3, /no program/],
  [running('["./a", 1.0]'), 3, /in quotes, numbers too/],
  [running('["./a --steps 1"]'), 3, /write run = \["\.\/a", "--steps", "1"\]/],
  [running('"mpirun -n 2 ./a"'), 3, /leave mpirun and its flags out/],
  [running(`"./a 'b"`), 3, /unclosed quote/],
  [running('["./a", "\\u0000"]'), 3, /NUL/],
  ['[[job]]\nname = "-x"\nrun = "./a"', 2, /flag/],
  ['[[job]]\nname = "a\\nb"\nrun = "./a"', 2, /one line/],
  ['\n[job]\nname = "a"\nrun = "./a"', 2, /start each job with \[\[job\]\]/],
  ['[[jobs]]\nname = "a"', 1, /start each job with/],
  ['[[Job]]\nname = "a"', 1, /start each job with/],
  ['[job.solver]\nrun = "./a"', 1, /start each job with/],
  ['job = ["a"]', 1, /start each job with/],
  [Array.from({ length: 201 }, (_, n) => bench('').replace('"b"', `"${n}"`)).join(''), 601, /200/],
];

test.each(FAULTS)(
  'fault %# has its line and its remedy, and stops no launch',
  (text, line, message) => {
    expect(parseJobs(text).findings).toEqual([
      { severity: 'error', line, message: expect.stringMatching(message) },
    ]);
    const { findings } = parseConfig(text, '/hpcrun.toml');
    expect(findings.filter(({ severity }) => severity === 'error')).toEqual([]);
  },
);

test.each([
  [program('metric = "t: (\\d+)"'), /single quotes/],
  [program('ranks =\u00a02'), /no-break space/],
  [program('build = “make”'), /curly quote/],
  ['[job]\nname = "a"\n[job]\nname = "b"', /start each job with/],
  [`format = 2\n${program('new = 1')}`, /upgrade hpcrun/],
])('a file that cannot be read at all says why: %#', (text, message) => {
  expect(parseJobs(text).findings[0].message).toMatch(message);
});

function inProject(text?: string) {
  const workspace = new Workspace();
  if (text !== undefined) workspace.write('hpcrun.toml', text);
  mkdirSync(join(workspace.path, 'below'));
  vi.spyOn(process, 'cwd').mockReturnValue(join(workspace.path, 'below'));
  return join(workspace.path, 'hpcrun.toml');
}

test('jobs are found from a folder below, and chosen by name', () => {
  const path = inProject(BOTH_KINDS);
  expect(findJobs([])).toMatchObject({ path, jobs: [{ name: 'größe' }, { name: 'small' }] });
  expect(findJobs(['small', 'small']).jobs).toMatchObject([{ name: 'small' }]);
  expect(() => findJobs(['smal'])).toThrow(/unknown job 'smal'. Did you mean 'small'/);
});

test('all faults are told at once, with the file', () => {
  const path = inProject(program('ranks = 0\nbiuld = "make"'));
  expect(() => findJobs([])).toThrow(new RegExp(`${path}:4: .*\n${path}:5: `));
});

test.each([
  [undefined, 'there is no hpcrun.toml'],
  ['simd = "auto"', 'has no jobs'],
])('without jobs, a sample is shown that reads well: %#', async (text, problem) => {
  inProject(text);
  const { message } = await Promise.resolve([])
    .then(findJobs)
    .catch((error) => error);
  expect(message).toContain(problem);
  expect(parseJobs(message.slice(message.indexOf('[[job]]')))).toMatchObject({
    findings: [],
    jobs: [{ kind: 'program' }, { kind: 'bench' }],
  });
});

test('no job is taken from a file that anyone may write', () => {
  chmodSync(inProject(BOTH_KINDS), 0o666);
  expect(() => findJobs([])).toThrow(/not obeyed.*chmod o-w/);
});

test('config check warns of faults, once each, and set and unset keep the jobs', async () => {
  const workspace = new Workspace();
  const text = program(`rnaks = 2\nsimd = "auto"\n${bench('').replace('bcast', 'bcats')}`);
  workspace.write('hpcrun.toml', text);
  const { stdout } = await workspace.succeed(['config', 'check', '--json']);
  expect(JSON.stringify(JSON.parse(stdout)).match(/"line":\d+/g)).toEqual(
    [4, 5, 6].map((line) => `"line":${line}`),
  );
  expect(stdout).toMatch(/Did you mean 'ranks'[^]*no effect[^]*Did you mean 'bcast'/);
  await workspace.succeed(['config', 'set', 'simd', 'portable']);
  await workspace.succeed(['config', 'unset', 'simd']);
  expect(readFileSync(join(workspace.path, 'hpcrun.toml'), 'utf8').trimStart()).toBe(text);
});
