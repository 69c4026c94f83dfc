// One launch of a program, and its one value.
import { greatest } from '../../analysis/sums.ts';
import { notice } from '../../base/terminal.ts';
import { shortened } from '../../base/units.ts';
import type { Job } from '../../launch/job.ts';
import { compileMetric } from '../../settings/jobs/metric.ts';
import type { ProgramSpec } from '../../settings/jobs/spec.ts';
import { JobFailed } from './failure.ts';
import { MetricSearch, metricValue } from './metric-search.ts';
import { launchSilently, requireSuccess, type Silenced } from './silent-launch.ts';
import type { Figure, Subject } from './subject.ts';

/** The slowest rank's. */
function mpiSeconds({ plain }: Job, { report, seconds, output }: Silenced, name: string): number {
  if (plain) {
    notice(`${name} runs without hpcrun's library, so its time includes the launcher's`);
    return seconds;
  }
  const ns = greatest(report.ranks.map(({ profile }) => profile?.wallNs ?? 0));
  if (ns > 0) return ns / 1e9;
  throw new JobFailed(
    'no_metric',
    'no rank called MPI_Init, so there is no time to take; have the program print one, and give the job a metric',
    output,
  );
}

async function measureProgram(
  job: Job,
  { name, metric }: ProgramSpec,
): Promise<{ value: number; starved: number }> {
  const pattern = metric === undefined ? undefined : compileMetric(metric);
  const searches = pattern && {
    stdout: new MetricSearch(pattern),
    stderr: new MetricSearch(pattern),
  };
  const ended = await launchSilently(job, (line, stream) => {
    searches?.[stream].add(line);
    return false;
  });
  requireSuccess(ended);
  const { starved } = ended;
  if (!searches) return { value: mpiSeconds(job, ended, name), starved };
  const found = searches.stdout.finish() ?? searches.stderr.finish();
  if (found !== undefined) return { value: metricValue(found, ended.output), starved };
  throw new JobFailed(
    'no_metric',
    `the metric '${shortened(metric ?? '')}' matches nothing that the job printed; mend the pattern, or have the program print its value`,
    ended.output,
  );
}

export async function sampleProgram(job: Job, spec: ProgramSpec): Promise<number> {
  return (await measureProgram(job, spec)).value;
}

export function programFigure({ name, metric, unit, better }: ProgramSpec): Figure {
  return metric === undefined
    ? { name, quantity: 'time', unit: 's', better }
    : { name, quantity: 'metric', unit: unit ?? '', better };
}

export function programSubject(job: Job, spec: ProgramSpec): Subject {
  return {
    figures: [programFigure(spec)],
    async launch() {
      const { value, starved } = await measureProgram(job, spec);
      return { values: new Map([[spec.name, value]]), starved };
    },
  };
}
