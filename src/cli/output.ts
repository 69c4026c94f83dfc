import { paintFor } from '../base/terminal.ts';
import type { StoredRecord } from '../records/schema.ts';
import { renderRecord } from '../report/record.ts';

export function print(text: string): void {
  // A reader such as `head` may leave early, which is no error.
  process.stdout.on('error', () => {}).write(text);
}

export function printJson(value: object): void {
  print(`${JSON.stringify(value, null, 2)}\n`);
}

export function printRecord(record: StoredRecord, asJson: boolean | undefined): void {
  if (asJson) printJson(record);
  else print(renderRecord(record, paintFor(1)));
}
