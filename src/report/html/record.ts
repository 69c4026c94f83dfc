// What a record is: when, where and with what it was made.
import { listed } from '../../base/units.ts';
import type { ImportRecord, LaunchRecord, StoredRecord } from '../../records/schema.ts';
import { subjectOf } from '../../records/subject.ts';
import { describeMpi } from '../../toolchain/mpi-probe.ts';
import { briefCommit, describeCommit } from '../commit.ts';
import { describeTool, leftOut } from '../imported.ts';
import { whyPartial } from '../profile/profile.ts';
import { factsOf } from '../record.ts';
import { type Entry, isIncomplete, startOf, titleOf } from './entries.ts';
import { type Content, html } from './markup.ts';
import { UNKNOWN } from './numbers.ts';
import { profileSection } from './profile/section.ts';
import { alert, note, table } from './tables.ts';

function toolOf(record: StoredRecord): string {
  return record.kind === 'import' ? describeTool(record) : describeMpi(record.mpi);
}

function allFacts(record: StoredRecord): (readonly [string, string | null])[] {
  if (record.kind === 'import')
    return [
      ['file', record.source.path],
      ['label', record.label],
      ['made by', toolOf(record)],
      ['commit', describeCommit(record.git)],
    ];
  const subject = subjectOf(record);
  const hosts = (record.hosts ?? []).map(({ name }) => name);
  return [
    ['command', titleOf(record).startsWith(subject) ? null : subject],
    ['started', startOf(record)],
    ...factsOf(record),
    ['hosts', hosts.length > 1 ? listed(hosts) : null],
  ];
}

function launchAlerts(record: LaunchRecord): Content {
  const partial = record.kind === 'run' && whyPartial(record);
  return [
    record.exit_code !== 0 &&
      alert(
        'The job failed:',
        `${record.failure ?? 'the cause is not known'} (status ${record.exit_code}).`,
      ),
    partial && alert('The profile is partial:', `${partial}.`),
  ];
}

function importAlerts(record: ImportRecord): Content {
  return leftOut(record).map(({ heading, lines }) => alert(heading, `${lines} of the file.`));
}

export function recordDetails(record: StoredRecord): Content {
  const facts = allFacts(record).map(
    ([name, value]) => value && html`<dt>${name}</dt><dd>${value}</dd>`,
  );
  return [
    record.kind === 'import' ? importAlerts(record) : launchAlerts(record),
    html`<dl class="facts">${facts}</dl>\n`,
    record.kind === 'run'
      ? profileSection(record)
      : note(record.results.length === 0 && 'Nothing was measured.'),
  ];
}

export function anchorOf({ letter }: Entry): string {
  return `run-${letter}`;
}

function resultOf(record: StoredRecord): string {
  if (record.kind === 'import') return record.skipped?.length ? 'imported in part' : 'imported';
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
      { title: 'commit', kind: 'name', cell: ({ record }) => briefCommit(record.git) ?? UNKNOWN },
      { title: 'result', kind: 'name', cell: ({ record }) => resultOf(record) },
    ],
    entries,
  );
}
