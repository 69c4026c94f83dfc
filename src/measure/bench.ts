import { totalmem } from 'node:os';
import { allreduceBusBandwidth } from '../analysis/bandwidth.ts';
import { median, medianRatio } from '../analysis/paired.ts';
import { Refusal } from '../base/errors.ts';
import { endProgress, showProgress, writeStderr } from '../base/terminal.ts';
import { formatBytes } from '../base/units.ts';
import type { Job, JobOptions } from '../launch/job.ts';
import { planLayout } from '../launch/layout.ts';
import { explainOutcome, type Outcome } from '../launch/outcome.ts';
import type { BenchRecord, BenchResult } from '../records/schema.ts';
import { storeRecord } from '../records/store.ts';
import { prepareBareJob } from './bare-job.ts';
import { type Measurement, parseMeasurement, wrongResult } from './bench-output.ts';
import type { BenchPlan } from './bench-plan.ts';
import { launchRecorded } from './recorded-launch.ts';

/** Input, output, and the host's scratch copy. */
const BUFFERS_PER_RANK = 3;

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
  return { exit_code: statuses[outcome.kind], failure: explainOutcome(outcome) ?? null };
}

function requireMemory(plan: BenchPlan, ranks: number): void {
  const largest = Math.max(...plan.sizes);
  const needed = largest * BUFFERS_PER_RANK * ranks;
  if (needed <= totalmem()) return;
  throw new Refusal(
    `--sizes: ${formatBytes(largest)} on ${ranks} ranks needs ${formatBytes(needed)} of memory, and this machine has ${formatBytes(totalmem())}`,
  );
}

export async function prepareBench(plan: BenchPlan, options: JobOptions): Promise<Job> {
  const layout = planLayout(options, 2);
  requireMemory(plan, layout.hosts.find(({ isLocal }) => isLocal)?.ranks ?? 0);
  const job = await prepareBareJob(options, layout);
  const command = [job.native.bench, plan.type, plan.op, ...plan.sizes.map(String)];
  return { ...job, prefersCores: true, command };
}

/** Runs and stores the benchmark. A size with a wrong result has no row. */
export async function runBench(plan: BenchPlan, job: Job): Promise<BenchRecord> {
  const measurements: Measurement[] = [];
  const onLine = (line: string): void => {
    const measurement = parseMeasurement(line);
    if (measurement) measurements.push(measurement);
    else writeStderr(`${line}\n`);
    const next = plan.sizes[measurements.length];
    if (next)
      showProgress(
        `measuring allreduce: ${formatBytes(next)} (${measurements.length + 1}/${plan.sizes.length})`,
      );
  };
  const { outcome, common } = await launchRecorded(job, onLine).finally(endProgress);

  const record: BenchRecord = {
    ...common,
    ...verdict(outcome, measurements, plan),
    kind: 'bench',
    type: plan.type,
    op: plan.op,
    results: measurements
      .filter((one) => !wrongResult(one))
      .map((one) => resultOf(one, job.layout.ranks)),
  };
  storeRecord(record);
  return record;
}
