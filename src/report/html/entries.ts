import { basename } from 'node:path';
import type { StoredRecord } from '../../records/schema.ts';
import { subjectOf } from '../../records/subject.ts';
import { isPartial } from '../profile/profile.ts';
import { visibleText } from './markup.ts';
import { showCounted } from './numbers.ts';

const LONGEST_NAME = 40;
const LONGEST_TITLE = 120;

/** A record that the page shows in full. */
export interface Entry {
  record: StoredRecord;
  place: number;
  /** Empty if it is the only one. */
  letter: string;
  /** Short enough for a legend. */
  name: string;
}

function shortName(record: StoredRecord): string {
  if (record.label) return record.label;
  if (record.kind === 'import') return basename(record.source.path);
  return `${record.mpi.name}, ${showCounted(record.ranks, 'rank')}`;
}

export function entriesOf(records: readonly StoredRecord[]): Entry[] {
  return records.map((record, at) => {
    const letter = records.length > 1 ? String.fromCharCode(65 + at) : '';
    const name =
      visibleText(shortName(record), LONGEST_NAME) + (isIncomplete(record) ? ' (incomplete)' : '');
    return { record, place: at, letter, name: letter ? `${letter} · ${name}` : name };
  });
}

export function titleOf(record: StoredRecord): string {
  const ranks = record.ranks === null ? '' : ` on ${showCounted(record.ranks, 'rank')}`;
  const subject = record.kind === 'import' ? basename(record.source.path) : subjectOf(record);
  return visibleText(subject, LONGEST_TITLE) + ranks;
}

/** To the minute, from an ISO date in UTC. */
export function startOf({ started_at }: StoredRecord): string {
  return started_at.replace(/^([\d-]{10})T(\d\d:\d\d)[\d:.]*Z$/, '$1 $2 UTC');
}

/** Its times do not stand for a whole job. */
export function isIncomplete(record: StoredRecord): boolean {
  if (record.kind === 'import') return false;
  return record.exit_code !== 0 || (record.kind === 'run' && isPartial(record));
}
