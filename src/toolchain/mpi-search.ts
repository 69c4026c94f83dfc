// Where MPI wrapper compilers may be.
import { readlinkSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { attempt, isExecutable, namesIn, pathFolders, realPath } from '../base/files.ts';
import { privateToolFolders } from './tools.ts';

const WRAPPER_NAMES = ['mpicc', 'mpicc.openmpi', 'mpicc.mpich'];
const PREFIX_VARIABLES = ['MPI_HOME', 'MPI_ROOT', 'I_MPI_ROOT', 'CONDA_PREFIX'];
const MOST_LINKS = 16;

/** Debian's mpicc leads through /etc/alternatives to mpicc.openmpi, and on to a generic wrapper. */
function lastWrapperAlong(path: string): string {
  let wrapper = path;
  let link = path;
  for (let hops = 0; hops < MOST_LINKS; hops++) {
    const from = link;
    const target = attempt(() => readlinkSync(from));
    if (target === undefined) break;
    link = resolve(realPath(dirname(link)), target);
    if (basename(link).startsWith('mpicc')) wrapper = link;
  }
  return join(realPath(dirname(wrapper)), basename(wrapper));
}

function wrappersIn(folders: readonly string[]): string[] {
  const paths = folders.flatMap((folder) => WRAPPER_NAMES.map((name) => resolve(folder, name)));
  return [...new Set(paths.filter(isExecutable).map(lastWrapperAlong))];
}

/** `path` is an installation's prefix, its bin folder, or its mpicc. */
export function wrappersAt(path: string): string[] {
  if (isExecutable(path) && basename(path).startsWith('mpicc'))
    return [lastWrapperAlong(resolve(path))];
  return wrappersIn([join(path, 'bin'), path]);
}

/** Fedora and SUSE keep their MPIs off the PATH until a module is loaded. */
function distributionFolders(): string[] {
  const suse = '/usr/lib64/mpi/gcc';
  const prefixes = namesIn(suse).map((name) => join(suse, name));
  return ['/usr/lib64/openmpi', '/usr/lib64/mpich', ...prefixes].map((prefix) =>
    join(prefix, 'bin'),
  );
}

/** In order of preference. */
export function findWrappers(): string[] {
  const named = PREFIX_VARIABLES.flatMap((variable) =>
    process.env[variable] ? join(process.env[variable], 'bin') : [],
  );
  return wrappersIn([
    ...pathFolders(),
    ...named,
    ...distributionFolders(),
    ...privateToolFolders(),
  ]);
}

/** A library lies up to three folders below its prefix, as in PREFIX/lib/release. */
export function wrappersNear(library: string): string[] {
  return wrappersIn(['..', '../..', '../../..'].map((up) => resolve(dirname(library), up, 'bin')));
}
