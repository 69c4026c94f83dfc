// A job as a launcher's command line.
import { bytesOf, rawVariables } from '../base/raw-text.ts';
import { IS_ROOT } from '../base/user.ts';
import { settingsAsEnvironment } from '../settings/resolve.ts';
import type { Family } from '../toolchain/mpi-probe.ts';
import { type Binding, canBindToCores, isOversubscribed, type Job } from './job.ts';

export interface Launch {
  /** The arguments of hpcr-job. */
  args: string[];
  env: Record<string, string>;
}

interface Dialect {
  rankVariable: string;
  /** Where the job's input waits for hpcr-rank; 0 if the launcher carries it. */
  stdinFd: number;
  flags(job: Job, binding: Binding | undefined): string[];
}

const openMpi: Dialect = {
  rankVariable: 'OMPI_COMM_WORLD_RANK',
  stdinFd: 0,
  flags(job, binding) {
    const place =
      binding === 'socket' && Number.parseInt(job.engine.version, 10) >= 5 ? 'package' : binding;
    return [
      ...(IS_ROOT ? ['--allow-run-as-root'] : []),
      // Naming the slots keeps the job on this host, and hides any overload from Open MPI.
      // Spare slots are for MPI_Comm_spawn.
      '--host',
      `localhost:${Math.max(job.ranks, job.cpu.cores)}`,
      ...(job.oversubscribe ? ['--oversubscribe'] : []),
      ...(isOversubscribed(job) ? ['--mca', 'mpi_yield_when_idle', '1'] : []),
      ...(place ? ['--bind-to', place === 'none' ? place : `${place}:overload-allowed`] : []),
    ];
  },
};

const hydra: Dialect = {
  rankVariable: 'PMI_RANK',
  stdinFd: 9,
  flags: (_job, binding) => [
    '-launcher',
    'fork',
    '-hosts',
    'localhost',
    ...(binding ? ['-bind-to', binding] : []),
  ],
};

const DIALECTS: Record<Family, Dialect> = { openmpi: openMpi, mpich: hydra };

function percentEncode(character: string): string {
  return bytesOf(character).toString('hex').replace(/../g, '%$&');
}

/** Launchers split at a bare `:` and read some words as their own; hpcr-rank decodes this. */
export function encodeArgument(text: string): string {
  if (text === '') return '%';
  return text.replace(/^-|[^\w./=+,@-]/gu, percentEncode);
}

/** The launcher's own default, except where that would pin ranks or their threads onto one another. */
function bindingFor(job: Job): Binding | undefined {
  const threads = Number.parseInt(
    job.env.OMP_NUM_THREADS ?? process.env.OMP_NUM_THREADS ?? '1',
    10,
  );
  return job.bind ?? (!canBindToCores(job) || threads > 1 ? 'none' : undefined);
}

export function composeLaunch(job: Job): Launch {
  const dialect = DIALECTS[job.engine.family];
  const rankArgs = [
    dialect.rankVariable,
    job.plain ? '' : job.native.library,
    String(dialect.stdinFd || ''),
    ...job.command,
  ];
  const rankEnv = {
    ...rawVariables(),
    ...job.env,
    ...settingsAsEnvironment(job.settings),
    HPCR_MPI_LIBRARY: job.engine.library,
    HPCR_OVERSUBSCRIBED: isOversubscribed(job) ? '1' : '0',
  };
  return {
    args: [
      String(job.ranks),
      String(dialect.stdinFd),
      job.engine.launcher,
      ...dialect.flags(job, bindingFor(job)),
      '-n',
      String(job.ranks),
      job.native.rank,
      ...rankArgs.map(encodeArgument),
    ],
    env: Object.fromEntries(
      Object.entries(rankEnv).map(([name, value]) => [
        `HPCR_EXPORT_${name}`,
        value.replace(/[%\udc80-\udcff]/gu, percentEncode),
      ]),
    ),
  };
}
