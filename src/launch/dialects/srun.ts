import { type Binding, hostsWithRanks, type Job } from '../job.ts';
import type { Srun } from '../launcher-choice.ts';
import { type Dialect, hostOfEachRank, inlineOrFile, type LaunchPlan } from './dialect.ts';

const CPU_BIND: Record<Binding, string> = {
  none: 'none',
  hwthread: 'threads',
  core: 'cores',
  socket: 'sockets',
  numa: 'ldoms',
};

function placementFlags(job: Job): string[] {
  const { layout, placement, ranksPerHost } = job;
  if (job.hosts)
    return ['--distribution=arbitrary', `--nodelist=${inlineOrFile(hostOfEachRank(job)).text}`];
  return [
    `--nodes=${hostsWithRanks(layout).length}`,
    ...(ranksPerHost ? [`--ntasks-per-node=${ranksPerHost}`] : []),
    ...(placement ? [`--distribution=${placement}`] : []),
  ];
}

export function srun(
  { job, binding, coresPerRank, isCrowded }: LaunchPlan,
  { path, plugin }: Srun,
): Dialect {
  const { allocation } = job.layout;
  return {
    path,
    rankVariable: 'SLURM_PROCID',
    flags: [
      `--mpi=${plugin}`,
      // Under pmi2, the others would wait for ever for a rank that has crashed.
      '--kill-on-bad-exit=1',
      // `sbatch --export=NONE` would otherwise hold for this step too.
      '--export=ALL',
      '--input=0',
      ...placementFlags(job),
      // Slurm 22.05 and later do not take it over from the allocation.
      ...(coresPerRank > 1 || allocation?.cpusPerTask ? [`--cpus-per-task=${coresPerRank}`] : []),
      ...(binding ? [`--cpu-bind=${CPU_BIND[binding]}`] : []),
      ...(isCrowded ? ['--overcommit'] : []),
      ...(allocation?.isInsideStep ? ['--overlap'] : []),
    ],
    variables: {},
    isSlurm: true,
  };
}
