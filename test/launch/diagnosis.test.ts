import { expect, test } from 'vitest';
import { diagnose } from '../../src/launch/diagnosis.ts';

const ended = (ns: number, code: number, signal = 0) => ({ end: { ns, code, signal } });

function outcome(launcherStatus: number, ...ranks: object[]) {
  const base = {
    host: 'a',
    inits: 1,
    phase: 'finalized' as const,
    toldToStop: false,
    worldSize: ranks.length,
    mpiNs: 0,
    simd: '',
    refusal: '',
  };
  const entries = ranks.map((own, rank) => ({ ...base, rank, ...own }));
  return diagnose({ size: ranks.length || 1, launcherStatus, ranks: entries }, false);
}

test('the earliest failure decides, whatever the launcher says', () => {
  expect(outcome(7, ended(9e9, 4), ended(1, 0), ended(5, 3))).toMatchObject({
    status: 3,
    message: 'rank 2 exited with status 3 on a',
  });
});

test('a rank that the launcher stopped is no culprit', () => {
  expect(outcome(14, { ...ended(1, 0, 15), toldToStop: true }, ended(2, 0, 11)).status).toBe(139);
});

test('MPI_Abort counts from when it was called, and never reads as success', () => {
  expect(outcome(0, ended(5, 9), { abort: { ns: 1, code: -1 } }).status).toBe(255);
  expect(outcome(0, { abort: { ns: 1, code: 0 } }).status).toBe(1);
});

test('a launcher that kills its ranks and exits 0 has not succeeded', () => {
  expect(outcome(0, ended(1, 0), {})).toMatchObject({ kind: 'failure', status: 1 });
});

test('singletons are a refusal', () => {
  const singleton = { ...ended(1, 0), worldSize: 1 };
  expect(outcome(0, singleton, singleton)).toMatchObject({
    status: 125,
    message: expect.stringContaining('world of 1'),
  });
});

test('a launcher that starts nothing is a refusal', () => {
  expect(outcome(1).status).toBe(125);
});

test("a script's 139 is explained as the crash that it stands for", () => {
  expect(outcome(1, ended(1, 139)).remedy).toMatch(/stands for SIGSEGV.*-fsanitize/);
});

test('ranks that fail too close to tell apart are named too', () => {
  expect(outcome(1, ended(2e6, 0, 11), ended(1e6, 0, 11), ended(9e9, 0, 11)).message).toBe(
    'rank 1 was killed by SIGSEGV on a, and rank 0 failed at about the same time',
  );
});

test('a rank that Open MPI ended for losing its peer is no culprit, even if it went first', () => {
  const victim = { ...ended(1e6, 14), phase: 'in_mpi' };
  expect(outcome(14, victim, ended(4e6, 0, 11)).message).toBe('rank 1 was killed by SIGSEGV on a');
  expect(outcome(14, victim, ended(9e9, 0, 11)).status).toBe(14);
});
