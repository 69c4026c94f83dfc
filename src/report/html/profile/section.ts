import { rankList } from '../../../base/rank-list.ts';
import type { MissingRanks, Position, RunRecord } from '../../../records/schema.ts';
import { adviceFor } from '../../profile/advice.ts';
import { figures } from '../chart.ts';
import { type Content, html } from '../markup.ts';
import { showCount, showSeconds, showShare, sum, UNKNOWN } from '../numbers.ts';
import { type Column, note, table } from '../tables.ts';
import { binsOf } from './bins.ts';
import { functionTable, pathTable } from './functions.ts';
import { rankTimeChart } from './rank-time.ts';
import { sizesChart } from './sizes.ts';
import { trafficChart } from './traffic.ts';

const MOST_GROUPS = 50;

function titled(title: string, content: Content): Content {
  return content && html`<h3>${title}</h3>\n${content}`;
}

function tiles({ wall_seconds, per_rank, calls, awaited }: RunRecord): Content {
  const served = calls.filter(({ paths }) => paths.length > 0);
  const all: [string, string | false | null | undefined][] = [
    ['wall time, with the launch', showSeconds(wall_seconds)],
    [
      "of the ranks' time in MPI",
      per_rank && showShare(Math.min(1, sum(per_rank.call_seconds) / sum(per_rank.wall_seconds))),
    ],
    ['calls counted', showCount(sum(calls.map(({ count }) => count)))],
    [
      'of servable calls accelerated',
      served.length > 0 &&
        showShare(sum(served.map((one) => one.accelerated)) / sum(served.map((one) => one.count))),
    ],
    [`others wait ${showSeconds(awaited?.seconds)} for`, awaited && `rank ${awaited.rank}`],
  ];
  return html`<dl class="tiles">${all.map(([name, value]) => value && html`<div><dt>${name}</dt><dd>${value}</dd></div>`)}</dl>`;
}

const RANKS: Column<{ ranks: number[] }> = {
  title: 'ranks',
  kind: 'prose',
  cell: ({ ranks }) => rankList(ranks),
};

function positionTable({ positions = [] }: RunRecord): Content {
  const columns: Column<Position>[] = [
    RANKS,
    { title: 'where', kind: 'prose', cell: ({ place }) => place },
    { title: 'for at least', cell: ({ seconds }) => showSeconds(seconds) },
  ];
  return positions.length > 0 && table(columns, positions, MOST_GROUPS);
}

function missingTable({ missing = [] }: RunRecord): Content {
  const columns: Column<MissingRanks>[] = [
    RANKS,
    { title: 'host', kind: 'prose', cell: ({ host }) => host ?? UNKNOWN },
    { title: 'why', kind: 'prose', cell: ({ reason }) => reason },
  ];
  return (
    missing.length > 0 && [
      table(columns, missing, MOST_GROUPS),
      note('They are in no sum and no mean on this page.'),
    ]
  );
}

function adviceList(record: RunRecord): Content {
  const items = adviceFor(record).map((advice) => html`<li>${advice}</li>`);
  return items.length > 0 && html`<ol class="advice">${items}</ol>`;
}

function charts(record: RunRecord): Content {
  const { per_rank, traffic, calls } = record;
  if (!per_rank) return null;
  const bins = binsOf(record.ranks, per_rank);
  return figures(
    rankTimeChart(record, per_rank, bins),
    traffic && trafficChart(traffic, bins),
    sizesChart(calls),
  );
}

export function profile(record: RunRecord): Content {
  if (record.plain) return note("Nothing was counted: the job ran without hpcrun's library.");
  const isCounted = record.counted_ranks > 0;
  return [
    isCounted ? tiles(record) : note("Nothing was counted: no rank's counters arrived."),
    titled('Where the ranks were when the job was cut short', positionTable(record)),
    titled('Ranks without counters', missingTable(record)),
    titled('Worth trying', adviceList(record)),
    isCounted && [
      titled('Functions', functionTable(record)),
      charts(record),
      titled('Algorithms and fallbacks', pathTable(record)),
    ],
  ];
}
