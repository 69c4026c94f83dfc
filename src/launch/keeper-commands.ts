// How the keepers of other hosts are started: by the agent, or in one step of the allocation.
import { join } from 'shlex';
import { findCommand } from '../base/files.ts';
import type { CommandLine } from '../toolchain/tools.ts';
import { agentForKeepers, loginOptions } from './agent.ts';
import { inlineOrFile } from './dialects/dialect.ts';
import { type Host, type Job, remoteHosts } from './job.ts';

export interface KeeperCommand {
  command: CommandLine;
  hosts: Host[];
}

/** For sh, whatever the login shell is. */
const START = `test -x "$0" && exec "$0" remote; echo "hpcr \${SLURMD_NODENAME:--} .$1"`;

function shellLine(job: Job): string[] {
  return ['/bin/sh', '-c', START, job.native.keeper, JSON.stringify({ type: 'missing' })];
}

/** The step shares the CPUs and memory of the others, and so never makes them wait. */
function throughSlurm(job: Job, hosts: Host[]): KeeperCommand {
  const names = hosts.map(({ name }) => name);
  const flags = [
    '--job-name=hpcr-keeper',
    '--overlap',
    `--nodelist=${inlineOrFile(names).text}`,
    `--nodes=${hosts.length}`,
    `--ntasks=${hosts.length}`,
    '--ntasks-per-node=1',
    '--cpus-per-task=1',
    '--distribution=block',
    '--cpu-bind=none',
    '--mpi=none',
    '--input=all',
    '--output=all',
    '--error=all',
    '--kill-on-bad-exit=0',
    '--wait=0',
    '--chdir=/',
  ];
  return { command: [findCommand('srun') ?? 'srun', ...flags, ...shellLine(job)], hosts };
}

export function remoteKeeperCommands(job: Job): KeeperCommand[] {
  const remote = remoteHosts(job.layout);
  if (remote.length === 0) return [];
  if (job.layout.allocation) return [throughSlurm(job, remote)];
  const agent = agentForKeepers(job);
  return remote.map((host) => ({
    command: [...agent, ...loginOptions(host), host.name, join(['exec', ...shellLine(job)])],
    hosts: [host],
  }));
}
