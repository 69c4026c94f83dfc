// Which files a prune deletes.
import { lstatSync } from 'node:fs';
import { basename } from 'node:path';
import { Refusal } from '../base/errors.ts';
import { attempt, realPath } from '../base/files.ts';
import { groupedBy } from '../base/grouped.ts';
import { entriesOf, type Entry, isListed, labelOf, type Skipped, type Summary } from './listing.ts';
import { resolveName } from './names.ts';
import { type StoredFile, storedFiles, temporaryFiles } from './store.ts';

/** A write takes seconds at most. The rest allows for a file server whose clock is off. */
const STALE_AFTER_MS = 24 * 3600 * 1000;

/** A run stays if any of the rules keeps it. */
export interface PruneRules {
  keep: number | undefined;
  olderThanSeconds: number | undefined;
  includesLabelled: boolean;
}

export interface PrunePlan {
  doomed: Entry[];
  /** Runs that only their label keeps. */
  labelled: string[];
  unreadable: Skipped[];
}

/** A run whose time cannot be made out is not old. */
function endedBefore({ started_at, wall_seconds }: Summary, time: number): boolean {
  return Date.parse(started_at) + (wall_seconds ?? 0) * 1000 < time;
}

export function planByRules({ keep, olderThanSeconds, includesLabelled }: PruneRules): PrunePlan {
  const entries = [...entriesOf(storedFiles())];
  const limit = Date.now() - (olderThanSeconds ?? 0) * 1000;
  const old = entries
    .filter(isListed)
    .slice(keep ?? 0)
    .filter(({ summary }) => olderThanSeconds === undefined || endedBefore(summary, limit));
  const goes = ({ label }: Summary): boolean => includesLabelled || !label;
  return {
    doomed: old.filter(({ summary }) => goes(summary)),
    labelled: old.filter(({ summary }) => !goes(summary)).map(({ id }) => id),
    unreadable: entries.filter((entry): entry is Skipped => !isListed(entry)),
  };
}

function storedFileNamed(
  name: string,
  files: readonly StoredFile[],
  withLabel: readonly StoredFile[],
): StoredFile {
  // As from a variable that is not set. It is the beginning of every id.
  if (name === '') throw new Refusal('the name of a run is empty; `hpcrun history` lists the runs');
  const idInPath = basename(name, '.json');
  const file =
    resolveName(name, files, withLabel) ??
    files.find(({ id, path }) => id === idInPath && realPath(path) === realPath(name));
  if (file) return file;
  throw new Refusal(
    `${name} is not a stored run of this directory, and prune deletes nothing else`,
  );
}

/** One bad name refuses all, before anything is deleted. */
export function planByNames(names: readonly string[]): PrunePlan {
  const entries = [...entriesOf(storedFiles())];
  const byLabel = groupedBy(entries, labelOf);
  const paths = new Set(
    names.map((name) => storedFileNamed(name, entries, byLabel.get(name) ?? []).path),
  );
  const doomed = entries.filter(({ path }) => paths.has(path));
  return { doomed, labelled: [], unreadable: [] };
}

export function staleTemporaryFiles(): string[] {
  return temporaryFiles().filter((path) => {
    const status = attempt(() => lstatSync(path));
    return status?.isFile() && status.mtimeMs < Date.now() - STALE_AFTER_MS;
  });
}
