// What a name for a run stands for.
import { messageOf, Refusal } from '../base/errors.ts';
import { statOf } from '../base/files.ts';
import { counted, shortened } from '../base/units.ts';
import { readStored } from './decode.ts';
import { entriesOf, isListed, labelOf, noteSkipped } from './listing.ts';
import type { StoredRecord } from './schema.ts';
import type { StoredFile } from './store.ts';

export const NO_RUNS =
  'no run is stored in this directory; start one with `hpcrun run` or `hpcrun bench`';

export interface Named extends StoredFile {
  /** If it had to be read. */
  record?: StoredRecord;
}

/** The newest that can be read; else the newest, so that reading it says what is wrong. */
function byLabel(label: string, files: readonly StoredFile[]): Named | undefined {
  const unreadable: (StoredFile & { problem: string })[] = [];
  for (const entry of entriesOf(files)) {
    if (labelOf(entry) !== label) continue;
    const { id, path } = entry;
    try {
      const record = readStored(path);
      for (const { problem } of unreadable) noteSkipped(problem);
      return { id, path, record };
    } catch (error) {
      unreadable.push({ id, path, problem: messageOf(error) });
    }
  }
  return unreadable[0];
}

function theOnly(name: string, [first, second]: readonly StoredFile[]): StoredFile | undefined {
  if (!first || !second) return first;
  throw new Refusal(
    `'${name}' fits several runs, such as ${first.id} and ${second.id}; give more of the id`,
  );
}

/** `latest~2` is the third line of the history. */
function byRecency(name: string, files: readonly StoredFile[]): StoredFile | undefined {
  const [isMatch, back = '0'] = /^latest(?:~(\d+))?$/.exec(name) ?? [];
  if (!isMatch) return undefined;
  let newer = 0;
  for (const entry of entriesOf(files)) {
    if (!isListed(entry)) noteSkipped(entry.problem);
    else if (newer++ === Number(back)) return entry;
  }
  if (newer === 0) throw new Refusal(NO_RUNS);
  throw new Refusal(
    `'${shortened(name)}' goes back too far: this directory has ${counted(newer, 'run')}, and the oldest is latest~${newer - 1}`,
  );
}

/**
 * Undefined if the name is the path of a file. `files` are the stored ones, newest first, and
 * `mayHaveLabel` those that are opened to look for it as a label.
 */
export function resolveName(
  name: string,
  files: readonly StoredFile[],
  mayHaveLabel = files,
): Named | undefined {
  const exact = files.find(({ id }) => id === name) ?? byLabel(name, mayHaveLabel);
  const status = statOf(name);
  if (exact || status?.isFile()) return exact;
  const fitting = (fits: (id: string) => boolean): StoredFile | undefined =>
    theOnly(
      name,
      files.filter(({ id }) => fits(id)),
    );
  const found =
    fitting((id) => id.startsWith(name)) ??
    byRecency(name, files) ??
    fitting((id) => id.endsWith(`-${name}`));
  if (found || status) return found;
  throw new Refusal(
    `no run has the id or label '${name}', and there is no such file; \`hpcrun history\` lists the runs`,
  );
}
