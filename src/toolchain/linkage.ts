// Which MPI a binary is linked to.
import { createReadStream } from 'node:fs';
import { delimiter } from 'node:path';
import { readHead, realPath } from '../base/files.ts';
import { recall, remember, stampsOf } from './memo.ts';
import { capture } from './tools.ts';

export interface LinkedMpi {
  soname: string;
  /** Where the loader finds it, with symbolic links resolved. */
  path: string | undefined;
}

export interface Linkage {
  shared?: LinkedMpi;
  isStatic: boolean;
}

/** MPI 5's standard interface: a second library beside an MPI's own, with other handle values. */
export function usesStandardAbi({ soname }: LinkedMpi): boolean {
  return soname.startsWith('libmpi_abi');
}

export function isElf(path: string): boolean {
  return readHead(path, 4) === '\u007fELF';
}

export function parseLdd(output: string): LinkedMpi | undefined {
  const [, soname, place = ''] =
    /^\s*(libmpi(?:ch|_abi)?\.so[.\d]*) => (.*?)(?: \(0x\w+\))?$/m.exec(output) ?? [];
  if (!soname) return undefined;
  return { soname, path: place === 'not found' ? undefined : place };
}

/** For a binary with no shared MPI: the profiling name is there only if an MPI is built in. */
async function hasStaticMpi(binary: string): Promise<boolean> {
  const name = 'PMPI_Init';
  let carried = Buffer.alloc(0);
  for await (const chunk of createReadStream(binary, { highWaterMark: 1 << 20 })) {
    const window = Buffer.concat([carried, chunk]);
    if (window.includes(name)) return true;
    carried = window.subarray(-name.length);
  }
  return false;
}

function isLinkage(value: unknown): value is Linkage {
  return typeof value === 'object' && value !== null && 'isStatic' in value;
}

/** The loader itself answers, since the search depends on run paths, its cache and LD_LIBRARY_PATH. */
export async function linkageOf(binary: string, libraryPath: string | undefined): Promise<Linkage> {
  const question = `linkage ${JSON.stringify([binary, libraryPath])}`;
  const known = recall(question);
  if (isLinkage(known)) return known;
  const stamps = stampsOf([binary, '/etc/ld.so.cache', ...(libraryPath?.split(delimiter) ?? [])]);
  const found = parseLdd(
    (await capture(['ldd', binary], { LD_LIBRARY_PATH: libraryPath, LC_ALL: 'C' })).stdout,
  );
  const linkage: Linkage = found
    ? { shared: { ...found, path: found.path && realPath(found.path) }, isStatic: false }
    : { isStatic: await hasStaticMpi(binary).catch(() => false) };
  // A library that is missing now may appear anywhere.
  if (!found || found.path)
    remember(question, { ...stamps, ...stampsOf(found?.path ? [found.path] : []) }, linkage);
  return linkage;
}
