// A benchmark's ratio also moves when only the host MPI does, which is neither gain nor loss.
import type { CheckRow } from './result.ts';
import { inconclusive } from './rows.ts';

function corrected(row: CheckRow, host: CheckRow | undefined): CheckRow {
  if (row.quantity !== 'ratio' || !host || row.change === null) return row;
  const own = (1 + row.change) * (1 + (host.change ?? Number.NaN));
  const limit = 1 + row.bound;
  if (row.verdict === 'improvement' && !(own * limit < 1)) return { ...row, verdict: 'pass' };
  const isHostsGain = host.verdict === 'improvement' && own <= limit;
  if (row.verdict !== 'regression' || !isHostsGain) return row;
  return inconclusive(
    row,
    "the host MPI's call has become faster, and the program's is no slower; renew the baseline with --save",
  );
}

/** Each ratio's row is followed by its host's. */
export function withoutHostsDoing(rows: readonly CheckRow[]): CheckRow[] {
  return rows.map((row, at) => corrected(row, rows[at + 1]));
}
