import { join } from 'shlex';
import { printable } from '../base/terminal.ts';
import type { BenchRecord, ImportRecord, RunRecord } from './schema.ts';

type Benchmarks = Pick<BenchRecord, 'kind' | 'collectives' | 'type' | 'op'>;
type Subject =
  Benchmarks | Pick<RunRecord, 'kind' | 'command'> | Pick<ImportRecord, 'kind' | 'source'>;

function benchmarksOf({ collectives = ['allreduce'], type, op }: Benchmarks): string {
  const names = collectives.join(', ');
  if (names === 'barrier') return names;
  return `${names} (${names.includes('reduce') ? `${type} ${op}` : type})`;
}

/** The command, the benchmarks or the imported file, in one line. */
export function subjectOf(record: Subject): string {
  if (record.kind === 'run') return printable(join(record.command));
  return printable(record.kind === 'bench' ? benchmarksOf(record) : record.source.path);
}
