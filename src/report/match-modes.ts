// Why the MPI matched all messages itself.
import { shortened } from '../base/units.ts';

const REASONS = new Map([
  ['auto', 'no deep queue was seen'],
  ['always', 'no receive or message had to wait'],
  ['absent', "the job ran without hpcrun's library"],
  ['off', 'match.mode is off'],
  [
    'threads',
    'a rank has MPI_THREAD_MULTIPLE. If one thread at a time calls MPI, ask for MPI_THREAD_SERIALIZED (mpi4py 3.1 or later: -x MPI4PY_RC_THREAD_LEVEL=serialized)',
  ],
  ['ranks_differ', "some ranks ran without hpcrun's library, or with match.mode=off"],
]);

/** A stored record may hold any mode. */
export function whyUnengaged(mode: string): string {
  return REASONS.get(mode) ?? shortened(mode);
}
