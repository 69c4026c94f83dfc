import type { Command } from 'commander';

export function addHistory(program: Command): void {
  program.command('history');
}
