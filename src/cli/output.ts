import { errorCode, messageOf } from '../base/errors.ts';
import { complain, paintFor } from '../base/terminal.ts';
import type { BenchRecord } from '../records/schema.ts';
import { toJson } from '../report/json.ts';
import { renderBenchRecord } from '../report/record.ts';

function onWriteError(error: Error): void {
  // A reader such as `head` may leave early, which is no error.
  if (errorCode(error) === 'EPIPE') return;
  complain(`cannot write the output: ${messageOf(error)}`);
  process.exitCode ||= 2;
}

export function print(text: string): void {
  process.stdout.off('error', onWriteError).on('error', onWriteError).write(text);
}

export function printJson(value: object): void {
  print(toJson(value));
}

export function printRecord(record: BenchRecord, asJson: boolean | undefined): void {
  if (asJson) printJson(record);
  else print(renderBenchRecord(record, paintFor(1)));
}
