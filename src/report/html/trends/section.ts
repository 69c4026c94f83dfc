import { dot, line, type Markish } from '@observablehq/plot';
import { median } from '../../../analysis/paired.ts';
import type { StoredRecord } from '../../../records/schema.ts';
import { isMatchBench } from '../../../records/subject.ts';
import { describeMpi } from '../../../toolchain/mpi-probe.ts';
import { briefCommit } from '../../commit.ts';
import { settingsOf } from '../../record.ts';
import { type Axis, thinned, timeAxis } from '../axes.ts';
import { colour, draw, figure, figures, type Key } from '../chart.ts';
import { startOf, titleOf } from '../entries.ts';
import { type Content, visibleText } from '../markup.ts';
import { showCounted, showSeconds, UNKNOWN } from '../numbers.ts';
import { type Column, folded, note, table } from '../tables.ts';
import { type Sample, type Trend, trendsIn } from './groups.ts';

const MOST_TRENDS = 8;
const MOST_TICKS = 5;

interface Reading {
  step: number;
  seconds: number;
  title: string;
}

function readingsOf({ steps, measures }: Trend, measure: number): Reading[][] {
  return steps.map(({ name, samples }, step) =>
    samples.flatMap(({ record, values }) => {
      const seconds = values[measure];
      const title = `${name}, ${measures[measure]}: ${showSeconds(seconds)} (${record.label ?? record.id})`;
      return seconds ? { step, seconds, title: visibleText(title) } : [];
    }),
  );
}

function marksOf(readings: Reading[][], paint: string): Markish {
  const medians = readings.flatMap((own, step) =>
    own.length > 0 ? { step, seconds: median(own.map(({ seconds }) => seconds)) } : [],
  );
  const channels = { x: 'step', y: 'seconds' };
  return [
    line(medians, { ...channels, stroke: paint, strokeWidth: 1.8 }),
    dot(readings.flat(), { ...channels, r: 3, fill: paint, fillOpacity: 0.7, title: 'title' }),
  ];
}

function conditionsOf(record: StoredRecord): string {
  if (record.kind === 'import') return 'Imported files, whose machine and MPI are not known.';
  const { mpi, machine, plain } = record;
  const where = `${describeMpi(mpi)} on ${machine.host}`;
  return `${[where, ...(plain ? ['--plain'] : []), ...settingsOf(record)].join(', ')}.`;
}

function numbersOf({ steps, measures }: Trend): Content {
  const columns: Column<Sample>[] = [
    { title: 'commit', kind: 'name', cell: ({ record }) => briefCommit(record.git) ?? UNKNOWN },
    ...measures.map((title, at) => ({
      title,
      cell: ({ values }: Sample) => showSeconds(values[at]),
    })),
    { title: 'started', kind: 'name', cell: ({ record }) => startOf(record) },
    { title: 'run', kind: 'name', cell: ({ record }) => record.label ?? record.id },
  ];
  const rows = steps.flatMap(({ samples }) => samples);
  return folded('The numbers', table(columns, rows));
}

function trendChart(trend: Trend): Content {
  const { latest, steps, rows, incomplete, ofOtherSizes } = trend;
  const series = trend.measures
    .map((name, at): Key & { readings: Reading[][] } => ({
      name,
      colour: colour(at),
      shape: 'line',
      readings: readingsOf(trend, at),
    }))
    .filter(({ readings }) => readings.flat().length > 0);
  const all = series.flatMap(({ readings }) => readings.flat().map(({ seconds }) => seconds));
  const x: Axis = {
    label: latest.git ? 'commit, in the order of first runs' : 'start, in UTC',
    domain: [-0.5, steps.length - 0.5],
    ticks: thinned([...steps.keys()].toReversed(), latest.git ? MOST_TICKS : MOST_TICKS - 1),
    format: (step) => visibleText(steps[step]?.name ?? ''),
  };
  const marks = series.map(({ readings, colour: paint }) => marksOf(readings, paint));
  return figure(
    titleOf(latest),
    series,
    draw(x, timeAxis(all), marks),
    note(
      conditionsOf(latest),
      rows !== undefined &&
        rows > 1 &&
        `A run's time is the geometric mean of its ${showCounted(rows, 'result')}.`,
      incomplete > 0 && `Left out: ${showCounted(incomplete, 'failed or partial run')}.`,
      ofOtherSizes > 0 &&
        `Left out: ${showCounted(ofOtherSizes, 'run')} of other ${latest.kind === 'bench' && isMatchBench(latest) ? 'depths' : 'sizes'}.`,
    ),
    numbersOf(trend),
  );
}

/** Null if no two runs can be compared. */
export function trends(history: readonly StoredRecord[]): Content {
  const all = trendsIn(history);
  if (all.length === 0) return null;
  return [
    note(
      `From ${showCounted(history.length, 'run')}.`,
      'A chart holds runs of one command, rank count, machine, MPI and settings. Lower is better.',
      'A dot is a run, a line joins the medians, and + marks uncommitted changes.',
      all.length > MOST_TRENDS && `These are the latest ${MOST_TRENDS} of ${all.length} trends.`,
    ),
    figures(all.slice(0, MOST_TRENDS).map(trendChart)),
  ];
}
