// Deletes whole files one by one, so it needs no lock against jobs or another prune.
import { lstat, unlink } from 'node:fs/promises';
import { setImmediate } from 'node:timers/promises';
import { errorCode } from '../base/errors.ts';
import { interrupted } from '../base/interrupt.ts';
import { complain, notice } from '../base/terminal.ts';
import type { Entry } from './listing.ts';
import { type PrunePlan, staleTemporaryFiles } from './prune-plan.ts';

export interface Pruned {
  isDryRun: boolean;
  deleted: Entry[];
  temporaryFiles: string[];
  bytes: number;
  /** The paths that could not be deleted. */
  failed: string[];
}

/** Ctrl-C ends it early, with what was deleted so far. */
export async function prune(plan: PrunePlan, isDryRun: boolean): Promise<Pruned> {
  const pruned: Pruned = { isDryRun, deleted: [], temporaryFiles: [], bytes: 0, failed: [] };
  const remove = async (path: string): Promise<boolean> => {
    if (interrupted.aborted) return false;
    try {
      const { size } = await lstat(path);
      if (!isDryRun) await unlink(path);
      pruned.bytes += size;
      return true;
    } catch (error) {
      const code = String(errorCode(error));
      if (code === 'ENOENT') return false;
      const reason = code === 'EISDIR' ? ': it is a directory; remove it by hand' : ` (${code})`;
      complain(`cannot delete ${path}${reason}`);
      pruned.failed.push(path);
      return false;
    }
  };
  for (const { id, problem } of plan.unreadable)
    notice(`keeping a file: ${problem} (\`hpcrun prune ${id}\` deletes it)`);
  // A Ctrl-C that came during the planning is heard only now.
  await setImmediate();
  // The oldest go first, so that an interrupted prune leaves no gap.
  for (const entry of plan.doomed.toReversed())
    if (await remove(entry.path)) pruned.deleted.push(entry);
  pruned.deleted.reverse();
  for (const path of staleTemporaryFiles())
    if (await remove(path)) pruned.temporaryFiles.push(path);
  return pruned;
}
