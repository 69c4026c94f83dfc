// Each rank's time.
import { exactText, shareText, timeText } from '../figures.ts';
import { type Profile, shareOf } from '../profile.ts';
import { barField, type Field, sheetOf, tableOf, type Topic } from '../section.ts';

const MOST_LISTED = 64;
const AT_EACH_END = 16;

/** The times are null for a rank whose counters are missing. */
interface Row {
  rank: number;
  host: string | null;
  wall: number | null;
  inMpi: number | null;
  outsideMpi: number | null;
}

const share = (row: Row): number | null => shareOf(row.inMpi, row.wall);

const FIELDS: Field<Row>[] = [
  { title: 'rank', key: 'rank', value: (row) => row.rank, figure: exactText },
  { title: 'host', key: 'host', value: (row) => row.host },
  { title: 'wall', key: 'wall_seconds', value: (row) => row.wall, figure: timeText },
  {
    title: 'outside MPI',
    key: 'outside_mpi_seconds',
    value: (row) => row.outsideMpi,
    figure: timeText,
  },
  { title: 'in MPI', key: 'in_mpi_seconds', value: (row) => row.inMpi, figure: timeText },
  { title: 'share', key: 'share_of_wall', value: share, figure: shareText },
  barField(share),
];

const byRank = (a: Row, b: Row): number => a.rank - b.rank;

function rowsOf({ ranks, record }: Profile, only: number | undefined): Row[] {
  if (only !== undefined) return ranks.filter(({ rank }) => rank === only);
  const counted = new Set(ranks.map(({ rank }) => rank));
  const missing = (record.missing ?? []).flatMap(({ ranks: lost, host }) =>
    lost
      .filter((rank) => !counted.has(rank))
      .map((rank) => ({ rank, host, wall: null, inMpi: null, outsideMpi: null })),
  );
  return [...ranks, ...missing].toSorted(byRank);
}

function bothEnds({ ranks }: Profile): Row[] {
  const sorted = ranks.toSorted((a, b) => a.inMpi - b.inMpi);
  return sorted.filter((_, at) => at < AT_EACH_END || at >= sorted.length - AT_EACH_END);
}

export const ranksTopic: Topic = {
  isIn: ({ ranks }) => ranks.length > 0,
  section(profile, rank) {
    const rows = rowsOf(profile, rank);
    if (rows.length <= MOST_LISTED)
      return { title: 'Ranks', table: tableOf(FIELDS, rows), notes: [] };
    return {
      title: 'Ranks with the least and the most time in MPI',
      table: tableOf(FIELDS, bothEnds(profile)),
      notes: [`--show ranks --csv lists all ${rows.length}.`],
    };
  },
  sheet: (profile, rank) => sheetOf(FIELDS, rowsOf(profile, rank)),
};
