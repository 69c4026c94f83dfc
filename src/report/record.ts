import type { ChalkInstance } from 'chalk';
import { join, quote } from 'shlex';
import { printable } from '../base/terminal.ts';
import { counted, formatSeconds } from '../base/units.ts';
import type { LaunchRecord, StoredRecord } from '../records/schema.ts';
import { changedSettings } from '../settings/resolve.ts';
import { describeMpi } from '../toolchain/mpi-probe.ts';
import { benchSubject, renderBench } from './bench.ts';
import { explainHan } from './han.ts';
import { renderImport } from './imported.ts';
import { type Fact, renderFact } from './lines.ts';
import { renderRun } from './run.ts';

export function factsOf(record: LaunchRecord): Fact[] {
  const { machine, mpi, git } = record;
  const kernels = record.simd ? `, ${record.simd} kernels` : '';
  const facts: [string, string | null][] = [
    ['run', record.label ? `${record.id} (${record.label})` : record.id],
    ['MPI', describeMpi(mpi)],
    ['machine', `${machine.host}: ${machine.cpu}, ${counted(machine.cores, 'core')}${kernels}`],
    ['commit', git && `${git.commit.slice(0, 12)}${git.dirty ? ', with uncommitted changes' : ''}`],
    [
      'settings',
      changedSettings(record.settings)
        .map(([key, value]) => `${key}=${/\s/.test(String(value)) ? quote(String(value)) : value}`)
        .join(' '),
    ],
    ['HAN', explainHan(record)],
    [
      'result',
      `exit ${record.exit_code} after ${formatSeconds(record.wall_seconds)}${record.failure ? `: ${record.failure}` : ''}`,
    ],
  ];
  return facts.filter((fact): fact is Fact => Boolean(fact[1]));
}

export function renderRecord(record: StoredRecord, paint: ChalkInstance): string {
  if (record.kind === 'import') return renderImport(record, paint);
  const subject = record.kind === 'run' ? join(record.command) : benchSubject(record);
  const lines = [
    paint.bold(printable(`${subject} on ${counted(record.ranks, 'rank')}`)),
    ...factsOf(record).flatMap((fact) => renderFact(fact, paint)),
    '',
    ...(record.kind === 'run' ? renderRun(record, paint) : renderBench(record, paint)),
  ];
  return `${lines.join('\n')}\n`;
}
