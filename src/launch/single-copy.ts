// Where process_vm_readv is denied, as in many containers, Open MPI prints
// "Read -1, expected N, errno = 1" for every large message, and UCX aborts.
import { notice } from '../base/terminal.ts';
import { listed } from '../base/units.ts';
import { asDefaults, isOpenMpi5, type Variables } from './adjustments.ts';
import { type Job, rankVariable } from './job.ts';
import type { Survey } from './survey.ts';

export const SINGLE_COPY_REMEDY =
  'To allow it, give the container --cap-add=SYS_PTRACE, or lower kernel.yama.ptrace_scope to 1.';

function switchesFor(job: Job): Variables {
  if (job.engine.family === 'mpich') return { MPIR_CVAR_CH4_CMA_ENABLE: '0' };
  return isOpenMpi5(job)
    ? { OMPI_MCA_smsc: '^cma' }
    : { OMPI_MCA_btl_vader_single_copy_mechanism: 'none' };
}

/** Returns the environment that makes the MPI copy twice instead. */
export function avoidDeniedSingleCopy(job: Job, survey: Survey): Variables {
  const denying = job.layout.hosts.filter(
    ({ name, ranks }) => ranks > 1 && survey.get(name)?.isSingleCopyDenied,
  );
  if (denying.length === 0) return {};
  notice(
    `single copy (process_vm_readv) is denied on ${listed(denying.map(({ name }) => name))}, so large messages are copied twice. ${SINGLE_COPY_REMEDY}`,
  );
  // A list of transports to leave out can be extended; one of transports to use is the user's word.
  const transports = rankVariable(job, 'UCX_TLS');
  return {
    ...asDefaults(job, { ...switchesFor(job), UCX_TLS: '^cma' }),
    ...(transports?.startsWith('^') ? { UCX_TLS: `${transports},cma` } : {}),
  };
}
