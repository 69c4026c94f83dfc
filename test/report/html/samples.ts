// Records of every shape that a report has to show.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { syntheticRun } from '../../records/synthetic.ts';

export const HOSTILE = `</title></svg></td>"'><img src=x onerror=alert(1)><script>alert(2)</script>&amp;\u202e\u001b[31m`;

export function released(kind: 'run' | 'bench', changes = {}) {
  const path = join(import.meta.dirname, `../../fixtures/format-1-${kind}.json`);
  return { ...JSON.parse(readFileSync(path, 'utf8')), ...changes };
}

export const doubling = (first: number, count: number) =>
  Array.from({ length: count }, (_, at) => first * 2 ** at);

export function benchRow(name: string, bytes: number, slowness = 1) {
  const time_us = slowness * (0.1 + bytes / 12_000);
  const host_us = 0.5 + bytes / 5000;
  const speedup = host_us / time_us;
  return {
    ...released('bench').results[0],
    name,
    bytes,
    time_us,
    host_us,
    speedup,
    speedup_low: 0.9 * speedup,
    speedup_high: 1.08 * speedup,
    busbw_gbps: bytes / time_us / 1000,
  };
}

export function bench(sizes: number[], slowness = 1, changes = {}) {
  const results = sizes.map((bytes) => benchRow('allreduce', bytes, slowness));
  return released('bench', { results, ...changes });
}

export function imported(sizes: number[], row = {}, changes = {}) {
  const { format, id, hpcrun, started_at, directory } = released('bench');
  const results = sizes.map((bytes) => ({
    name: 'allreduce',
    bytes,
    time_us: 2 + bytes / 1000,
    ranks: 4,
    variant: null,
    algbw_gbps: null,
    busbw_gbps: null,
    samples_us: [2 + bytes / 1000],
    ...row,
  }));
  const source = { path: 'logs/osu.txt', tool: 'osu', version: '7.5' };
  const known = { format, id, hpcrun, started_at, directory, label: null, git: null };
  return { ...known, kind: 'import', ranks: 4, source, results, ...changes };
}

/** As it would have been made on that day of January, at that commit. */
export function dated(record, day: number, commit: string | null) {
  const date = String(day).padStart(2, '0');
  return {
    ...record,
    id: `202601${date}-120000-000-abcd`,
    started_at: `2026-01-${date}T12:00:00.000Z`,
    git: commit === null ? null : { commit: commit.padEnd(40, '0'), dirty: false },
  };
}

/** Timed out after a long wait, and without counters from the ranks that `isLost`. */
export function cutShort(size: number, isLost: (rank: number) => boolean) {
  const whole = syntheticRun(size);
  const kept = (columns) =>
    Object.fromEntries(
      Object.entries<number[]>(columns).map(([name, column]) => [
        name,
        column.filter((_, rank) => !isLost(rank)),
      ]),
    );
  const per_rank = kept(whole.per_rank);
  const { unlisted, ...pairs } = whole.traffic;
  const sent = Object.entries<number[]>(pairs).map(([name, column]) => [
    name,
    column.filter((_, pair) => !isLost(pairs.from[pair])),
  ]);
  return {
    ...whole,
    exit_code: 124,
    failure: 'the time limit of 15 s passed',
    wall_seconds: 15.5,
    partial: true,
    mpi_seconds: null,
    counted_ranks: per_rank.rank.length,
    calls: whole.calls.map((calls) => ({ ...calls, per_rank: kept(calls.per_rank) })),
    per_rank: {
      ...per_rank,
      wall_seconds: per_rank.wall_seconds.map((seconds) => seconds + 5),
      call_seconds: per_rank.call_seconds.map((seconds) => seconds + 5),
    },
    traffic: { ...Object.fromEntries(sent), unlisted },
    missing: [{ ranks: whole.per_rank.rank.filter(isLost), host: 'node1', reason: 'no answer' }],
    positions: [
      { ranks: [0], place: 'MPI_Recv from 2, tag 7', function: 'MPI_Recv', seconds: 5 },
      {
        ranks: per_rank.rank.slice(1),
        place: 'MPI_Allreduce, call 412',
        function: 'MPI_Allreduce',
        seconds: 5,
      },
    ],
  };
}

/** Every string but those that say what kind of record it is. */
export function withHostileText(record) {
  return JSON.parse(JSON.stringify(record), (key, value) =>
    typeof value === 'string' && key !== 'kind' ? HOSTILE + value : value,
  );
}
