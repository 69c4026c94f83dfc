// The Slurm allocation that hpcrun was started in, as sbatch and salloc describe it.
import { messageOf, Refusal } from '../base/errors.ts';
import { expandHostRanges } from '../settings/host-ranges.ts';

export interface AllocatedNode {
  name: string;
  /** Slurm's CPUs, which are cores or hardware threads as the site chose. */
  cpus: number;
  tasks: number;
}

export interface Allocation {
  id: string;
  nodes: AllocatedNode[];
  tasks: number;
  cpusPerTask: number | undefined;
  /** hpcrun itself runs under srun, as in `srun --pty bash`, whose step holds the CPUs. */
  isInsideStep: boolean;
  /** How many copies of hpcrun that step has started. */
  copies: number;
}

/** Slurm numbers the batch and interactive steps, which hold no CPUs, from the top of 32 bits. */
const LAST_ORDINARY_STEP = 0xff_ff_ff_f0;

function positive(text: string | undefined): number | undefined {
  return /^[1-9]\d*$/.test(text ?? '') ? Number(text) : undefined;
}

/** `2(x3),1` stands for 2, 2, 2, 1. */
function expandCounts(text: string | undefined, most: number): number[] {
  return (text ?? '').split(',').flatMap((item) => {
    const [, count, repeats = '1'] = /^(\d+)(?:\(x(\d+)\))?$/.exec(item) ?? [];
    return count
      ? Array.from({ length: Math.min(Number(repeats), most) }, () => Number(count))
      : [];
  });
}

function nodeNames(list: string): string[] {
  try {
    return expandHostRanges(list);
  } catch (error) {
    throw new Refusal(`SLURM_JOB_NODELIST: ${messageOf(error)}`);
  }
}

export function readAllocation(env: NodeJS.ProcessEnv): Allocation | undefined {
  const id = env.SLURM_JOB_ID ?? env.SLURM_JOBID;
  const names = nodeNames(env.SLURM_JOB_NODELIST ?? env.SLURM_NODELIST ?? '');
  if (!id || names.length === 0) return undefined;
  const cpusPerTask = positive(env.SRUN_CPUS_PER_TASK) ?? positive(env.SLURM_CPUS_PER_TASK);
  const stated = positive(env.SLURM_NTASKS);
  const cpus = expandCounts(env.SLURM_JOB_CPUS_PER_NODE, names.length);
  const tasks = expandCounts(env.SLURM_TASKS_PER_NODE, names.length);
  const nodes = names.map((name, index) => {
    const own = tasks[index] ?? Math.ceil((stated ?? 1) / names.length);
    return { name, tasks: own, cpus: cpus[index] ?? own * (cpusPerTask ?? 1) };
  });
  const step = env.SLURM_STEP_ID ?? '';
  const isInsideStep = /^\d+$/.test(step) && Number(step) <= LAST_ORDINARY_STEP;
  return {
    id,
    nodes,
    tasks: stated ?? nodes.reduce((sum, node) => sum + node.tasks, 0),
    cpusPerTask,
    isInsideStep,
    copies: (isInsideStep && positive(env.SLURM_STEP_NUM_TASKS)) || 1,
  };
}
