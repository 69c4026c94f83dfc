// A made-up profile of any size, summed by the code that sums real ones.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sumCalls } from '../../src/measure/profile/calls.ts';
import { awaitedRank } from '../../src/measure/profile/awaited.ts';
import { sumTraffic, timeByRank } from '../../src/measure/profile/ranks.ts';

const RANKS_PER_HOST = 64;
const LESSER =
  'Comm_rank Comm_size Get_count Comm_split Comm_free Type_commit Type_free Cart_create'
    .concat(' Cart_shift Iprobe Test File_open File_close Comm_dup')
    .split(' ');

/** A halo exchange on a torus, in which the rank a third of the way along is slow. */
function profileOf(rank: number, size: number) {
  const jitter = 1 + ((rank * 7919) % 101) / 1000;
  const waiting = (rank === Math.floor(size / 3) ? 0.1 : 1) * jitter;
  const side = Math.round(Math.cbrt(size));
  const steps = [1, side, side * side].flatMap((step) => [step, size - step]);
  const peers = [...new Set(steps.map((step) => (rank + step) % size))];
  const tally = (name: string, count: number, each: number, ns: number) => ({
    name,
    count,
    bytes: count * each,
    ns: Math.round(ns),
  });
  const sized = (name: string, count: number, each: number, ns: number) => ({
    ...tally(`MPI_${name}`, count, each, ns),
    sizes: [[each, count]],
  });
  const functions = [
    tally('MPI_Init', 1, 0, 3e8 * jitter),
    tally('MPI_Finalize', 1, 0, 4e7 * jitter),
    sized('Isend', 1000 * peers.length, 65_536, 2e7 * jitter),
    sized('Irecv', 1000 * peers.length, 65_536, 4e6 * jitter),
    tally('MPI_Waitall', 1000, 0, 1.2e9 * waiting),
    {
      ...sized('Allreduce', 4000, 8, 2e9 * waiting),
      paths: [
        { ...tally('tiny', 3000, 8, 1.1e9 * waiting), accelerated: true },
        { ...tally('op', 1000, 8, 0.9e9 * waiting), accelerated: false },
      ],
    },
    ...LESSER.map((name, at) => tally(`MPI_${name}`, 10 + at, 0, 1e4 * (at + 1) * jitter)),
  ];
  const sent = peers.map((peer) => [peer, 1000, 1000 * 65_536]);
  return { wallNs: 1e10, wasPaused: false, functions, sent, fetched: [], threads: [] };
}

export function syntheticRun(size: number, changes = {}) {
  const base = JSON.parse(
    readFileSync(join(import.meta.dirname, '../fixtures/format-1-run.json'), 'utf8'),
  );
  const ranks = Array.from({ length: size }, (_, rank) => ({
    rank,
    host: `node${Math.floor(rank / RANKS_PER_HOST)}`,
    profile: profileOf(rank, size),
  }));
  const names = [...new Set(ranks.map(({ host }) => host))];
  const per_rank = timeByRank(ranks, names);
  return {
    ...base,
    command: ['./solver', '--steps', '1000'],
    ranks: size,
    hosts: names.map((name, at) => ({
      name,
      ranks: Math.min(RANKS_PER_HOST, size - at * RANKS_PER_HOST),
    })),
    wall_seconds: 10.5,
    counted_ranks: size,
    mpi_seconds: 10 * size,
    partial: false,
    paused: false,
    missing: [],
    positions: [],
    awaited: awaitedRank(per_rank),
    calls: sumCalls(ranks),
    per_rank,
    traffic: sumTraffic(ranks, size),
    ...changes,
  };
}
