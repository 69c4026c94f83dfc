// What the ways of checking have in common.
import type { JobOptions } from '../../launch/job.ts';
import type { JobsFile } from '../../settings/jobs/spec.ts';
import type { Entry } from './entry.ts';
import type { Prepared } from './prepare.ts';
import type { CheckResult } from './result.ts';

export interface Session {
  file: JobsFile;
  /** Whether the user named jobs, so that others may exist. */
  isPartial: boolean;
  entries: readonly Entry[];
  /** What the flags and the settings of the present folder ask for. */
  readOptions(): JobOptions;
  /** Builds the jobs in the working tree, and leaves out those that fail. */
  prepare(): Promise<Map<Entry, Prepared>>;
  /** Counts its launches. */
  counted(prepared: Prepared): Prepared;
  play(): Promise<void>;
  note(sentence: string): void;
}

/** Gives each entry its contest and plays them. Returns what they were compared with. */
export type Mode = (session: Session) => Promise<CheckResult['base']>;
