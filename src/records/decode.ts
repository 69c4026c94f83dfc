// From a file to a record, or to the reason why it is none.
import { constants } from 'node:buffer';
import { en } from 'zod/locales';
import type * as z from 'zod/mini';
import { messageOf, Refusal } from '../base/errors.ts';
import { statOf } from '../base/files.ts';
import { printable } from '../base/terminal.ts';
import { readUserText } from '../base/user-file.ts';
import { type StoredRecord, storedRecord } from './schema.ts';
import { FORMAT } from './store.ts';

/** V8's longest string, just under 512 MiB. */
export const LARGEST_RECORD: number = constants.MAX_STRING_LENGTH;
const IN_ENGLISH = { error: en().localeError };

export function damaged(path: string, reason: string): Refusal {
  return new Refusal(`${path} is not a readable run record: ${reason}`);
}

export function parseJson(text: string, path: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    // V8 quotes the text, line breaks and all.
    throw damaged(path, text.trim() ? printable(messageOf(error)) : 'it is empty');
  }
}

export function fieldOf(json: unknown, name: string): unknown {
  return typeof json === 'object' && json !== null ? Reflect.get(json, name) : undefined;
}

export function refuseNewerFormat(json: unknown, path: string): void {
  const format = fieldOf(json, 'format');
  if (typeof format === 'number' && format > FORMAT) {
    throw new Refusal(
      `${path} has record format ${format}, and this hpcrun reads up to ${FORMAT}; upgrade hpcrun`,
    );
  }
}

export function conform<Value>(schema: z.ZodMiniType<Value>, json: unknown, path: string): Value {
  refuseNewerFormat(json, path);
  const parsed = schema.safeParse(json, IN_ENGLISH);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  throw new Refusal(
    `${path} is not a run record: ${issue?.path.join('.') || 'its top level'}: ${issue?.message}`,
  );
}

export function parseRecord(text: string, path: string): StoredRecord {
  return conform(storedRecord, parseJson(text, path), path);
}

/** A pipe in the store would wait for a writer forever. */
export function readStoredText(path: string): string {
  if (statOf(path)?.isFile() === false) throw damaged(path, 'it is not a regular file');
  return readUserText(path, 'run record', LARGEST_RECORD);
}

export function readStored(path: string): StoredRecord {
  return parseRecord(readStoredText(path), path);
}
