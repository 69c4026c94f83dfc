// Compiling users' programs against an MPI, as its wrapper compiler would.
import { basename, extname } from 'node:path';
import { Refusal } from '../base/errors.ts';
import { interrupted } from '../base/interrupt.ts';
import { type Mpi, wrapperLineFor } from './mpi-probe.ts';
import { type CommandLine, findCompiler, LANGUAGES, type Language, wordsOf } from './tools.ts';

const FLAGS_WITH_A_FILE = new Set([
  '-o',
  '-include',
  '-imacros',
  '-MF',
  '-MT',
  '-MQ',
  '-D',
  '-I',
  '-L',
  '-J',
  '-T',
]);

export function languageOf(path: string): Language | undefined {
  const extension = extname(path);
  if (extension === '.c') return 'c';
  if (/^\.(C|cc|cpp|cxx|c\+\+|CPP)$/.test(extension)) return 'c++';
  if (/^\.(f|for|ftn|f77|f90|f95|f03|f08)$/i.test(extension)) return 'fortran';
  if (extension === '.cu' || extension === '.upc') {
    throw new Refusal(
      `cannot build ${path}: hpcrun builds C, C++ and Fortran. Build it yourself and run the binary.`,
    );
  }
  return undefined;
}

function isOperand(args: readonly string[], index: number): boolean {
  return args[index]?.startsWith('-') === false && !FLAGS_WITH_A_FILE.has(args[index - 1] ?? '');
}

/** The sources, objects and libraries among a compiler's arguments. */
export function inputsAmong(args: readonly string[]): string[] {
  return args.filter(
    (arg, index) => isOperand(args, index) && (languageOf(arg) || /\.(o|a|so)$/.test(arg)),
  );
}

/** The language whose compiler can link all the others. */
export function leadingLanguage(args: readonly string[]): Language {
  const present = new Set(inputsAmong(args).map(languageOf));
  if (present.has('fortran')) return 'fortran';
  return present.has('c++') ? 'c++' : 'c';
}

export interface Compilation {
  language: Language;
  /** The compiler, its flags and the user's arguments. */
  command: CommandLine;
  linkFlags: string[];
}

/** Later flags win, so the user's come after the default -O2. */
export async function planCompilation(
  mpi: Mpi,
  args: readonly string[],
  language: Language,
): Promise<Compilation> {
  const line = await wrapperLineFor(mpi, language);
  // A C++ compiler would read a C source as C++.
  const inputs = args.flatMap((arg, index) =>
    language === 'c++' && isOperand(args, index) && languageOf(arg) === 'c'
      ? ['-x', 'c', arg, '-x', 'none']
      : [arg],
  );
  const needsCxxRuntime =
    language === 'fortran' && inputsAmong(args).some((input) => languageOf(input) === 'c++');
  return {
    language,
    command: [
      ...findCompiler(language, line.compiler),
      ...line.compileFlags,
      '-O2',
      ...wordsOf('CPPFLAGS'),
      ...wordsOf(LANGUAGES[language].flags),
      ...inputs,
    ],
    linkFlags: [
      ...wordsOf('LDFLAGS'),
      ...wordsOf('LDLIBS'),
      ...line.linkFlags,
      ...(needsCxxRuntime ? ['-lstdc++'] : []),
      '-lm',
    ],
  };
}

/** Fortran's module files would otherwise land in the working directory. */
export function moduleFlags({ language, command }: Compilation, folder: string): string[] {
  const applies = language === 'fortran' && /gfortran|flang/.test(basename(command[0]));
  return applies && !command.some((word) => word.startsWith('-J')) ? [`-J${folder}`] : [];
}

export function stopsBeforeLinking(args: readonly string[]): boolean {
  return args.some((arg) => ['-c', '-S', '-E', '-M', '-MM', '-fsyntax-only'].includes(arg));
}

/** The compiler writes straight to the user's stderr, so its messages arrive as it gave them. */
export class CompileFailed extends Refusal {}

export async function compile(
  { command, linkFlags }: Compilation,
  extra: readonly string[] = [],
): Promise<void> {
  const [compiler, ...args] = command;
  const { execa } = await import('execa');
  const result = await execa(
    compiler,
    [...args, ...extra, ...(stopsBeforeLinking(args) ? [] : linkFlags)],
    {
      stdio: ['ignore', 'inherit', 'inherit'],
      reject: false,
      cancelSignal: interrupted,
    },
  );
  interrupted.throwIfAborted();
  if (result.exitCode === undefined)
    throw new Refusal(`the compiler did not finish: ${result.shortMessage}`);
  if (result.failed)
    throw new CompileFailed(
      `${inputsAmong(args).join(', ')} did not build; the compiler's messages are above`,
    );
}
