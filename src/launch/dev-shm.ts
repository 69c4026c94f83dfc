// Our shared memory is not in /dev/shm, but the MPI's is. When that runs out, the MPI dies of
// SIGBUS or hangs, and leaves files there.
import { tmpdir } from 'node:os';
import { Refusal } from '../base/errors.ts';
import { notice } from '../base/terminal.ts';
import { counted, formatBytes } from '../base/units.ts';
import { describeMpi } from '../toolchain/mpi-probe.ts';
import { asDefaults, type Variables } from './adjustments.ts';
import { isAllLocal, type Job } from './job.ts';
import type { Survey } from './survey.ts';

const MIB = 1024 * 1024;
/** Open MPI 5 wants this much free for each rank's file, though the files are sparse. */
const OPEN_MPI_SEGMENT = 16 * MIB;
/** What MPICH takes over UCX. Other builds take less, so a large job is only warned. */
const MPICH_PER_RANK = 5 * MIB;
const REFUSE_ONLY_BELOW = 48 * MIB;
export const DEV_SHM_REMEDY = 'Free some, or enlarge it (in Docker: --shm-size=1g).';

/** Refuses, warns, or returns the environment that moves the MPI's files elsewhere. */
export function fitIntoDevShm(job: Job, survey: Survey): Variables {
  const isOpenMpi = job.engine.family === 'openmpi';
  const [tightest] = job.layout.hosts
    .map(({ name, ranks }) => ({
      name,
      ranks,
      free: survey.get(name)?.devShmFree ?? Infinity,
      needed: isOpenMpi ? OPEN_MPI_SEGMENT + ranks * MIB : ranks * MPICH_PER_RANK,
    }))
    .filter(({ ranks, free, needed }) => ranks > 0 && free < needed)
    .toSorted((a, b) => a.free - b.free);
  if (!tightest) return {};
  const { name, ranks, free, needed } = tightest;
  const problem = `/dev/shm has ${formatBytes(free)} free${isAllLocal(job.layout) ? '' : ` on ${name}`}, and ${describeMpi(job.engine)} may need ${formatBytes(needed)} there for ${counted(ranks, 'rank')}`;
  if (!isOpenMpi) {
    if (free < REFUSE_ONLY_BELOW) throw new Refusal(`${problem}. ${DEV_SHM_REMEDY}`);
    notice(`${problem}. ${DEV_SHM_REMEDY}`);
    return {};
  }
  notice(`${problem}, so it will use ${tmpdir()} instead, which can be slower. ${DEV_SHM_REMEDY}`);
  const variables = ['btl_vader', 'btl_sm', 'osc_sm', 'osc_rdma'].map((component) => [
    `OMPI_MCA_${component}_backing_directory`,
    tmpdir(),
  ]);
  return asDefaults(job, Object.fromEntries(variables));
}
