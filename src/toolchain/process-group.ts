// A command that may start others, none of which outlives it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { attempt, namesIn, readText } from '../base/files.ts';
import { interrupted } from '../base/interrupt.ts';
import type { CommandLine } from './tools.ts';

/** For the last output to arrive, where a child in the background keeps the pipe open. */
const DRAIN_MS = 500;
/** For make to delete a half-written target. */
const GRACE_MS = 2000;
const POLL_MS = 20;

export interface GroupOptions {
  cwd: string;
  /** The whole of it. */
  env: NodeJS.ProcessEnv;
  /** Descriptor 3 then reads as ended once hpcrun is gone, even if that was killed. */
  hasLifeline?: boolean;
  onOutput: (chunk: Buffer, stream: 'stdout' | 'stderr') => void;
}

export interface Exit {
  status: number | null;
  signal: NodeJS.Signals | null;
}

/** Zombies do not count: in a container there may be nobody to collect them. */
function hasMembers(group: number): boolean {
  if (!attempt(() => process.kill(-group, 0))) return false;
  const living = new RegExp(`\\) [^ZX] \\d+ ${group} [^)]*$`);
  return namesIn('/proc').some(
    (pid) => /^\d+$/.test(pid) && living.test(readText(`/proc/${pid}/stat`)),
  );
}

async function endGroup(group: number): Promise<void> {
  for (const signal of ['SIGTERM', 'SIGKILL']) {
    if (!hasMembers(group)) return;
    attempt(() => process.kill(-group, signal));
    const deadline = performance.now() + GRACE_MS;
    while (hasMembers(group) && performance.now() < deadline) await sleep(POLL_MS);
  }
}

/** Without input or a terminal. Throws if it cannot be started, and once it has ended on Ctrl-C. */
export async function runInGroup(
  [command, ...args]: CommandLine,
  { cwd, env, hasLifeline, onOutput }: GroupOptions,
): Promise<Exit> {
  interrupted.throwIfAborted();
  const child = spawn(command, args, {
    cwd,
    env,
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe', hasLifeline ? 'pipe' : 'ignore'],
  });
  const closed = (['stdout', 'stderr'] as const).map((stream) => {
    child[stream]?.on('data', (chunk: Buffer) => onOutput(chunk, stream));
    return new Promise((done) => child[stream]?.once('close', done));
  });
  try {
    await once(child, 'exit', { signal: interrupted });
    await Promise.race([Promise.all(closed), sleep(DRAIN_MS, undefined, { ref: false })]);
  } catch (error) {
    if (!interrupted.aborted) throw error;
  } finally {
    if (child.pid !== undefined) await endGroup(child.pid);
    for (const stream of child.stdio) stream?.destroy();
  }
  interrupted.throwIfAborted();
  return { status: child.exitCode, signal: child.signalCode };
}
