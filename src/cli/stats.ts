import type { Command } from 'commander';
import { printRecord } from './output.ts';

export function addStats(program: Command): void {
  program
    .command('stats')
    .summary('show a stored run')
    .description('Shows a run that was made in this directory.')
    .argument(
      '[run]',
      "an id or its beginning, a label, or a record's file (default: the latest run)",
    )
    .option('--json', 'print the record as JSON')
    .action(async (name: string | undefined, flags: { json?: boolean }) => {
      // Loaded here, so that a launch does not pay for the schema library.
      const { findRecord } = await import('../records/read.ts');
      printRecord(findRecord(name), flags.json);
    });
}
