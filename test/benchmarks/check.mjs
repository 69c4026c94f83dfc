// The verdicts of real checks, with the default threshold and budget. After `make`:
//   node test/benchmarks/check.mjs against|baseline steady|heat|allreduce FACTOR CHECKS [loaded] [JOB FLAGS]
// The programs take FACTOR times as many steps in the working tree. `loaded` adds a spinning process.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ROOT } from './load.mjs';

const STEPS = 100_000;
const SOURCES = { 'steady.c': 'test/benchmarks', 'heat.c': 'examples/ci' };
const JOBS = `
[[job]]
name = "steady"
build = "mpicc -O2 -o steady steady.c"
run = ["./steady"]
ranks = 2

[[job]]
name = "heat"
build = "mpicc -O2 -o heat heat.c"
run = ["./heat"]
ranks = 2

[[job]]
name = "allreduce"
bench = "allreduce"
sizes = "8:1M"
ranks = 2
`;

const [mode, job, factor, checks, ...rest] = process.argv.slice(2);
const flags = rest.filter((word) => word !== 'loaded');
const cwd = mkdtempSync(join(tmpdir(), 'hpcrun-check-'));

function writePrograms(steps) {
  for (const [name, folder] of Object.entries(SOURCES)) {
    const source = readFileSync(join(ROOT, folder, name), 'utf8');
    writeFileSync(join(cwd, name), source.replace(/STEPS = \d+/, `STEPS = ${Math.round(steps)}`));
  }
}

function git(...args) {
  execFileSync('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid', ...args], { cwd });
}

function check(...args) {
  const words = ['check', job, '--json', ...args, ...flags];
  const { stdout, stderr } = spawnSync(join(ROOT, 'bin/hpcrun'), words, { cwd, encoding: 'utf8' });
  if (!stdout) throw new Error(stderr);
  return JSON.parse(stdout);
}

function describe({ verdict, seconds, launches, rows }) {
  const shown = rows.length > 1 ? rows.filter((row) => row.verdict !== 'pass') : rows;
  const details = shown.map(({ name, change, low, high }) => {
    const percents = [change, low, high].map((one) => (one === null ? '?' : (100 * one).toFixed(1)));
    return `${name} ${percents[0]}% (${percents[1]} to ${percents[2]})`;
  });
  return [`${verdict} after ${launches} launches in ${seconds.toFixed(0)} s`, ...details.slice(0, 4)].join('; ');
}

let load;
try {
  writeFileSync(join(cwd, 'hpcrun.toml'), JOBS);
  writePrograms(STEPS);
  git('init', '-q');
  git('add', '-A');
  git('commit', '-q', '-m', 'Base');
  if (mode === 'baseline') check('--save', 'baseline.json');
  writePrograms(STEPS * Number(factor));
  if (rest.includes('loaded')) load = spawn('sh', ['-c', `while kill -0 ${process.pid}; do :; done`]);
  const counts = { pass: 0, regression: 0, inconclusive: 0 };
  for (let done = 0; done < Number(checks); done++) {
    const result = check(`--${mode}`, mode === 'against' ? 'HEAD' : 'baseline.json');
    counts[result.verdict]++;
    console.log(describe(result));
  }
  console.log(process.argv.slice(2).join(' '), counts);
} finally {
  load?.kill();
  rmSync(cwd, { recursive: true });
}
