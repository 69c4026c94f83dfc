// The verdicts of simulated checks: node test/benchmarks/check-simulation.mjs [CHECKS]
import { loadTypeScript } from './load.mjs';

const { checkAgainst, checkBaseline, NOISY, QUIET, tally } = await loadTypeScript(
  "export * from './test/measure/check/simulation.ts';",
);
const checks = Number(process.argv[2] ?? 1000);
const CASES = [
  [20, 1],
  [1, 1],
  [1, 1.15],
  [1, 1.25],
  [1, 2],
];

for (const [mode, check] of Object.entries({ against: checkAgainst, baseline: checkBaseline })) {
  for (const [name, noise] of Object.entries({ noisy: NOISY, quiet: QUIET })) {
    for (const [rows, factor] of CASES) {
      const counts = await tally(checks, noise, (machine) => check(machine, rows, () => factor));
      console.log(`--${mode}, ${name}, ${rows} rows, times ${factor}:`, counts);
    }
  }
}
