// The run record. Fields may be added; any other change needs a new format number and a migration.
// Only readers import this file for more than its types, because zod is slow to load.
import * as z from 'zod/mini';

const tally = { count: z.number(), bytes: z.number(), seconds: z.number() };

const functionCalls = z.looseObject({
  name: z.string(),
  accelerated: z.number(),
  ...tally,
  paths: z.array(z.looseObject({ name: z.string(), accelerated: z.boolean(), ...tally })),
});

const benchResult = z.looseObject({
  name: z.string(),
  bytes: z.number(),
  time_us: z.number(),
  host_us: z.number(),
  speedup: z.number(),
  speedup_low: z.number(),
  speedup_high: z.number(),
  busbw_gbps: z.number(),
  algorithm: z.string(),
  fallback: z.nullable(z.string()),
  samples_us: z.array(z.number()),
  host_samples_us: z.array(z.number()),
});

const hanUse = z.looseObject({
  priority: z.nullable(z.number()),
  rival_priority: z.nullable(z.number()),
  ran: z.boolean(),
  reason: z.nullable(z.string()),
});

const common = {
  format: z.literal(1),
  id: z.string(),
  label: z.nullable(z.string()),
  hpcrun: z.string(),
  started_at: z.string(),
  wall_seconds: z.number(),
  directory: z.string(),
  ranks: z.number(),
  hosts: z.optional(z.array(z.looseObject({ name: z.string(), ranks: z.number() }))),
  launcher: z.optional(z.string()),
  plain: z.boolean(),
  exit_code: z.number(),
  failure: z.nullable(z.string()),
  simd: z.nullable(z.string()),
  settings: z.record(z.string(), z.union([z.string(), z.number()])),
  rules: z.optional(z.looseObject({ path: z.string(), lines: z.array(z.string()) })),
  han: z.optional(hanUse),
  machine: z.looseObject({
    host: z.string(),
    cpu: z.string(),
    cores: z.number(),
    memory_bytes: z.number(),
    arch: z.string(),
    kernel: z.string(),
  }),
  mpi: z.looseObject({
    family: z.string(),
    name: z.string(),
    version: z.string(),
    library: z.string(),
  }),
  git: z.nullable(z.looseObject({ commit: z.string(), dirty: z.nullable(z.boolean()) })),
};

const commonRecord = z.object(common);

const runRecord = z.looseObject({
  ...common,
  kind: z.literal('run'),
  command: z.array(z.string()),
  counted_ranks: z.number(),
  mpi_seconds: z.nullable(z.number()),
  calls: z.array(functionCalls),
});

const benchRecord = z.looseObject({
  ...common,
  kind: z.literal('bench'),
  collectives: z.optional(z.array(z.string())),
  type: z.string(),
  op: z.string(),
  results: z.array(benchResult),
});

export const storedRecord = z.discriminatedUnion('kind', [runRecord, benchRecord]);

export type FunctionCalls = z.infer<typeof functionCalls>;
export type BenchResult = z.infer<typeof benchResult>;
export type HanUse = z.infer<typeof hanUse>;
export type CommonRecord = z.infer<typeof commonRecord>;
export type RunRecord = z.infer<typeof runRecord>;
export type BenchRecord = z.infer<typeof benchRecord>;
export type StoredRecord = RunRecord | BenchRecord;
