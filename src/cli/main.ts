import { Command, CommanderError } from 'commander';
import { errorCode, Interruption, messageOf, Refusal } from '../base/errors.ts';
import { catchInterruptions, currentInterruption } from '../base/interrupt.ts';
import { rawArguments } from '../base/raw-text.ts';
import { complain } from '../base/terminal.ts';
import { VERSION } from '../base/version.ts';
import { REFUSAL_STATUS } from '../launch/outcome.ts';
import { addBench } from './bench.ts';
import { addBuild } from './build.ts';
import { addCheck } from './check.ts';
import { addCompare } from './compare.ts';
import { addConfig } from './config.ts';
import { addDoctor } from './doctor.ts';
import { addEnv } from './env.ts';
import { addHistory } from './history.ts';
import { addImport } from './import.ts';
import { acceptMpirunWords } from './mpirun-words.ts';
import { print } from './output.ts';
import { addPrune } from './prune.ts';
import { addReport } from './report.ts';
import { addRun } from './run.ts';
import { addStats } from './stats.ts';
import { addTune } from './tune.ts';

function createProgram(): Command {
  const program = new Command('hpcrun')
    .description(
      'Runs unmodified MPI programs faster, and shows where their communication time went.',
    )
    .version(VERSION)
    .enablePositionalOptions()
    .configureOutput({
      writeOut: print,
      outputError: (text) => complain(text.replace(/^error: /, '').trimEnd()),
    })
    .exitOverride();
  const results = [addStats, addHistory, addImport, addCompare, addReport, addPrune];
  for (const add of [
    addRun,
    addBuild,
    addBench,
    addCheck,
    addTune,
    ...results,
    addConfig,
    addDoctor,
    addEnv,
  ])
    add(program);
  return program;
}

/** `run` keeps the low statuses for the program. */
function statusFor(error: unknown, commandName: string | undefined): number {
  if (error instanceof Interruption) return error.status;
  if (error instanceof CommanderError && error.exitCode === 0) return 0;
  return commandName === 'run' ? REFUSAL_STATUS : 2;
}

function explain(error: unknown): void {
  if (error instanceof CommanderError) return;
  const isExpected =
    error instanceof Refusal || error instanceof Interruption || errorCode(error) !== undefined;
  if (process.env.HPCR_DEBUG && error instanceof Error) complain(error.stack ?? error.message);
  else
    complain(
      isExpected
        ? messageOf(error)
        : `internal error: ${messageOf(error)} (HPCR_DEBUG=1 shows where)`,
    );
}

async function main(args: string[]): Promise<void> {
  catchInterruptions();
  try {
    const program = createProgram();
    await program.parseAsync(acceptMpirunWords(program, args), { from: 'user' });
  } catch (thrown) {
    // Ctrl-C also reaches our helpers, and their failure is not the news.
    const error = currentInterruption() ?? thrown;
    explain(error);
    process.exitCode = statusFor(error, args[0]);
  }
}

void main(rawArguments());
