import { Refusal } from '../base/errors.ts';
import {
  compile,
  inputsAmong,
  leadingLanguage,
  planCompilation,
  stopsBeforeLinking,
} from './compile.ts';
import { chooseMpi } from './mpi-choice.ts';
import { ensureNative } from './native.ts';
import { requireSource } from './program.ts';
import { buildCached } from './program-cache.ts';
import type { Language } from './tools.ts';

export interface BuildOptions {
  mpi?: string;
  language?: Language;
}

/** Returns the path of what was built, unless the arguments say where it goes. */
export async function build(
  args: readonly string[],
  options: BuildOptions,
): Promise<string | undefined> {
  if (args.length === 0) return (await ensureNative(await chooseMpi(options.mpi))).library;
  const inputs = inputsAmong(args);
  if (inputs.length === 0)
    throw new Refusal(`no C, C++ or Fortran source or object among: ${args.join(' ')}`);
  for (const input of inputs) requireSource(input);
  const mpi = await chooseMpi(options.mpi);
  const language = options.language ?? leadingLanguage(args);
  if (!stopsBeforeLinking(args) && !args.some((arg) => arg.startsWith('-o')))
    return buildCached(mpi, args, language);
  await compile(await planCompilation(mpi, args, language));
  return undefined;
}
