import { expect, test } from 'vitest';
import { renderPage } from '../../src/report/html/page.ts';
import { runMarkdown } from '../../src/report/profile/view.ts';
import { calls, runOf, shown } from './runs.ts';

const exchange = (functions) =>
  runOf(() => functions, { size: 2, sentBy: (rank) => [[1 - rank, 1000, 8000]] });
const immediate = (name: string) => (room: number) =>
  exchange([calls('Isend', 1000, 0.1, 8), calls(name, 1000, 0.2, room)]);
const persistent = (room: number) =>
  exchange([
    calls('Send_init', 1, 0),
    calls('Recv_init', 1, 0),
    calls('Startall', 1000, 0.2, 8 + room),
  ]);
const textsOf = (record) => [
  shown(record),
  shown(record, { all: true }),
  runMarkdown(record, {}),
  renderPage([record], []),
];

test.each([
  ['Irecv', immediate('Irecv')],
  ['Imrecv', immediate('Imrecv')],
  ['Startall', persistent],
])("%s's room is told from data where it is much more", (name, runWith) => {
  for (const text of textsOf(runWith(2 ** 20))) {
    expect(text).toContain(
      `${name}: 1.95 GiB is room posted; the counted sends fill at most 15.6 KiB of it`,
    );
    expect(text).not.toContain('bytes are exact');
  }
  expect(textsOf(runWith(8)).join('')).not.toContain('is room posted');
  expect(shown(runWith(2 ** 20))).not.toMatch(new RegExp(`^sizes .*${name}`, 'm'));
});

test("a persistent collective's bytes are not taken for room", () => {
  const functions = [
    calls('Recv_init', 1, 0),
    calls('Bcast_init', 1, 0),
    calls('Start', 9, 1, 1e6),
  ];
  expect(shown(exchange(functions))).not.toContain('room posted');
});
