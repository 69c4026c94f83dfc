// Rank arithmetic: how many ranks each host gets, and in which order.
import type { Placement } from './job.ts';

/** One at a time to each host in turn that has room, until `ranks` or the room run out. */
function dealInTurn(ranks: number, room: readonly number[]): number[] {
  const order: number[] = [];
  let open = room.map((_, index) => index);
  for (let round = 0; order.length < ranks && open.length > 0; round++) {
    open = open.filter((index) => (room[index] ?? 0) > round);
    for (const index of open.slice(0, ranks - order.length)) order.push(index);
  }
  return order;
}

function fillInOrder(ranks: number, room: readonly number[]): number[] {
  const order: number[] = [];
  for (const [index, free] of room.entries())
    for (let taken = 0; taken < free && order.length < ranks; taken++) order.push(index);
  return order;
}

/** For each rank that fits, the index of its host. */
export function assignRanks(
  ranks: number,
  room: readonly number[],
  placement: Placement | undefined,
): number[] {
  return (placement === 'cyclic' ? dealInTurn : fillInOrder)(ranks, room);
}

/** Ranks beyond the slots are shared out evenly, as far as `limits` allow. */
export function countRanks(
  ranks: number,
  hosts: readonly { slots: number; limit: number }[],
  placement: Placement | undefined,
): number[] {
  const seated = assignRanks(
    ranks,
    hosts.map(({ slots }) => slots),
    placement,
  );
  const extra = dealInTurn(
    ranks - seated.length,
    hosts.map(({ slots, limit }) => limit - slots),
  );
  const counts = hosts.map(() => 0);
  for (const index of [...seated, ...extra]) counts[index] = (counts[index] ?? 0) + 1;
  return counts;
}
