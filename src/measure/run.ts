import { notice } from '../base/terminal.ts';
import { type Job, type JobOptions, rankEnvironment } from '../launch/job.ts';
import { sumCalls } from '../launch/job-report.ts';
import { planLayout } from '../launch/layout.ts';
import type { Outcome } from '../launch/outcome.ts';
import { storeRecord } from '../records/store.ts';
import { ensureNative } from '../toolchain/native.ts';
import { prepareProgram } from '../toolchain/program.ts';
import { launchRecorded } from './recorded-launch.ts';

/** Builds what is missing. */
export async function prepareRun(
  name: string,
  args: readonly string[],
  options: JobOptions,
): Promise<Job> {
  const layout = planLayout(options);
  const program = await prepareProgram(name, options.mpi, rankEnvironment(options));
  return {
    ...options,
    layout,
    plain: options.plain || !program.isPreloadable,
    env: { ...options.env, ...program.env },
    command: [program.path, ...args],
    engine: program.mpi,
    native: await ensureNative(program.mpi),
  };
}

/** Runs the job, and stores it under the words that the user `typed`. */
export async function runProgram(job: Job, typed: readonly string[]): Promise<Outcome> {
  const { outcome, report, common } = await launchRecorded(job);
  const calls = sumCalls(report);
  if (calls.some(({ paths }) => paths.some((path) => path.name === 'ranks_differ'))) {
    notice(
      "nothing was accelerated, because some ranks ran without hpcrun's library or with other settings",
    );
  }
  const counted = report.ranks.filter(({ phase }) => phase !== 'before_mpi');
  const allFinalized = counted.length > 0 && counted.every(({ phase }) => phase === 'finalized');
  storeRecord({
    ...common,
    kind: 'run',
    // JSON tools reject the lone surrogates that stand for raw bytes.
    command: typed.map((word) => Buffer.from(word).toString()),
    counted_ranks: counted.length,
    mpi_seconds: allFinalized ? counted.reduce((sum, { mpiNs }) => sum + mpiNs, 0) / 1e9 : null,
    calls,
  });
  return outcome;
}
