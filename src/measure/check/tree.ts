// A place where jobs are built and launched: the working tree, or the checkout of --against.
import { attempt } from '../../base/files.ts';
import type { JobOptions } from '../../launch/job.ts';
import type { JobFailure } from './result.ts';

export interface Tree {
  side: JobFailure['side'];
  /** The one of hpcrun.toml. */
  folder: string;
  options: JobOptions;
  /** In place of hpcrun's own. */
  variables?: Record<string, string>;
}

function assign(variables: NodeJS.ProcessEnv): void {
  for (const [name, value] of Object.entries(variables)) {
    if (value === undefined) delete process.env[name];
    else process.env[name] = value;
  }
}

/** A launch takes its folder from the process. A check does one thing at a time, so it may move. */
export async function inFolder<Result>(
  folder: string,
  work: () => Result | Promise<Result>,
  variables: Record<string, string> = {},
): Promise<Result> {
  const before = process.cwd();
  // Launchers and `make` believe PWD.
  const changed = { ...variables, ...(folder !== before && { PWD: folder }) };
  const old = Object.fromEntries(Object.keys(changed).map((name) => [name, process.env[name]]));
  process.chdir(folder);
  assign(changed);
  try {
    return await work();
  } finally {
    assign(old);
    attempt(() => process.chdir(before));
  }
}
