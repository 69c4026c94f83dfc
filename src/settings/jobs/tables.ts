// The [[job]] tables of a document, with the lines of their keys.
import type { TomlTable } from 'smol-toml';
import { groupedBy } from '../../base/grouped.ts';
import type { Finding } from '../findings.ts';
import type { Layout } from '../toml/layout.ts';
import { isTable } from '../toml/read.ts';

export interface JobTable {
  values: TomlTable;
  line: number;
  /** `key` is the job's own, and `spelt` has the rest of a dotted key too. */
  placeOf: (key: string) => { line: number; spelt: string };
}

const HOW_TO_START = 'start each job with [[job]], in double brackets and lower case';

/** From the layout alone, because a second [job] is not TOML. */
export function misspeltHeaders({ tables }: Layout): Finding[] {
  return tables
    .filter(({ kind, path: [first = '', ...rest] }) => {
      if (kind === 'inline' || !/^jobs?$/i.test(first)) return false;
      return first !== 'job' || (kind === 'header' && rest.length === 0);
    })
    .map(({ line }) => ({ severity: 'error', line, message: HOW_TO_START }));
}

/** Or the finding that `job` is no list of tables. */
export function jobTables({ job = [] }: TomlTable, layout: Layout): JobTable[] | Finding {
  const parts = [...layout.tables, ...layout.pairs]
    .filter(({ path }) => path[0] === 'job')
    .toSorted((a, b) => a.start - b.start);
  const firstLine = parts[0]?.line ?? 1;
  if (!Array.isArray(job) || !job.every(isTable))
    return { severity: 'error', line: firstLine, message: HOW_TO_START };
  let index = -1;
  const partsOfJobs = groupedBy(parts, ({ path }) => (path.length === 1 ? ++index : index));
  return job.map((values, position) => {
    // The jobs of `job = [{...}, {...}]` share one line.
    const own = partsOfJobs.get(position) ?? [];
    const line = own[0]?.line ?? firstLine;
    const byKey = groupedBy(own, ({ path }) => path[1]);
    const placeOf: JobTable['placeOf'] = (key) => {
      const part = byKey.get(key)?.[0];
      return { line: part?.line ?? line, spelt: part?.path.slice(1).join('.') ?? key };
    };
    return { values, line, placeOf };
  });
}
