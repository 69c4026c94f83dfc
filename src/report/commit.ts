import type { StoredRecord } from '../records/schema.ts';

type Git = StoredRecord['git'];

/** For a column or an axis. */
export function briefCommit(git: Git): string | null {
  return git && git.commit.slice(0, 7) + (git.dirty ? '+' : '');
}

export function describeCommit(git: Git): string | null {
  return git && git.commit.slice(0, 12) + (git.dirty ? ', with uncommitted changes' : '');
}
