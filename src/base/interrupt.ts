import { Interruption } from './errors.ts';

const controller = new AbortController();

/** Aborted by Ctrl-C and its kin. Whoever starts a process ends it on this, and cleans up. */
export const interrupted: AbortSignal = controller.signal;

export function catchInterruptions(): void {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(signal, () => controller.abort(new Interruption(signal)));
  }
}

export function currentInterruption(): Interruption | undefined {
  const reason: unknown = interrupted.reason;
  return reason instanceof Interruption ? reason : undefined;
}
