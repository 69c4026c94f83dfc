import { Refusal } from '../base/errors.ts';
import { complain, notice, paintFor } from '../base/terminal.ts';
import { counted, listed } from '../base/units.ts';
import { readUserText } from '../base/user-file.ts';
import { describeContext } from '../records/context.ts';
import { importText } from '../records/import/index.ts';
import type { ImportRecord } from '../records/schema.ts';
import { storedFiles, storeRecord } from '../records/store.ts';
import { renderImport } from '../report/imported.ts';
import type { ImportFlags } from './import.ts';
import { parseRanks } from './job-flags.ts';
import { print, printJson } from './output.ts';

const LARGEST_FILE = 64 * 1024 * 1024;

function readFile(path: string, ranks: number | undefined): ImportRecord {
  const text = readUserText(path === '-' ? '/dev/stdin' : path, 'benchmark output', LARGEST_FILE);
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

function asOneObject(records: readonly ImportRecord[]): object {
  const [only] = records;
  if (only && records.length === 1) return only;
  const results = records.flatMap(({ id, results: own }) => own.map((row) => ({ id, ...row })));
  return { records, results };
}

export async function importFiles(paths: readonly string[], flags: ImportFlags): Promise<void> {
  const read = readAll(paths, parseRanks('--ranks', flags.ranks));
  const { git } = await describeContext();
  const records = storeAll(read.map((record) => ({ ...record, git, label: flags.label ?? null })));
  if (flags.json) printJson(asOneObject(records));
  else print(records.map((record) => renderImport(record, paintFor(1))).join('\n'));
}
