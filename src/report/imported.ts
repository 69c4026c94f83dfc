import type { ChalkInstance } from 'chalk';
import { printable } from '../base/terminal.ts';
import type { ImportRecord } from '../records/schema.ts';

export function renderImport(record: ImportRecord, paint: ChalkInstance): string {
  return `${paint.bold(printable(record.source.path))}\n`;
}
