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
import { renderRun } from './run.ts';

function facts(record: LaunchRecord): [string, string | null][] {
  const { machine, mpi, git } = record;
  const kernels = record.simd ? `, ${record.simd} kernels` : '';
  return [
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
}

export function renderRecord(record: StoredRecord, paint: ChalkInstance): string {
  if (record.kind === 'import') return renderImport(record, paint);
  const subject = record.kind === 'run' ? join(record.command) : benchSubject(record);
  const lines = [
    paint.bold(printable(`${subject} on ${counted(record.ranks, 'rank')}`)),
    ...facts(record).flatMap(([name, value]) =>
      value ? `${paint.dim(name.padEnd(9))}${printable(value)}` : [],
    ),
    '',
    ...(record.kind === 'run' ? renderRun(record, paint) : renderBench(record, paint)),
  ];
  return `${lines.join('\n')}\n`;
}
