// Which MPI a binary is linked to.
import { closeSync, createReadStream, openSync, readSync } from 'node:fs';
import { attempt, realPath } from '../base/files.ts';
import { capture } from './tools.ts';

export interface LinkedMpi {
  soname: string;
  /** Where the loader finds it, with symbolic links resolved. */
  path: string | undefined;
}

export function isElf(path: string): boolean {
  const magic = Buffer.alloc(4);
  const fd = attempt(() => openSync(path, 'r'));
  if (fd === undefined) return false;
  readSync(fd, magic);
  closeSync(fd);
  return magic.toString('latin1') === '\u007fELF';
}

export function parseLdd(output: string): LinkedMpi | undefined {
  const [, soname, place = ''] =
    /^\s*(libmpi(?:ch)?\.so[.\d]*) => (.*?)(?: \(0x\w+\))?$/m.exec(output) ?? [];
  if (!soname) return undefined;
  return { soname, path: place === 'not found' ? undefined : realPath(place) };
}

/** The loader itself answers, since the search depends on run paths, its cache and `env`. */
export async function linkedMpi(
  binary: string,
  env: NodeJS.ProcessEnv,
): Promise<LinkedMpi | undefined> {
  const { stdout } = await capture(['ldd', binary], {
    LD_LIBRARY_PATH: env.LD_LIBRARY_PATH,
    LC_ALL: 'C',
  });
  return parseLdd(stdout);
}

/** For a binary with no shared MPI: the profiling name is there only if an MPI is built in. */
export async function hasStaticMpi(binary: string): Promise<boolean> {
  const name = 'PMPI_Init';
  let carried = Buffer.alloc(0);
  for await (const chunk of createReadStream(binary, { highWaterMark: 1 << 20 })) {
    const window = Buffer.concat([carried, chunk]);
    if (window.includes(name)) return true;
    carried = window.subarray(-name.length);
  }
  return false;
}
