// What a record is: when, where and with what it was made.
import { listed } from '../../base/units.ts';
import type { LaunchRecord, StoredRecord } from '../../records/schema.ts';
import { subjectOf } from '../../records/subject.ts';
import { factsOf } from '../record.ts';
import { commitOf, type Entry, isIncomplete, startOf, titleOf } from './entries.ts';
import { type Content, html } from './markup.ts';
import { UNKNOWN } from './numbers.ts';
import { profile } from './profile/section.ts';
import { note, table } from './tables.ts';

function toolOf(record: StoredRecord): string {
  const words =
    record.kind === 'import'
      ? [record.source.tool, record.source.version]
      : [record.mpi.name, record.mpi.version];
  return words.filter(Boolean).join(' ');
}

function allFacts(record: StoredRecord): (readonly [string, string | undefined])[] {
  if (record.kind === 'import')
    return [
      ['file', record.source.path],
      ['label', record.label ?? undefined],
      ['made by', toolOf(record)],
      ['commit', commitOf(record)],
    ];
  const subject = subjectOf(record);
  const hosts = (record.hosts ?? []).map(({ name }) => name);
  return [
    ['command', titleOf(record).startsWith(subject) ? undefined : subject],
    ['started', startOf(record)],
    ...factsOf(record),
    ['hosts', hosts.length > 1 ? listed(hosts) : undefined],
  ];
}

function warning(record: LaunchRecord): Content {
  if (!isIncomplete(record)) return null;
  const cause =
    record.exit_code === 0
      ? 'Not every rank was counted to its end.'
      : `The job ended with status ${record.exit_code}${record.failure ? `: ${record.failure}` : '.'}`;
  const isPartial = record.kind === 'bench' || record.partial !== false;
  return html`<p class="alert"><b>${isPartial ? 'Partial results.' : 'Failed.'}</b> ${cause}</p>`;
}

export function recordDetails(record: StoredRecord): Content {
  const facts = allFacts(record).map(
    ([name, value]) => value && html`<dt>${name}</dt><dd>${value}</dd>`,
  );
  return [
    record.kind !== 'import' && warning(record),
    html`<dl class="facts">${facts}</dl>\n`,
    record.kind === 'run'
      ? profile(record)
      : note(record.results.length === 0 && 'Nothing was measured.'),
  ];
}

export function anchorOf({ letter }: Entry): string {
  return `run-${letter}`;
}

function resultOf(record: StoredRecord): string {
  if (record.kind === 'import') return 'imported';
  if (record.exit_code !== 0) return `failed, status ${record.exit_code}`;
  return isIncomplete(record) ? 'partial' : 'finished';
}

export function overview(entries: readonly Entry[]): Content {
  return table<Entry>(
    [
      {
        title: 'run',
        kind: 'prose',
        cell: (entry) => html`<a href="#${anchorOf(entry)}">${entry.name}</a>`,
      },
      { title: 'of', kind: 'prose', cell: ({ record }) => titleOf(record) },
      { title: 'MPI or tool', kind: 'prose', cell: ({ record }) => toolOf(record) },
      {
        title: 'machine',
        kind: 'prose',
        cell: ({ record }) => (record.kind === 'import' ? UNKNOWN : record.machine.host),
      },
      { title: 'commit', kind: 'name', cell: ({ record }) => commitOf(record) ?? UNKNOWN },
      { title: 'result', kind: 'name', cell: ({ record }) => resultOf(record) },
    ],
    entries,
  );
}
