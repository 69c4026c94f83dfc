// Our shared memory is not in /dev/shm, but the MPI's is. When that runs out, the MPI dies of
// SIGBUS or hangs, and leaves files there.
import { statfsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { Refusal } from '../base/errors.ts';
import { attempt } from '../base/files.ts';
import { notice } from '../base/terminal.ts';
import { counted, formatBytes } from '../base/units.ts';
import { describeMpi } from '../toolchain/mpi-probe.ts';
import type { Job } from './job.ts';

const MIB = 1024 * 1024;
/** Open MPI 5 wants this much free for each rank's file, though the files are sparse. */
const OPEN_MPI_SEGMENT = 16 * MIB;
/** What MPICH takes over UCX. Other builds take less, so a large job is only warned. */
const MPICH_PER_RANK = 5 * MIB;
const REFUSE_ONLY_BELOW = 48 * MIB;
const REMEDY = 'Free some, or enlarge it (in Docker: --shm-size=1g).';

function freeBytes(): number {
  const space = attempt(() => statfsSync('/dev/shm'));
  // A tmpfs without a limit reports no blocks at all.
  return space?.blocks ? space.bavail * space.bsize : Infinity;
}

/** Refuses, warns, or returns the environment that moves the MPI's files elsewhere. */
export function fitIntoDevShm(job: Job): Record<string, string> {
  const free = freeBytes();
  const isOpenMpi = job.engine.family === 'openmpi';
  const needed = isOpenMpi ? OPEN_MPI_SEGMENT + job.ranks * MIB : job.ranks * MPICH_PER_RANK;
  if (free >= needed) return {};
  const problem = `/dev/shm has ${formatBytes(free)} free, and ${describeMpi(job.engine)} may need ${formatBytes(needed)} there for ${counted(job.ranks, 'rank')}`;
  if (!isOpenMpi) {
    if (free < REFUSE_ONLY_BELOW) throw new Refusal(`${problem}. ${REMEDY}`);
    notice(`${problem}. ${REMEDY}`);
    return {};
  }
  notice(`${problem}, so it will use ${tmpdir()} instead, which can be slower. ${REMEDY}`);
  const variables = ['btl_vader', 'btl_sm', 'osc_sm', 'osc_rdma'].map(
    (component) => `OMPI_MCA_${component}_backing_directory`,
  );
  return Object.fromEntries(variables.map((name) => [name, process.env[name] ?? tmpdir()]));
}
