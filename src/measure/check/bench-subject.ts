// A built-in benchmark as a check's subject.
import { median, medianRatio } from '../../analysis/paired.ts';
import { formatBytes } from '../../base/units.ts';
import type { Job } from '../../launch/job.ts';
import {
  type BenchLine,
  explainShortage,
  isShortage,
  type Measurement,
  parseBenchLine,
  wrongResult,
} from '../bench-output.ts';
import { type BenchPlan, benchArguments } from '../bench-plan.ts';
import { JobFailed } from './failure.ts';
import { launchSilently, requireSuccess } from './silent-launch.ts';
import type { Figure, Reading, Subject } from './subject.ts';

const QUANTITIES = [
  { quantity: 'call', suffix: '', unit: 'us', of: ({ oursUs }: Measurement) => median(oursUs) },
  {
    quantity: 'ratio',
    suffix: ', ratio',
    unit: 'x',
    of: ({ oursUs, hostUs }: Measurement) => medianRatio(oursUs, hostUs).value,
  },
  {
    quantity: 'host',
    suffix: ', host',
    unit: 'us',
    of: ({ hostUs }: Measurement) => median(hostUs),
  },
] as const;

function rowName(job: string, collective: string, bytes: number): string {
  return `${job}: ${collective}${bytes > 0 ? ` ${exactBytes(bytes)}` : ''}`;
}

/** Two sizes must never share a name, which rounding would let them. */
function exactBytes(bytes: number): string {
  const text = formatBytes(bytes);
  const whole = /^(\d+) /.exec(text)?.[1];
  return whole && Number.isInteger(Math.log2(bytes / Number(whole))) ? text : `${bytes} B`;
}

export function benchFigures(job: string, { series }: BenchPlan): Figure[] {
  return series.flatMap(({ name, sizes }) =>
    sizes.flatMap((bytes) =>
      QUANTITIES.map(({ quantity, suffix, unit }): Figure => {
        return { name: rowName(job, name, bytes) + suffix, quantity, unit, better: 'lower' };
      }),
    ),
  );
}

function narrowed(job: string, plan: BenchPlan, wanted: ReadonlySet<string>): BenchPlan {
  const series = plan.series.map(({ name, sizes }) => ({
    name,
    sizes: sizes.filter((bytes) => wanted.has(rowName(job, name, bytes))),
  }));
  return { ...plan, series: series.filter(({ sizes }) => sizes.length > 0) };
}

function requireAll(lines: readonly BenchLine[], plan: BenchPlan, output: string): void {
  const shortage = lines.find(isShortage);
  if (shortage)
    throw new JobFailed('refusal', `${explainShortage(shortage)}; give the job smaller sizes`);
  const expected = plan.series.flatMap(({ sizes }) => sizes).length;
  if (lines.length < expected)
    throw new JobFailed(
      'no_metric',
      `the benchmark reported ${lines.length} of ${expected} sizes`,
      output,
    );
}

async function launchBench(name: string, plan: BenchPlan, job: Job): Promise<Reading> {
  const lines: BenchLine[] = [];
  const command = [job.native.bench, ...benchArguments(plan)];
  const ended = await launchSilently({ ...job, command }, (text) => {
    const line = parseBenchLine(text);
    if (line) lines.push(line);
    return line !== undefined;
  });
  const measurements = lines.flatMap((line) => (isShortage(line) ? [] : line));
  const wrong = measurements.map(wrongResult).find(Boolean);
  if (wrong) throw new JobFailed('wrong_result', wrong);
  requireSuccess(ended);
  requireAll(lines, plan, ended.output);
  const values = measurements.flatMap((one) =>
    QUANTITIES.map(({ suffix, of }): [string, number] => [
      rowName(name, one.name, one.bytes) + suffix,
      of(one),
    ]),
  );
  return { values: new Map(values.filter(([, value]) => value > 0)), starved: ended.starved };
}

export function benchSubject(name: string, plan: BenchPlan, job: Job): Subject {
  return {
    figures: benchFigures(name, plan),
    launch: (wanted) => launchBench(name, wanted ? narrowed(name, plan, wanted) : plan, job),
  };
}
