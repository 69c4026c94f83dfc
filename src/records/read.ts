import { en } from 'zod/locales';
import { messageOf, Refusal } from '../base/errors.ts';
import { attempt, statOf } from '../base/files.ts';
import { notice } from '../base/terminal.ts';
import { readUserText } from '../base/user-file.ts';
import { type StoredRecord, storedRecord } from './schema.ts';
import { FORMAT, storedFiles } from './store.ts';

const LARGEST_RECORD = 64 * 1024 * 1024;

function readJson(path: string): unknown {
  const text = readUserText(path, 'run record', LARGEST_RECORD);
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Refusal(`${path} is not a readable run record: ${messageOf(error)}`);
  }
}

function readRecord(path: string): StoredRecord {
  const json = readJson(path);
  const format =
    typeof json === 'object' && json !== null && 'format' in json ? json.format : undefined;
  if (typeof format === 'number' && format > FORMAT) {
    throw new Refusal(
      `${path} has record format ${format}, and this hpcrun reads up to ${FORMAT}; upgrade hpcrun`,
    );
  }
  const parsed = storedRecord.safeParse(json, { error: en().localeError });
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  throw new Refusal(
    `${path} is not a run record: ${issue?.path.join('.') || 'its top level'}: ${issue?.message}`,
  );
}

function latestRecord(): StoredRecord {
  for (const { path } of storedFiles()) {
    try {
      return readRecord(path);
    } catch (error) {
      notice(`skipping a run: ${messageOf(error)}`);
    }
  }
  throw new Refusal(
    'no run is stored in this directory; start one with `hpcrun run` or `hpcrun bench`',
  );
}

function namedRecord(name: string): StoredRecord {
  const files = storedFiles();
  for (const { id, path } of files) {
    if (id === name) return readRecord(path);
  }
  for (const { path } of files) {
    const record = attempt(() => readRecord(path));
    if (record?.label === name) return record;
  }
  if (statOf(name)?.isFile()) return readRecord(name);
  const [first, second] = files.filter(({ id }) => id.startsWith(name));
  if (!first) throw new Refusal(`no run has the id or label '${name}', and there is no such file`);
  if (second)
    throw new Refusal(
      `'${name}' fits several runs, such as ${first.id} and ${second.id}; give more of the id`,
    );
  return readRecord(first.path);
}

/** By id, label (the newest that has it), file or id prefix; the latest run if there is no name. */
export function findRecord(name: string | undefined): StoredRecord {
  return name === undefined ? latestRecord() : namedRecord(name);
}
