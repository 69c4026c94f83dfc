// Which records a report is made of.
import { sum } from '../../analysis/sums.ts';
import { Refusal } from '../../base/errors.ts';
import { statOf } from '../../base/files.ts';
import { findRecord, recentRecords } from '../../records/read.ts';
import type { StoredRecord } from '../../records/schema.ts';
import { storedFiles } from '../../records/store.ts';

/** Each gets a letter. */
const MOST_NAMED = 26;
const MOST_RESULTS = 10_000;
const HISTORY_DEPTH = 200;
/** The history is held in memory, and a record of 100,000 ranks has some 50 MiB. */
const HISTORY_BYTES = 256 * 1024 * 1024;

export interface Selection {
  records: StoredRecord[];
  history: StoredRecord[];
}

function latestWithHistory(): Selection {
  let bytes = 0;
  const affordable = storedFiles()
    .slice(0, HISTORY_DEPTH)
    .filter(({ path }) => (bytes += statOf(path)?.size ?? 0) <= HISTORY_BYTES);
  const history = recentRecords(affordable.length);
  // With nothing stored, findRecord has the words.
  return { records: [history[0] ?? findRecord(undefined)], history };
}

function named(names: readonly string[], options: { ranks?: number }): Selection {
  if (names.length > MOST_NAMED)
    throw new Refusal(
      `a report shows up to ${MOST_NAMED} runs, not ${names.length}; name fewer, or none for the trends of the last ${HISTORY_DEPTH}`,
    );
  const records = names.map((name) => findRecord(name, options));
  return { records, history: records };
}

export function selectRecords(names: readonly string[], options: { ranks?: number }): Selection {
  const selection = names.length > 0 ? named([...new Set(names)], options) : latestWithHistory();
  const results = sum(selection.records, (record) =>
    record.kind === 'run' ? 0 : record.results.length,
  );
  if (results > MOST_RESULTS)
    throw new Refusal(
      `a report draws up to ${MOST_RESULTS} benchmark rows, and these runs have ${results}; name fewer runs, or get all rows from \`hpcrun stats --csv\``,
    );
  return selection;
}
