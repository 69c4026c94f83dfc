// Files of other tools' output, from their paths into the store.
import { Refusal } from '../../base/errors.ts';
import { complain, notice } from '../../base/terminal.ts';
import { counted, listed } from '../../base/units.ts';
import { readUserText } from '../../base/user-file.ts';
import { describeContext } from '../context.ts';
import type { ImportRecord } from '../schema.ts';
import { storedFiles, storeRecord } from '../store.ts';
import { importText, LARGEST_OUTPUT } from './index.ts';

function readFile(path: string, ranks: number | undefined): ImportRecord {
  const text = readUserText(path === '-' ? '/dev/stdin' : path, 'benchmark output', LARGEST_OUTPUT);
  return importText(text, path === '-' ? 'standard input' : path, { ranks });
}

/** All or none, so that the mended command stores no file twice. */
function readAll(paths: readonly string[], ranks: number | undefined): ImportRecord[] {
  const records = paths.flatMap((path) => {
    try {
      return readFile(path, ranks);
    } catch (error) {
      if (!(error instanceof Refusal) || paths.length === 1) throw error;
      complain(error.message);
      return [];
    }
  });
  if (records.length === paths.length) return records;
  throw new Refusal(
    `nothing was stored, because ${paths.length - records.length} of the ${paths.length} files could not be read`,
  );
}

function storeAll(made: readonly ImportRecord[]): ImportRecord[] {
  const records = made.map((record) => storeRecord(record));
  const stored = new Set(storedFiles().map(({ id }) => id));
  for (const { id, source, results } of records) {
    if (stored.has(id))
      notice(`stored ${counted(results.length, 'result')} of ${source.path} as ${id}`);
  }
  const lost = records.filter(({ id }) => !stored.has(id)).map(({ source }) => source.path);
  if (lost.length > 0) throw new Refusal(`${listed(lost)} could not be stored`);
  return records;
}

/** Returns the records as stored. */
export async function storeFiles(
  paths: readonly string[],
  { ranks, label }: { ranks: number | undefined; label: string | null },
): Promise<ImportRecord[]> {
  const read = readAll(paths, ranks);
  const { git } = await describeContext();
  return storeAll(read.map((record) => ({ ...record, git, label })));
}
