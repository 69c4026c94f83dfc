// Where a run was made.
import { hostname, machine, release, totalmem } from 'node:os';
import { execa } from 'execa';
import { cpuInfoField } from '../base/cpu.ts';
import type { CommonRecord } from './schema.ts';

const GIT_PATIENCE_MS = 1000;

export function describeMachine(cores: number): CommonRecord['machine'] {
  return {
    host: hostname(),
    cpu: cpuInfoField('model name') ?? cpuInfoField('cpu') ?? machine(),
    cores,
    memory_bytes: totalmem(),
    arch: machine(),
    kernel: release(),
  };
}

async function git(...args: string[]): Promise<{ stdout: string; timedOut: boolean }> {
  const { stdout, failed, timedOut } = await execa('git', ['--no-optional-locks', ...args], {
    reject: false,
    stdin: 'ignore',
    timeout: GIT_PATIENCE_MS,
  });
  return { stdout: failed ? '' : stdout, timedOut };
}

/** Null outside a repository. `dirty` is null where the tree is too large to look through quickly. */
export async function describeGit(): Promise<CommonRecord['git']> {
  const status = await git('status', '--porcelain=v2', '--branch', '--untracked-files=no');
  if (status.timedOut) {
    const { stdout } = await git('rev-parse', 'HEAD');
    return stdout ? { commit: stdout, dirty: null } : null;
  }
  const commit = /^# branch\.oid ([0-9a-f]+)$/m.exec(status.stdout)?.[1];
  return commit ? { commit, dirty: /^[^#]/m.test(status.stdout) } : null;
}
