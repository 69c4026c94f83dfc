// An empty store as the working directory of each test, for calling the store's functions directly.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, vi } from 'vitest';
import * as terminal from '../../src/base/terminal.ts';
import { layOut } from '../../src/records/layout.ts';
import { ROOT, Workspace } from '../e2e/workspace.ts';

export const RUNS = '.hpcrun/runs';

export const released = (kind: string) =>
  JSON.parse(readFileSync(join(ROOT, `test/fixtures/format-1-${kind}.json`), 'utf8'));

export const idOf = (day: number) =>
  `202601${String(day).padStart(2, '0')}-120000-000-${(0xa000 + day).toString(16)}`;

export const pathOf = (day: number) => join(RUNS, `${idOf(day)}.json`);

/** Stores a run of that day in January 2026: the released one with changes, or the given bytes. */
export function put(day: number, content: object | string | Buffer = {}) {
  const started_at = new Date(Date.UTC(2026, 0, day, 12)).toISOString();
  writeFileSync(
    pathOf(day),
    typeof content === 'string' || Buffer.isBuffer(content)
      ? content
      : layOut({ ...released('run'), label: null, started_at, ...content, id: idOf(day) }),
  );
}

export const namesInStore = () => readdirSync(RUNS).toSorted();

export function useScratchStore() {
  const scratch = { work: undefined as unknown as Workspace, messages: [] as string[] };
  beforeEach(() => {
    scratch.work = new Workspace();
    scratch.messages = [];
    process.chdir(scratch.work.path);
    mkdirSync(RUNS, { recursive: true });
    vi.stubEnv('XDG_STATE_HOME', join(scratch.work.path, 'state'));
    for (const name of ['notice', 'complain'] as const)
      vi.spyOn(terminal, name).mockImplementation((text) => void scratch.messages.push(text));
  });
  afterEach(() => {
    process.chdir(ROOT);
    vi.useRealTimers();
    vi.unstubAllEnvs();
    vi.restoreAllMocks();
  });
  return scratch;
}
