import type { Command } from 'commander';
import { complain } from '../base/terminal.ts';
import { runProgram } from '../measure/run.ts';
import { addJobFlags, type JobFlags, readJobFlags } from './job-flags.ts';

export function addRun(program: Command): void {
  addJobFlags(program.command('run'))
    .summary('run an MPI program, accelerated and counted')
    .description(
      'Runs a binary, a script, or a C, C++ or Fortran source on this host, and stores the run.',
    )
    .argument('<program>', 'what to run; a source is built first, and cached')
    .argument('[args...]', 'passed to the program untouched')
    .passThroughOptions()
    .action(async (name: string, args: string[], flags: JobFlags) => {
      const { status, message } = await runProgram(name, args, readJobFlags(flags));
      if (message) complain(message);
      process.exitCode = status;
    });
}
