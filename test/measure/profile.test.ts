import { expect, test } from 'vitest';
import { profileOf } from '../../src/measure/profile/profile.ts';

const tally = (name: string, seconds: number) => ({ name, count: 1, bytes: 0, ns: seconds * 1e9 });
const inside = (name: string, seconds: number) => ({
  function: name,
  isInside: true,
  ns: seconds * 1e9,
});

/** A rank that worked and waited for so many seconds. */
function rankOf(work: number, wait: number, changes = {}, entry = {}) {
  const profile = {
    phase: 'finalized',
    wallNs: (work + wait) * 1e9,
    functions: [tally('MPI_Recv', wait)],
    threads: [],
    nsByThread: [wait * 1e9],
    sent: [],
    fetched: [],
    ...changes,
  };
  return { host: 'a', phase: profile.phase, profile, ...entry };
}

function recordOf(kind: string, ...ranks) {
  const report = { size: ranks.length, ranks: ranks.map((one, rank) => ({ rank, ...one })) };
  return profileOf({ plain: false }, report, { kind });
}

test.each([
  ['one slow rank', [rankOf(1, 3), rankOf(4, 0), rankOf(1, 3)], { rank: 1, seconds: 3 }],
  ['equal ranks', [rankOf(2, 2), rankOf(2.1, 1.9)], null],
  [
    'a master that waits for equal workers',
    [rankOf(0, 4), rankOf(4, 0), rankOf(3.9, 0.1), rankOf(3.9, 0.1)],
    null,
  ],
  [
    'a rank that works on while the other is in MPI_Finalize',
    [rankOf(1, 0, { functions: [tally('MPI_Finalize', 2)] }), rankOf(3, 0)],
    { rank: 1, seconds: 2 },
  ],
  [
    'a thread that listens while its rank works',
    [rankOf(0, 5, { nsByThread: [0, 5e9] }), rankOf(1, 4)],
    null,
  ],
])('who is waited for: %s', (_, ranks, awaited) => {
  expect(recordOf('success', ...ranks).awaited).toEqual(awaited);
});

test("the wait to be ended after a crash is not the program's time", () => {
  const blocked = { phase: 'in_mpi', functions: [], threads: [inside('MPI_Barrier', 1.5)] };
  const crashed = { phase: 'in_mpi', threads: [inside('MPI_Recv', 0), inside('MPI_Send', 0)] };
  const record = recordOf(
    'failure',
    rankOf(3, 0, blocked),
    rankOf(2, 0, crashed, { end: { code: 0, signal: 11 } }),
  );
  expect(record.per_rank).toMatchObject({ wall_seconds: [2, 2], call_seconds: [0.5, 0] });
  expect(record.positions.map(({ place }) => place)).toEqual(['MPI_Barrier', 'killed by SIGSEGV']);
});

test('a rank with threads that are not followed is not said to be outside MPI', () => {
  const threads = [{ function: 'MPI_Comm_rank', isInside: false, ns: 5e9 }];
  const record = recordOf(
    'timeout',
    rankOf(5, 0, { phase: 'in_mpi', threads, hasMoreThreads: true }),
  );
  expect(record.positions[0].place).toMatch(/^not known/);
});
