import { totalmem } from 'node:os';
import { allreduceBusBandwidth } from '../analysis/bandwidth.ts';
import { median, medianRatio } from '../analysis/paired.ts';
import { usableCpu } from '../base/cpu.ts';
import { Refusal } from '../base/errors.ts';
import { attempt } from '../base/files.ts';
import { endProgress, showProgress, writeStderr } from '../base/terminal.ts';
import { formatBytes } from '../base/units.ts';
import { canBindToCores, type JobOptions } from '../launch/job.ts';
import type { Outcome } from '../launch/outcome.ts';
import type { BenchRecord, BenchResult } from '../records/schema.ts';
import { storeRecord } from '../records/store.ts';
import { chooseMpi } from '../toolchain/mpi-choice.ts';
import { ensureNative } from '../toolchain/native.ts';
import type { BenchPlan } from './bench-plan.ts';
import { launchRecorded } from './recorded-launch.ts';

const LINE_PREFIX = 'hpcr-bench: {';
/** Input, output, and the host's scratch copy. */
const BUFFERS_PER_RANK = 3;

/** A line of native/bench/bench.c. */
interface Measurement {
  bytes: number;
  path: string;
  accelerated: boolean;
  hostUs: number[];
  oursUs: number[];
  hostWrongAt: number;
  oursWrongAt: number;
}

function parseLine(line: string): Measurement | undefined {
  const start = line.indexOf(LINE_PREFIX);
  return start < 0
    ? undefined
    : attempt((): Measurement => JSON.parse(line.slice(start + LINE_PREFIX.length - 1)));
}

function resultOf(
  { bytes, path, accelerated, hostUs, oursUs }: Measurement,
  ranks: number,
): BenchResult {
  const speedup = medianRatio(hostUs, oursUs);
  return {
    name: 'allreduce',
    bytes,
    time_us: median(oursUs),
    host_us: median(hostUs),
    speedup: speedup.value,
    speedup_low: speedup.low,
    speedup_high: speedup.high,
    busbw_gbps: allreduceBusBandwidth(bytes, median(oursUs), ranks),
    algorithm: accelerated ? path : 'host',
    fallback: accelerated ? null : path,
    samples_us: oursUs,
    host_samples_us: hostUs,
  };
}

function wrongResult({
  bytes,
  path,
  accelerated,
  hostWrongAt,
  oursWrongAt,
}: Measurement): string | undefined {
  if (oursWrongAt < 0 && hostWrongAt < 0) return undefined;
  const culprit =
    oursWrongAt >= 0 && accelerated ? `hpcrun's allreduce (${path})` : "the MPI's allreduce";
  return `wrong result from ${culprit} at ${formatBytes(bytes)}, element ${oursWrongAt >= 0 ? oursWrongAt : hostWrongAt}`;
}

function verdict(
  outcome: Outcome,
  measurements: readonly Measurement[],
  plan: BenchPlan,
): Pick<BenchRecord, 'exit_code' | 'failure'> {
  const wrong = measurements.map(wrongResult).find(Boolean);
  if (wrong) return { exit_code: 1, failure: wrong };
  if (outcome.kind === 'success' && measurements.length < plan.sizes.length) {
    return {
      exit_code: 2,
      failure: `the benchmark reported ${measurements.length} of ${plan.sizes.length} sizes`,
    };
  }
  const statuses = { success: 0, failure: 1, refusal: 2, timeout: 2, interruption: outcome.status };
  return { exit_code: statuses[outcome.kind], failure: outcome.message ?? null };
}

function requireMemory(plan: BenchPlan, ranks: number): void {
  const largest = Math.max(...plan.sizes);
  const needed = largest * BUFFERS_PER_RANK * ranks;
  if (needed <= totalmem()) return;
  throw new Refusal(
    `--sizes: ${formatBytes(largest)} on ${ranks} ranks needs ${formatBytes(needed)} of memory, and this machine has ${formatBytes(totalmem())}`,
  );
}

/** Runs and stores the benchmark. A size with a wrong result has no row. */
export async function runBench(plan: BenchPlan, options: JobOptions): Promise<BenchRecord> {
  const cpu = usableCpu();
  const ranks = options.ranks ?? Math.max(2, cpu.cores);
  requireMemory(plan, ranks);
  const engine = await chooseMpi(options.mpi);
  const native = await ensureNative(engine);
  const measurements: Measurement[] = [];
  const onLine = (line: string): void => {
    const measurement = parseLine(line);
    if (measurement) measurements.push(measurement);
    else writeStderr(`${line}\n`);
    const next = plan.sizes[measurements.length];
    if (next)
      showProgress(
        `measuring allreduce: ${formatBytes(next)} (${measurements.length + 1}/${plan.sizes.length})`,
      );
  };
  const command = [native.bench, plan.type, plan.op, ...plan.sizes.map(String)];
  const { outcome, common } = await launchRecorded(
    {
      ...options,
      ranks,
      bind: options.bind ?? (canBindToCores({ ranks, cpu }) ? 'core' : undefined),
      command,
      engine,
      native,
      cpu,
    },
    onLine,
  ).finally(endProgress);

  const record: BenchRecord = {
    ...common,
    ...verdict(outcome, measurements, plan),
    kind: 'bench',
    type: plan.type,
    op: plan.op,
    results: measurements.filter((one) => !wrongResult(one)).map((one) => resultOf(one, ranks)),
  };
  storeRecord(record);
  return record;
}
