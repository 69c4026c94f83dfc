import { vi } from 'vitest';
import { Interruption } from '../../src/base/errors.ts';

/** Modules that are imported afterwards take a call of the result for Ctrl-C. */
export function interruptible() {
  const controller = new AbortController();
  vi.resetModules();
  vi.doMock('../../src/base/interrupt.ts', () => ({ interrupted: controller.signal }));
  return () => {
    controller.abort(new Interruption('SIGINT'));
    return controller.signal.reason;
  };
}
