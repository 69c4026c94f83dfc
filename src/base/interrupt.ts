import { setMaxListeners } from 'node:events';
import { isatty } from 'node:tty';
import { Interruption } from './errors.ts';

const controller = new AbortController();

/** Aborted by Ctrl-C and its kin. Whoever starts a process ends it on this, and cleans up. */
export const interrupted: AbortSignal = controller.signal;

/** Batch systems send these to ask for a checkpoint, so a running job passes them on to its ranks. */
export const FORWARDED_SIGNALS = ['SIGUSR1', 'SIGUSR2'] as const;

function interrupt(signal: NodeJS.Signals): void {
  controller.abort(new Interruption(signal));
}

function ignore(): void {}

export function catchInterruptions(): void {
  setMaxListeners(0, interrupted);
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGQUIT'] as const) process.on(signal, interrupt);
  // Node forgets that nohup had SIGHUP ignored, but nohup also takes the output off the terminal.
  process.on('SIGHUP', isatty(1) || isatty(2) ? interrupt : ignore);
  // Unheard, SIGUSR1 would open Node's debugger to every user of the machine.
  for (const signal of FORWARDED_SIGNALS) process.on(signal, ignore);
}

export function currentInterruption(): Interruption | undefined {
  const reason: unknown = interrupted.reason;
  return reason instanceof Interruption ? reason : undefined;
}
