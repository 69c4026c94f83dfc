// A place where jobs are built and launched: the working tree, or the checkout of --against.
import { attempt } from '../../base/files.ts';
import type { JobOptions } from '../../launch/job.ts';
import type { JobFailure } from './result.ts';

export interface Tree {
  side: JobFailure['side'];
  /** The one of hpcrun.toml. */
  folder: string;
  options: JobOptions;
}

function enter(folder: string, shown = folder): void {
  process.chdir(folder);
  // Launchers and `make` believe this variable.
  process.env.PWD = shown;
}

/** A launch takes its folder from the process. A check does one thing at a time, so it may move. */
export async function inFolder<Result>(
  folder: string,
  work: () => Result | Promise<Result>,
): Promise<Result> {
  const [before, shown] = [process.cwd(), process.env.PWD];
  if (folder !== before) enter(folder);
  try {
    return await work();
  } finally {
    attempt(() => enter(before, shown));
  }
}
