import { lstatSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { attempt } from '../base/files.ts';
import { UID } from '../base/user.ts';

/** Open MPI 5's launcher leaves this behind when it is stopped early or killed. */
export function removeSessionFolder(launcherPid: number): void {
  const folder = join(tmpdir(), `ompi.${launcherPid}`);
  attempt(() => {
    const status = lstatSync(folder);
    if (status.isDirectory() && status.uid === UID) rmSync(folder, { recursive: true });
  });
}
