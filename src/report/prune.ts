import type { ChalkInstance } from 'chalk';
import { printable } from '../base/terminal.ts';
import { counted, formatBytes, listed } from '../base/units.ts';
import { isListed } from '../records/listing.ts';
import type { Pruned } from '../records/prune.ts';
import type { PrunePlan } from '../records/prune-plan.ts';
import { renderHistory } from './history.ts';

function total({ isDryRun, deleted, temporaryFiles, bytes }: Pruned): string {
  const parts = [
    deleted.length > 0 ? counted(deleted.length, 'run') : '',
    temporaryFiles.length > 0 ? counted(temporaryFiles.length, 'stale temporary file') : '',
  ].filter(Boolean);
  const verb = isDryRun ? 'Would delete' : 'Deleted';
  return parts.length > 0
    ? `${verb} ${listed(parts)} (${formatBytes(bytes)}).`
    : `${verb} nothing.`;
}

export function renderPruned(
  { labelled }: PrunePlan,
  pruned: Pruned,
  paint: ChalkInstance,
): string {
  const runs = pruned.deleted.filter(isListed).map(({ summary }) => summary);
  const unreadable = pruned.deleted.flatMap((entry) =>
    isListed(entry) ? [] : `${printable(`${entry.id}: ${entry.problem}`)}\n`,
  );
  const kept =
    labelled.length > 0
      ? ` Kept ${counted(labelled.length, 'labelled run')}, which --include-labelled deletes too.`
      : '';
  return `${renderHistory(runs, paint)}${unreadable.join('')}${total(pruned)}${kept}\n`;
}

export function prunedJson({ labelled, unreadable }: PrunePlan, pruned: Pruned): object {
  return {
    dry_run: pruned.isDryRun,
    deleted: pruned.deleted.map(({ id }) => id),
    temporary_files: pruned.temporaryFiles,
    bytes: pruned.bytes,
    kept_labelled: labelled,
    kept_unreadable: unreadable.map(({ id }) => id),
    failed: pruned.failed,
  };
}
