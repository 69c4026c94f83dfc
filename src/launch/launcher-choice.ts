// Whether srun or the MPI's own launcher starts the ranks.
import { unknownChoice } from '../base/choices.ts';
import { Refusal } from '../base/errors.ts';
import { findCommand } from '../base/files.ts';
import { notice } from '../base/terminal.ts';
import { recall, remember, stampsOf } from '../toolchain/memo.ts';
import { describeMpi, type Family } from '../toolchain/mpi-probe.ts';
import { capture } from '../toolchain/tools.ts';
import type { Job } from './job.ts';

export interface Srun {
  path: string;
  /** For --mpi. With the wrong one, most MPIs start each rank as a job of its own. */
  plugin: string;
}

const FITTING_PLUGIN: Record<Family, string> = { openmpi: 'pmix', mpich: 'pmi2' };

/** One name on a line, after `srun: ` before Slurm 22.05, and a last line of PMIx versions. */
export function parsePluginList(output: string): string[] {
  return output
    .split('\n')
    .flatMap((line) => line.replace(/^srun:|^.*versions available:/, '').split(','))
    .map((word) => word.trim())
    .filter((word) => /^\w+$/.test(word));
}

/** Undefined if srun cannot say. Only a list that has `wanted` is remembered: it may yet be installed. */
async function pluginsOf(srun: string, wanted: string): Promise<string[] | undefined> {
  const { SLURM_CONF, SLURM_CLUSTER_NAME } = process.env;
  const question = `srun ${JSON.stringify([srun, wanted, SLURM_CONF, SLURM_CLUSTER_NAME])}`;
  if (recall(question) === true) return [wanted];
  const { ok, stdout, stderr } = await capture([srun, '--mpi=list']);
  const plugins = ok ? parsePluginList(`${stdout}\n${stderr}`) : [];
  if (plugins.includes(wanted)) remember(question, stampsOf([srun]), true);
  return plugins.length > 0 ? plugins : undefined;
}

/** Undefined where the MPI's launcher is to be used. */
export async function chooseSrun(job: Job): Promise<Srun | undefined> {
  const launcher = job.settings['launch.launcher'];
  const path = job.layout.allocation && findCommand('srun');
  if (launcher === 'srun' && !path) {
    throw new Refusal(
      'launch.launcher is srun, but the job is not inside a Slurm allocation; start hpcrun from sbatch or salloc',
    );
  }
  if (launcher === 'mpiexec' || !path) return undefined;
  const named = String(job.settings['launch.slurm_mpi']);
  const plugin = named === 'auto' ? FITTING_PLUGIN[job.engine.family] : named;
  const plugins = await pluginsOf(path, plugin);
  if (!plugins || plugins.includes(plugin)) return { path, plugin };
  if (named !== 'auto') throw unknownChoice('launch.slurm_mpi', named, plugins);
  const problem = `this Slurm has no --mpi=${plugin}, which ${describeMpi(job.engine)} needs`;
  if (launcher === 'srun')
    throw new Refusal(
      `${problem}; set launch.launcher=mpiexec, or name a plugin in launch.slurm_mpi`,
    );
  notice(`${problem}, so the MPI's own launcher is used (launch.launcher=mpiexec silences this)`);
  return undefined;
}
