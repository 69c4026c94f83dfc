// One JSON file a run, with no lock and no index: home directories on clusters are NFS or Lustre.
import { createHash, randomBytes } from 'node:crypto';
import { lstatSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { errorCode, messageOf } from '../base/errors.ts';
import { attempt, namesIn, statOf } from '../base/files.ts';
import { userFolder } from '../base/folders.ts';
import { complain, notice } from '../base/terminal.ts';
import { layOut } from './layout.ts';
import { writeNewFile } from './new-file.ts';
import type { StoredRecord } from './schema.ts';
import { withoutSecrets } from './secrets.ts';

export const FORMAT = 1;

const RECORD_NAME = /^\d{8}-.*\.json$/;
/** Earlier releases ended these in a number. */
const TEMPORARY_NAME = /^\d{8}-\d{6}-\d{3}-[0-9a-f]{4}\.json\.(tmp|\d{1,10})$/;

let lastIdTime = 0;

/** Sorts by time, in UTC: 20260131-142501-123-9f2c. Those of one process sort in their order. */
export function newRunId(): string {
  lastIdTime = Math.max(Date.now(), lastIdTime + 1);
  const time = new Date(lastIdTime).toISOString().replace(/[-:Z]/g, '').replace(/[T.]/g, '-');
  return `${time}-${randomBytes(2).toString('hex')}`;
}

function localFolder(): string {
  return resolve('.hpcrun', 'runs');
}

/** Holds the runs of a working directory that cannot be written. */
function spareFolder(): string {
  return join(
    userFolder('STATE'),
    'runs',
    createHash('sha256').update(process.cwd()).digest('hex').slice(0, 16),
  );
}

/** A dangling link is present, and so is whatever cannot be looked at. */
export function isPresent(path: string): boolean {
  return attempt(() => lstatSync(path, { throwIfNoEntry: false }) === undefined) !== true;
}

function writeInto<Kind extends StoredRecord>(folder: string, record: Kind, mode?: number): Kind {
  mkdirSync(folder, { recursive: true, mode });
  let stored = record;
  while (!writeNewFile(join(folder, `${stored.id}.json`), layOut(stored)))
    stored = { ...record, id: newRunId() };
  return stored;
}

/**
 * Returns the record as stored: without secrets, and with another id if its own was taken.
 * `exported` holds the variables that only the ranks had, as from -x.
 * Never throws: a job's exit status matters more than its record.
 */
export function storeRecord<Kind extends StoredRecord>(
  made: Kind,
  exported: Record<string, string> = {},
): Kind {
  const record = withoutSecrets(made, exported);
  try {
    const stored = writeInto(localFolder(), record);
    attempt(() => writeFileSync(join('.hpcrun', '.gitignore'), '*\n', { flag: 'wx' }));
    return stored;
  } catch (localError) {
    if (localError instanceof RangeError) {
      complain('the run was not stored: its record would be larger than the limit of 512 MiB');
      return record;
    }
    const cause = `cannot write to ${attempt(localFolder) ?? '.hpcrun'} (${String(errorCode(localError))})`;
    try {
      const stored = writeInto(spareFolder(), record, 0o700);
      notice(`${cause}, so the run is stored in ${spareFolder()}, where \`hpcrun stats\` finds it`);
      return stored;
    } catch (spareError) {
      complain(
        `the run was not stored: ${cause}, nor to the user's state folder (${messageOf(spareError)})`,
      );
      return record;
    }
  }
}

export interface StoredFile {
  id: string;
  path: string;
}

function namesInStore(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch (error) {
    if (statOf(folder)?.isDirectory())
      notice(`cannot list the runs in ${folder} (${String(errorCode(error))})`);
    return [];
  }
}

/** Newest first. */
export function storedFiles(): StoredFile[] {
  return [localFolder(), spareFolder()]
    .flatMap((folder) =>
      namesInStore(folder)
        .filter((name) => RECORD_NAME.test(name))
        .map((name) => ({ id: name.slice(0, -'.json'.length), path: `${folder}/${name}` })),
    )
    .toSorted((a, b) => (a.id < b.id ? 1 : -1));
}

/** Of writes that are under way or were interrupted. */
export function temporaryFiles(): string[] {
  return [localFolder(), spareFolder()].flatMap((folder) =>
    namesIn(folder)
      .filter((name) => TEMPORARY_NAME.test(name))
      .map((name) => join(folder, name)),
  );
}
