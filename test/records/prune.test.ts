import { existsSync, mkdirSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { readPruneRules } from '../../src/cli/prune.ts';
import * as peeking from '../../src/records/peek.ts';
import { prune } from '../../src/records/prune.ts';
import { planByNames, planByRules } from '../../src/records/prune-plan.ts';
import { idOf, namesInStore, pathOf, put, RUNS, useScratchStore } from './scratch-store.ts';

const scratch = useScratchStore();
const planFor = (flags: object) => planByRules(readPruneRules([], flags) ?? expect.unreachable());
const idsIn = (entries: { id: string }[]) => entries.map(({ id }) => id);

test.each([
  [{ keep: '2' }, [4, 3, 1]],
  [{ keep: '0', includeLabelled: true }, [6, 5, 4, 3, 2, 1]],
  [{ keep: '9' }, []],
  // The run of day 3 lasted five days.
  [{ olderThan: '5d' }, [4, 1]],
  [{ olderThan: '1w', includeLabelled: true }, [2, 1]],
  [{ olderThan: '1h', keep: '3' }, [3, 1]],
  [{ olderThan: '400d', keep: '1' }, []],
])('%o deletes the runs of days %o', async (flags, days) => {
  vi.useFakeTimers({ now: Date.UTC(2026, 0, 10), toFake: ['Date'] });
  for (const day of [1, 4, 5, 6]) put(day);
  put(2, { label: 'base' });
  put(3, { wall_seconds: 5 * 86_400 });
  const before = namesInStore();
  expect(idsIn((await prune(planFor(flags), true)).deleted)).toEqual(days.map(idOf));
  expect(namesInStore()).toEqual(before);
  await prune(planFor(flags), false);
  expect([6, 5, 4, 3, 2, 1].filter((day) => !existsSync(pathOf(day)))).toEqual(days);
});

test.each([
  [[], {}, /say what to delete/],
  [['base'], { keep: '1' }, /either name the runs/],
  [[], { keep: '-1' }, /0 or more, not '-1'/],
  [[], { keep: '' }, /0 or more/],
  [[], { olderThan: '30' }, /an age such as/],
  [[], { olderThan: '6m' }, /an age such as/],
])('%o with %o is refused', (names, flags, message) => {
  expect(() => readPruneRules(names, flags)).toThrow(message);
});

test('unreadable records take no place among the kept, and go only by name', async () => {
  put(1);
  put(2, { started_at: 'never' });
  put(3, '{"form');
  put(4, { format: 2 });
  expect(idsIn(planFor({ olderThan: '0s' }).doomed)).not.toContain(idOf(2));
  expect(idsIn((await prune(planFor({ keep: '1' }), false)).deleted)).toEqual([idOf(1)]);
  expect(scratch.messages).toEqual([
    expect.stringMatching(/keeping .*a004.*upgrade hpcrun/),
    expect.stringMatching(/keeping .*a003.*not a readable/),
  ]);
  await prune(planByNames(['a003', pathOf(4)]), false);
  expect(namesInStore()).toEqual([`${idOf(2)}.json`]);
});

test('names reach labelled runs, each run once, and nothing outside the store', async () => {
  put(1, { label: 'base' });
  put(2, { label: 'base' });
  writeFileSync('notes.json', '{}');
  expect(() => planByNames(['base', 'notes.json'])).toThrow(/not a stored run/);
  expect(() => planByNames(['202601'])).toThrow(/fits several/);
  expect(() => planByNames([''])).toThrow(/is empty/);
  expect(idsIn(planByNames(['base', 'latest', 'a002']).doomed)).toEqual([idOf(2)]);

  symlinkSync('../../notes.json', pathOf(3));
  mkdirSync(pathOf(4));
  const { deleted, failed } = await prune(planByNames(['a003', 'a004']), false);
  expect([idsIn(deleted), failed]).toEqual([[idOf(3)], [expect.stringContaining(idOf(4))]]);
  expect(existsSync('notes.json') && existsSync(pathOf(4))).toBe(true);
});

test('only stale temporary files go, and no file of the user', async () => {
  const stale = [`${pathOf(1)}.tmp`, `${pathOf(2)}.3735928559`];
  const users = [`${pathOf(3)}.bak`, `${RUNS}/notes.tmp`, `${RUNS}/best.json`];
  const fresh = `${pathOf(4)}.tmp`;
  for (const path of [...stale, ...users, fresh]) writeFileSync(path, '{');
  for (const path of [...stale, ...users]) utimesSync(path, 0, 0);
  await prune(planFor({ keep: '0' }), false);
  expect([...stale, ...users, fresh].filter((path) => !existsSync(path))).toEqual(stale);
});

test('two prunes at once delete each run once, and spare one stored meanwhile', async () => {
  for (let day = 1; day <= 20; day++) put(day);
  const plans = [planFor({ keep: '1' }), planFor({ keep: '1' })];
  put(21);
  const results = await Promise.all(plans.map((plan) => prune(plan, false)));
  expect(results.flatMap(({ deleted }) => deleted)).toHaveLength(19);
  expect(scratch.messages).toEqual([]);
  expect(namesInStore()).toEqual([20, 21].map((day) => `${idOf(day)}.json`));
});

test('the command lists what goes and says what stays', async () => {
  put(1, { label: 'base' });
  put(2);
  put(3);
  const { stdout } = await scratch.work.succeed(['prune', '--keep', '1', '--dry-run']);
  expect(stdout).toMatch(/a002 .*\nWould delete 1 run \(\d+ B\)\. Kept 1 labelled run/);
  const pruned = await scratch.work.succeed(['prune', 'base', '--json']);
  expect(JSON.parse(pruned.stdout)).toMatchObject({ dry_run: false, deleted: [idOf(1)] });
  expect(namesInStore()).toHaveLength(2);
});

test('each record is opened once, however many are named', () => {
  const days = [21, 22, 23, 24, 25];
  for (const day of days) put(day);
  const peek = vi.spyOn(peeking, 'peek');
  expect(planByNames(days.map(pathOf)).doomed).toHaveLength(days.length);
  expect(peek).toHaveBeenCalledTimes(namesInStore().length);
});
