import type { Job, JobOptions } from '../launch/job.ts';
import { planLayout } from '../launch/layout.ts';
import { chooseMpi } from '../toolchain/mpi-choice.ts';
import { ensureNative } from '../toolchain/native.ts';

/** A job with its MPI and the native library, and as yet no program. */
export async function prepareBareJob(
  options: JobOptions,
  layout = planLayout(options),
): Promise<Job> {
  const engine = await chooseMpi(options.mpi);
  return { ...options, layout, command: [], engine, native: await ensureNative(engine) };
}
