import type { Command } from 'commander';
import { complain, notice } from '../base/terminal.ts';
import { shellLineFor } from '../launch/dry-run.ts';
import { prepareBench, runBench } from '../measure/bench.ts';
import { type BenchFlags, idleFlags, planBench } from '../measure/bench-plan.ts';
import { OPS, TYPE_NAMES } from '../measure/bench-types.ts';
import { COLLECTIVES } from '../settings/collectives.ts';
import { addJobFlags, type JobFlags, readJobFlags } from './job-flags.ts';
import { print, printRecord } from './output.ts';

export function addBench(program: Command): void {
  const command = program
    .command('bench')
    .summary("time hpcrun's collectives beside the MPI's own")
    .description(
      "Times hpcrun's collectives and the MPI's alternately in one job, checks every result, and stores the run.",
    )
    .argument('<name...>', `${COLLECTIVES.join(', ')} or all`)
    .option(
      '--sizes <list>',
      "bytes in one rank's block: a doubling range or a list, such as 8,4K,1M (default: 8:16M)",
    )
    .option('--type <type>', `${TYPE_NAMES.join(', ')} (default: float)`)
    .option('--op <op>', `for reductions: ${OPS.join(', ')} (default: sum)`)
    .option('--json', 'print the record as JSON');
  addJobFlags(command).action(
    async (names: string[], flags: JobFlags & BenchFlags & { json?: boolean }) => {
      const asked = planBench(names, flags);
      for (const message of idleFlags(asked, flags)) notice(message);
      const { plan, job } = await prepareBench(asked, readJobFlags(flags));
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
