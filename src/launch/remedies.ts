// What to do about a job's end.

export const REMEDIES = {
  ownOutput: "The program's own output should say why.",
  finalize: 'Call it on every path to the end, or MPI_Abort after an error.',
  init: 'Every rank must run the MPI program.',
  failedInit: "It failed inside MPI_Init: see the MPI's messages above, and `hpcrun doctor`.",
  lostHost: 'Check that the host and its network are up.',
  nestedLauncher: 'Let the script start the program itself, not through a launcher.',
  wrongLauncher:
    "The launcher does not fit the program's MPI library. Choose that MPI with --mpi, and see `hpcrun doctor`.",
  slurmPlugin:
    'Name the plugin that its MPI speaks in launch.slurm_mpi (see `srun --mpi=list`), or set launch.launcher=mpiexec.',
  stall:
    'Its daemons must connect back to this host: check names and firewalls, or set launch.interfaces. A slow cluster needs a higher launch.connect_timeout.',
};

const FIND_THE_LINE =
  'To find the line, build with -g -fsanitize=address, or allow core files with `ulimit -c unlimited`.';

const BY_SIGNAL: Record<string, string> = {
  SIGSEGV: FIND_THE_LINE,
  SIGFPE: 'Look for a division by zero; a core file (`ulimit -c unlimited`) shows where.',
  SIGABRT: 'An assertion or an uncaught exception usually says why above.',
  SIGBUS: 'Check that /dev/shm, or the disk of a mapped file, is not full there.',
  SIGILL: 'The program may use instructions that this host lacks; build it without -march=native.',
  SIGKILL:
    'Unless someone killed it, memory ran out: see `dmesg` there, or run fewer ranks on each host.',
  SIGXCPU: 'Raise `ulimit -t` there.',
  SIGXFSZ: 'Raise `ulimit -f` there.',
};

export function remedyForSignal(name: string): string | undefined {
  return BY_SIGNAL[name];
}

/** `signal` is the one for which a shell would give that status. */
export function remedyForStatus(status: number, signal: string): string {
  if (status === 127)
    return 'A command or a shared library is probably missing there; see its message above.';
  const remedy = BY_SIGNAL[signal];
  return remedy ? `From a script, that stands for ${signal}. ${remedy}` : REMEDIES.ownOutput;
}
