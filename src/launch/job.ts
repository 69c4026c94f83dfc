import type { Cpu } from '../base/cpu.ts';
import type { Settings } from '../settings/resolve.ts';
import type { Mpi } from '../toolchain/mpi-probe.ts';
import type { Native } from '../toolchain/native.ts';

export const BINDINGS = ['none', 'hwthread', 'core', 'socket', 'numa'] as const;
export type Binding = (typeof BINDINGS)[number];

/** What the job flags ask for. */
export interface JobOptions {
  ranks: number | undefined;
  mpi: string | undefined;
  bind: Binding | undefined;
  settings: Settings;
  env: Record<string, string>;
  label: string | undefined;
  timeoutSeconds: number | undefined;
  oversubscribe: boolean;
  plain: boolean;
}

/** Everything that one launch needs. */
export interface Job extends JobOptions {
  ranks: number;
  command: string[];
  engine: Mpi;
  native: Native;
  cpu: Cpu;
}

export function isOversubscribed(job: Job): boolean {
  return job.ranks > job.cpu.threads;
}

/** Each rank can be bound to a physical core of its own. */
export function canBindToCores({ ranks, cpu }: Pick<Job, 'ranks' | 'cpu'>): boolean {
  return ranks <= cpu.cores && !cpu.isRestricted;
}
