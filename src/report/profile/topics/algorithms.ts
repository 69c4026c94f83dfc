// What ran for the collectives that hpcrun serves.
import { sum } from '../../../analysis/sums.ts';
import { listed, shortened } from '../../../base/units.ts';
import type { FunctionCalls } from '../../../records/schema.ts';
import { explainFallback } from '../../fallbacks.ts';
import { type Fallback, fallbacksOf } from '../fallback-sums.ts';
import {
  briefName,
  bytesText,
  exactText,
  roughShareText,
  shareText,
  timeText,
} from '../figures.ts';
import { costliestFirst, type Profile, shareOf } from '../profile.ts';
import { type Field, sheetOf, tableOf, type Topic } from '../section.ts';

export interface PathRow {
  calls: FunctionCalls;
  path: FunctionCalls['paths'][number];
  isFirst: boolean;
}

function fieldsFor({ wall }: Profile): Field<PathRow>[] {
  return [
    { key: 'function', value: ({ calls }) => calls.name },
    { key: 'algorithm', value: ({ path }) => (path.accelerated ? path.name : 'host') },
    { key: 'fallback', value: ({ path }) => (path.accelerated ? null : path.name) },
    { title: 'function', value: ({ calls, isFirst }) => (isFirst ? calls.name : '') },
    {
      title: 'algorithm',
      value: ({ path }) => (path.accelerated ? path.name : `host (${path.name})`),
    },
    { title: 'calls', key: 'calls', value: ({ path }) => path.count, figure: exactText },
    { title: 'bytes', key: 'bytes', value: ({ path }) => path.bytes, figure: bytesText },
    { title: 'time', key: 'seconds', value: ({ path }) => path.seconds, figure: timeText },
    {
      title: 'share',
      key: 'share_of_wall',
      value: ({ path }) => shareOf(path.seconds, wall),
      figure: shareText,
    },
  ];
}

export function pathRows({ functions }: Profile): PathRow[] {
  return functions.flatMap((calls) =>
    costliestFirst(calls.paths).map((path, at) => ({ calls, path, isFirst: at === 0 })),
  );
}

/** Such as "algorithms for Bcast: queue 90%, single_copy 10%", in shares of the calls. */
export function algorithmsGlimpse({ functions }: Profile): string[] {
  const items = functions.flatMap(({ name, count, paths }) => {
    const algorithms = paths
      .filter(({ accelerated }) => accelerated)
      .map(
        (path) =>
          shortened(path.name) +
          (paths.length > 1 ? ` ${roughShareText(shareOf(path.count, count))}` : ''),
      );
    return algorithms.length > 0 ? `${briefName(name)}: ${algorithms.join(', ')}` : [];
  });
  return items.map((item, at) => (at === 0 ? `algorithms for ${item}` : item));
}

export function describeFallback({ reason, count, functions }: Fallback): string {
  const share = shareOf(
    count,
    sum(functions, (calls) => calls.count),
  );
  const names = listed(functions.map(({ name }) => briefName(name)));
  return `${roughShareText(share)} of ${names}: ${explainFallback(reason)}`;
}

export const algorithmsTopic: Topic = {
  isIn: () => true,
  section(profile) {
    const rows = pathRows(profile);
    const reasons = fallbacksOf(profile).map(
      ({ reason }) => `host (${reason}): ${explainFallback(reason)}.`,
    );
    return {
      title: 'Algorithms of the collectives',
      table: tableOf(fieldsFor(profile), rows),
      notes: rows.length > 0 ? reasons : ['No collective that hpcrun serves completed.'],
    };
  },
  sheet: (profile) => sheetOf(fieldsFor(profile), pathRows(profile)),
};
