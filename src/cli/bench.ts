import type { Command } from 'commander';
import { complain } from '../base/terminal.ts';
import { shellLineFor } from '../launch/dry-run.ts';
import { prepareBench, runBench } from '../measure/bench.ts';
import { BENCHMARKS, type BenchFlags, OPS, planBench, TYPE_NAMES } from '../measure/bench-plan.ts';
import { addJobFlags, type JobFlags, readJobFlags } from './job-flags.ts';
import { print, printRecord } from './output.ts';

export function addBench(program: Command): void {
  const command = program
    .command('bench')
    .summary("time hpcrun's allreduce beside the MPI's own")
    .description(
      "Times hpcrun's collective and the MPI's alternately in one job, checks every result, and stores the run.",
    )
    .argument('<name...>', `${BENCHMARKS.join(', ')} or all`)
    .option('--sizes <list>', 'bytes: a doubling range or a list, such as 8,4K,1M (default: 8:16M)')
    .option('--type <type>', `${TYPE_NAMES.join(', ')} (default: float)`)
    .option('--op <op>', `${OPS.join(', ')} (default: sum)`)
    .option('--json', 'print the record as JSON');
  addJobFlags(command).action(
    async (names: string[], flags: JobFlags & BenchFlags & { json?: boolean }) => {
      const plan = planBench(names, flags);
      const job = await prepareBench(plan, readJobFlags(flags));
      if (flags.dryRun) {
        print(`${await shellLineFor(job)}\n`);
        return;
      }
      const record = await runBench(plan, job);
      if (flags.json || record.results.length > 0) printRecord(record, flags.json);
      if (record.failure) complain(record.failure);
      process.exitCode = record.exit_code;
    },
  );
}
