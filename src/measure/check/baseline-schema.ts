// What a baseline holds. Fields may be added; any other change needs a new format and a fixture.
import { en } from 'zod/locales';
import * as z from 'zod/mini';
import { shortened } from '../../base/units.ts';

export const BASELINE_FORMAT = 1;

/** All its lists have one entry for each launch. */
export interface SavedJob {
  name: string;
  /** What must be the same for a comparison to mean anything. */
  conditions: Record<string, string>;
  /** The machine's state. */
  gauges: Record<string, number[]>;
  rows: { name: string; unit: string; samples: number[] }[];
}

export interface Baseline {
  format: typeof BASELINE_FORMAT;
  kind: 'baseline';
  /** The version that saved it. */
  hpcrun: string;
  saved_at: string;
  commit: string | null;
  jobs: SavedJob[];
}

function schema(): z.ZodMiniType<Baseline> {
  const samples = z.array(z.number().check(z.positive())).check(z.minLength(1));
  const job = z.object({
    name: z.string(),
    conditions: z.record(z.string(), z.string()),
    gauges: z.record(z.string(), z.array(z.number().check(z.nonnegative()))),
    rows: z.array(z.object({ name: z.string(), unit: z.string(), samples })),
  });
  return z.object({
    format: z.literal(BASELINE_FORMAT),
    kind: z.literal('baseline'),
    hpcrun: z.string(),
    saved_at: z.string(),
    commit: z.nullable(z.string()),
    jobs: z.array(job),
  });
}

function repeatedName(items: readonly { name: string }[]): string | undefined {
  const seen = new Set<string>();
  return items.find(({ name }) => seen.size === seen.add(name).size)?.name;
}

/** What a merge of two baselines may leave. */
function inconsistency({ jobs }: Baseline): string | undefined {
  const repeated = repeatedName(jobs);
  if (repeated !== undefined) return `it has the job '${shortened(repeated)}' twice`;
  for (const { name, gauges, rows } of jobs) {
    const job = `the job '${shortened(name)}'`;
    const row = repeatedName(rows);
    if (row !== undefined) return `${job} has the row '${shortened(row)}' twice`;
    const lists = [...Object.values(gauges), ...rows.map(({ samples }) => samples)];
    if (new Set(lists.map(({ length }) => length)).size > 1)
      return `the lists of ${job} differ in length, though each has one entry a launch`;
  }
  return undefined;
}

/** Or what is wrong with it. */
export function asBaseline(json: unknown): Baseline | string {
  const parsed = schema().safeParse(json, { error: en().localeError });
  if (parsed.success) return inconsistency(parsed.data) ?? parsed.data;
  const [issue] = parsed.error.issues;
  return `${shortened(issue?.path.join('.') ?? '')}: ${issue?.message}`;
}
