import { lstatSync, rmdirSync, rmSync } from 'node:fs';
import { hostname, tmpdir } from 'node:os';
import { join } from 'node:path';
import { attempt } from '../base/files.ts';
import { UID } from '../base/user.ts';

function isOwnFolder(path: string): boolean {
  const status = attempt(() => lstatSync(path));
  return status?.isDirectory() === true && status.uid === UID;
}

/** Open MPI's launcher leaves this behind when it fails early or is killed. */
export function removeSessionFolder(launcherPid: number): void {
  const ofVersion5 = join(tmpdir(), `ompi.${launcherPid}`);
  if (isOwnFolder(ofVersion5)) attempt(() => rmSync(ofVersion5, { recursive: true }));
  // In version 4 the user's jobs share a folder, which goes only if it is empty.
  const shared = join(tmpdir(), `ompi.${hostname().split('.')[0]}.${UID}`);
  if (!isOwnFolder(shared)) return;
  attempt(() => {
    rmSync(join(shared, `pid.${launcherPid}`), { recursive: true });
    rmdirSync(shared);
  });
}
