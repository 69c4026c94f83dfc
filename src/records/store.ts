// One JSON file a run, with no lock and no index: home directories on clusters are NFS or Lustre.
import { createHash, randomBytes } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { errorCode, messageOf } from '../base/errors.ts';
import { attempt, namesIn } from '../base/files.ts';
import { userFolder } from '../base/folders.ts';
import { complain, notice } from '../base/terminal.ts';
import type { StoredRecord } from './schema.ts';

export const FORMAT = 1;

/** Sorts by time, in UTC: 20260131-142501-123-9f2c. */
export function newRunId(): string {
  const time = new Date().toISOString().replace(/[-:Z]/g, '').replace(/[T.]/g, '-');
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

function writeInto(folder: string, record: StoredRecord, mode?: number): void {
  mkdirSync(folder, { recursive: true, mode });
  writeFileAtomic.sync(join(folder, `${record.id}.json`), `${JSON.stringify(record)}\n`, {
    fsync: false,
  });
}

/** Never throws: a job's exit status matters more than its record. */
export function storeRecord(record: StoredRecord): void {
  try {
    writeInto(localFolder(), record);
    attempt(() => writeFileSync(join('.hpcrun', '.gitignore'), '*\n', { flag: 'wx' }));
  } catch (localError) {
    const cause = `cannot write to ${localFolder()} (${String(errorCode(localError))})`;
    try {
      writeInto(spareFolder(), record, 0o700);
      notice(`${cause}, so the run is stored in ${spareFolder()}, where \`hpcrun stats\` finds it`);
    } catch (spareError) {
      complain(
        `the run was not stored: ${cause}, nor to the user's state folder (${messageOf(spareError)})`,
      );
    }
  }
}

export interface StoredFile {
  id: string;
  path: string;
}

/** Newest first. */
export function storedFiles(): StoredFile[] {
  return [localFolder(), spareFolder()]
    .flatMap((folder) =>
      namesIn(folder)
        .filter((name) => /^\d{8}-.*\.json$/.test(name))
        .map((name) => ({ id: basename(name, '.json'), path: join(folder, name) })),
    )
    .toSorted((a, b) => (a.id < b.id ? 1 : -1));
}
