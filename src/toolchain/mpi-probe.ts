// What one MPI installation is, learned from its wrapper compiler and its mpi.h.
import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { split } from 'shlex';
import { Refusal } from '../base/errors.ts';
import { findCommand, realPath } from '../base/files.ts';
import { valuesOf } from './flags.ts';
import { recall, remember, stampsOf } from './memo.ts';
import { type CommandLine, capture, findCompiler, LANGUAGES, type Language } from './tools.ts';

/** Relatives count as the family whose launcher and interface they share. */
export type Family = 'openmpi' | 'mpich';

export interface Mpi {
  family: Family;
  name: string;
  version: string;
  wrapper: string;
  launcher: string;
  header: string;
  /** With symbolic links resolved, so that it identifies the installation. */
  library: string;
  c: WrapperLine;
}

export interface WrapperLine {
  compiler: string;
  compileFlags: string[];
  linkFlags: string[];
}

/** This installation cannot be used, though another may be. */
export class UnusableMpi extends Refusal {}

/** Debian tells its MPIs apart by suffix: mpicc.mpich goes with mpiexec.mpich. */
function sibling(wrapper: string, names: readonly string[]): string | undefined {
  const suffix = basename(wrapper).slice('mpicc'.length);
  return names.map((name) => findCommand(name + suffix, [dirname(wrapper)])).find(Boolean);
}

export function parseWrapperLine(text: string): WrapperLine {
  const [compiler = '', ...words] = split(text.trim());
  const line: WrapperLine = { compiler, compileFlags: [], linkFlags: [] };
  for (const [index, word] of words.entries()) {
    const isForLinker =
      /^-(L|l|Wl,|Xlinker$)|^[^-].*\.(a|so[.\d]*)$/.test(word) || words[index - 1] === '-Xlinker';
    if (isForLinker || word === '-pthread') line.linkFlags.push(word);
    if (!isForLinker) line.compileFlags.push(word);
  }
  // Some wrappers count on a module having set LD_LIBRARY_PATH.
  line.linkFlags.push(...valuesOf('-L', line.linkFlags).map((folder) => `-Wl,-rpath,${folder}`));
  return line;
}

async function askWrapper(wrapper: string): Promise<string> {
  const shown = await capture([wrapper, '-show']);
  if (!shown.ok) throw new UnusableMpi(`\`${wrapper} -show\` failed: ${shown.stderr}`);
  return shown.stdout;
}

export async function wrapperLineFor(mpi: Mpi, language: Language): Promise<WrapperLine> {
  if (language === 'c') return mpi.c;
  const { title, wrappers } = LANGUAGES[language];
  const wrapper = sibling(mpi.wrapper, wrappers);
  if (!wrapper)
    throw new Refusal(
      `${describeMpi(mpi)} has no ${title} support: there is no ${wrappers[0]} beside ${mpi.wrapper}`,
    );
  const question = `flags ${wrapper} ${wrapperEnvironment()}`;
  const known = recall(question);
  if (typeof known === 'string') return parseWrapperLine(known);
  const shown = await askWrapper(wrapper);
  remember(question, stampsOf([wrapper, mpi.header, mpi.library]), shown);
  return parseWrapperLine(shown);
}

export function identify(macros: string): Pick<Mpi, 'family' | 'name' | 'version'> | undefined {
  const macro = (name: string): string | undefined =>
    new RegExp(`^#define ${name} "?([^"\\n]*)`, 'm').exec(macros)?.[1]?.trim();
  if (macro('OMPI_MAJOR_VERSION')) {
    const version = ['MAJOR', 'MINOR', 'RELEASE']
      .map((part) => macro(`OMPI_${part}_VERSION`))
      .join('.');
    return { family: 'openmpi', name: 'Open MPI', version };
  }
  const relatives = {
    I_MPI: 'Intel MPI',
    MVAPICH2: 'MVAPICH2',
    MVAPICH: 'MVAPICH',
    MPICH: 'MPICH',
  };
  for (const [prefix, name] of Object.entries(relatives)) {
    const version = macro(`${prefix}_VERSION`);
    if (version) return { family: 'mpich', name, version };
  }
  return undefined;
}

async function findLibrary(compiler: CommandLine, line: WrapperLine): Promise<string | undefined> {
  const name =
    valuesOf('-l', line.linkFlags).find((library) => /^mpi(ch)?$/.test(library)) ?? 'mpi';
  const file = `lib${name}.so`;
  const named = [
    ...line.linkFlags.filter((word) => basename(word) === file),
    ...valuesOf('-L', line.linkFlags).map((folder) => join(folder, file)),
  ];
  const path =
    named.find(existsSync) ?? (await capture([...compiler, `-print-file-name=${file}`])).stdout;
  return path.includes('/') && existsSync(path) ? realPath(path) : undefined;
}

async function examine(wrapper: string): Promise<Mpi> {
  const launcher = sibling(wrapper, ['mpiexec', 'mpirun']);
  if (!launcher) throw new UnusableMpi(`there is no mpiexec or mpirun beside ${wrapper}`);
  const line = parseWrapperLine(await askWrapper(wrapper));
  const compiler = findCompiler('c', line.compiler);
  const source = await capture([
    ...compiler,
    ...line.compileFlags,
    '-E',
    '-dD',
    '-include',
    'mpi.h',
    '-x',
    'c',
    '/dev/null',
  ]);
  const header = /^# 1 "(.*\/mpi\.h)"/m.exec(source.stdout)?.[1];
  if (!source.ok || !header)
    throw new UnusableMpi(`${compiler[0]} cannot read the mpi.h of ${wrapper}: ${source.stderr}`);
  const identity = identify(source.stdout);
  if (!identity) throw new UnusableMpi(`${header} is of neither the Open MPI nor the MPICH family`);
  const library = await findLibrary(compiler, line);
  if (!library)
    throw new UnusableMpi(
      `${wrapper} has no shared MPI library, and a static one cannot be preloaded`,
    );
  return { ...identity, wrapper, launcher, header, library, c: line };
}

function isMpi(value: unknown): value is Mpi {
  return typeof value === 'object' && value !== null && 'library' in value;
}

/** The variables that change what a wrapper prints. */
function wrapperEnvironment(): string {
  const variables = Object.entries(process.env).filter(([name]) =>
    /^(OMPI_(?!MCA_)|OPAL_PREFIX$|MPICH_|MPI\w+_PROFILE$|I_MPI_(ROOT|CC|CXX|FC|F90)$)/.test(name),
  );
  return JSON.stringify(variables.map(String).toSorted());
}

export async function probeMpi(wrapper: string): Promise<Mpi> {
  const question = `mpi ${wrapper} ${wrapperEnvironment()}`;
  const known = recall(question);
  if (isMpi(known)) return known;
  const mpi = await examine(wrapper);
  remember(question, stampsOf([wrapper, mpi.launcher, mpi.header, mpi.library]), mpi);
  return mpi;
}

export function describeMpi(mpi: Pick<Mpi, 'name' | 'version'>): string {
  return `${mpi.name} ${mpi.version}`;
}
