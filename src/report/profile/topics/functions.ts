// Calls, bytes and time of each function.
import { isStartOrEnd } from '../../../records/functions.ts';
import { bytesText, exactText, type Figure, shareText, timeText } from '../figures.ts';
import { type FunctionRow, jointRow, rowOf, rowsOfRank } from '../function-rows.ts';
import { roomNotes } from '../posted.ts';
import { costliestFirst, type Profile } from '../profile.ts';
import { type Field, sheetOf, tableOf, type Topic } from '../section.ts';

export function tallyFields(counts: Figure): Field<FunctionRow>[] {
  return [
    { title: 'function', key: 'function', value: (row) => row.name },
    { title: 'calls', key: 'calls', value: (row) => row.count, figure: counts },
    {
      title: 'accelerated',
      key: 'accelerated_calls',
      value: (row) => row.accelerated,
      figure: counts,
    },
    { title: 'bytes', key: 'bytes', value: (row) => row.bytes, figure: bytesText },
    { title: 'time', key: 'seconds', value: (row) => row.seconds, figure: timeText },
    { title: 'share', key: 'share_of_wall', value: (row) => row.share, figure: shareText },
  ];
}

function extremeFields(end: 'least' | 'greatest'): Field<FunctionRow>[] {
  return [
    {
      title: end,
      key: `${end}_seconds`,
      value: (row) => row.spread?.[end].seconds ?? null,
      figure: timeText,
    },
    {
      title: 'rank',
      key: `${end}_rank`,
      value: (row) => row.spread?.[end].rank ?? null,
      figure: exactText,
    },
  ];
}

const SPREAD_FIELDS: Field<FunctionRow>[] = [
  ...extremeFields('least'),
  {
    title: 'mean',
    key: 'mean_seconds',
    value: (row) => row.spread?.mean_seconds ?? null,
    figure: timeText,
  },
  ...extremeFields('greatest'),
];

/** None where there is nothing to compare. */
export function spreadFields({ ranks }: Profile): Field<FunctionRow>[] {
  return ranks.length > 1 ? SPREAD_FIELDS : [];
}

function fieldsOfRank(): Field<FunctionRow>[] {
  return [
    ...tallyFields(exactText).filter(({ title }) => title !== 'accelerated'),
    ...SPREAD_FIELDS,
  ];
}

function allRows(profile: Profile): FunctionRow[] {
  return costliestFirst(profile.record.calls).map((calls) => rowOf(profile, calls));
}

function startAndEndLast(rows: readonly FunctionRow[], total: FunctionRow[] = []): FunctionRow[] {
  const outside = rows.filter(({ name }) => isStartOrEnd(name));
  return [...rows.filter(({ name }) => !isStartOrEnd(name)), ...total, ...outside];
}

const SPREAD_NOTE = "Least, mean and greatest are of one rank's time, over all counted ranks.";
const SHARE_NOTE = 'The share is of the wall time, which runs from MPI_Init to MPI_Finalize.';

export const functionsTopic: Topic = {
  isIn: () => true,
  section(profile, rank) {
    if (rank !== undefined) {
      const table = tableOf(fieldsOfRank(), startAndEndLast(rowsOfRank(profile, rank)));
      return {
        title: `Functions of rank ${rank}`,
        table,
        notes: [SHARE_NOTE, SPREAD_NOTE, ...roomNotes(profile)],
      };
    }
    const spread = spreadFields(profile);
    const total =
      profile.functions.length > 1 ? [jointRow(profile, 'total', profile.functions)] : [];
    return {
      title: 'Functions, summed over ranks',
      table: tableOf(
        [...tallyFields(exactText), ...spread],
        startAndEndLast(allRows(profile), total),
      ),
      notes: [SHARE_NOTE, ...(spread.length > 0 ? [SPREAD_NOTE] : []), ...roomNotes(profile)],
    };
  },
  sheet: (profile, rank) =>
    rank === undefined
      ? sheetOf([...tallyFields(exactText), ...SPREAD_FIELDS], startAndEndLast(allRows(profile)))
      : sheetOf(fieldsOfRank(), startAndEndLast(rowsOfRank(profile, rank))),
};
