// Users' programs, built once and rebuilt when a source, a header, a flag or the toolchain changes.
import { randomUUID } from 'node:crypto';
import { basename, dirname, join, parse, resolve } from 'node:path';
import { cpuInfoField } from '../base/cpu.ts';
import { notice } from '../base/terminal.ts';
import { cacheFolder, digest, isComplete, publish, sweep, withScratch } from './cache.ts';
import { type Compilation, compile, inputsAmong, planCompilation } from './compile.ts';
import { areCurrent, recall, remember, stampsOf } from './memo.ts';
import { describeMpi, type Mpi } from './mpi-probe.ts';
import { capture, type Language } from './tools.ts';

/** The prerequisites in a compiler's make rules, where a backslash escapes a space or a newline. */
export function parseDependencies(rules: string): string[] {
  return rules
    .replaceAll('\\\n', ' ')
    .split('\n')
    .flatMap((rule) => /:(?:\s|$)(.*)/.exec(rule)?.[1]?.match(/(?:\\[ \t]|\S)+/g) ?? [])
    .map((word) => word.replace(/\\([ \t#])/g, '$1').replaceAll('$$', '$'));
}

/** Fortran's module files would otherwise land in the working directory. */
function moduleFlags({ language, command }: Compilation, scratch: string): string[] {
  const applies = language === 'fortran' && /gfortran|flang/.test(basename(command[0]));
  return applies && !command.some((word) => word.startsWith('-J')) ? [`-J${scratch}`] : [];
}

/** A pass of its own, because gfortran lists dependencies only with -cpp, which can change a source. */
async function findDependencies(
  compilation: Compilation,
  scratch: string,
): Promise<string[] | undefined> {
  const preprocess = compilation.language === 'fortran' ? ['-cpp'] : [];
  const listing = await capture([
    ...compilation.command,
    ...moduleFlags(compilation, scratch),
    ...preprocess,
    '-M',
  ]);
  if (!listing.ok) return undefined;
  const files = [
    ...parseDependencies(listing.stdout),
    ...inputsAmong(compilation.command.slice(1)),
  ];
  return files.map((file) => resolve(file)).filter((file) => dirname(file) !== scratch);
}

function questionFor(mpi: Mpi, compilation: Compilation): string {
  const searchPaths = ['CPATH', 'C_INCLUDE_PATH', 'CPLUS_INCLUDE_PATH', 'LIBRARY_PATH'].map(
    (name) => process.env[name],
  );
  // Nodes with different processors share the cache.
  const processor = compilation.command.some((word) => word.endsWith('=native'))
    ? cpuInfoField('flags')
    : '';
  return `program ${JSON.stringify([process.cwd(), process.arch, processor, mpi.library, compilation, searchPaths])}`;
}

/** Returns the path of the executable. */
export async function buildCached(
  mpi: Mpi,
  args: readonly string[],
  language: Language,
): Promise<string> {
  const compilation = await planCompilation(mpi, args, language);
  const question = questionFor(mpi, compilation);
  const inputs = inputsAmong(args);
  const name = parse(inputs[0] ?? 'program').name;
  const known = recall(question);
  if (typeof known === 'string' && isComplete(known, [name])) return join(known, name);

  notice(`building ${inputs.join(', ')} for ${describeMpi(mpi)}`);
  const folder = cacheFolder('programs');
  const family = digest(question);
  const entry = join(folder, `${family}-${randomUUID()}`);
  await withScratch(folder, async (scratch) => {
    const dependencies = await findDependencies(compilation, scratch);
    const stamps = stampsOf([...(dependencies ?? []), compilation.command[0], mpi.library]);
    await compile(compilation, [...moduleFlags(compilation, scratch), '-o', join(scratch, name)]);
    sweep(folder, (older) => older.startsWith(family));
    publish(scratch, entry, [name]);
    // A file that was edited during the build may be in the binary in either state.
    if (dependencies && areCurrent(stamps)) remember(question, stamps, entry);
  });
  return join(entry, name);
}
