import { expect, test, vi } from 'vitest';
import { offsetOf } from '../../src/launch/clock-offsets.ts';
import { createFrameReader } from '../../src/launch/keeper-channel.ts';
import { RollCall } from '../../src/launch/roll-call.ts';
import { isDoomed } from '../../src/launch/supervision.ts';

test("messages are joined for each node, amid a login's noise and across a cut character", () => {
  const heard: unknown[] = [];
  const lines = [
    'Welcome',
    'hpcr a +{"type":"file","problem":"\u00c3',
    '1: hpcr b .{"type":"done"}',
    'hpcr a .\u00a9"}',
    'hpcr a .{',
  ];
  lines.forEach(createFrameReader((node, message) => heard.push([node, message])));
  expect(heard).toEqual([
    ['b', { type: 'done' }],
    ['a', { type: 'file', problem: 'é' }],
  ]);
});

test('a clock is corrected only where it must be wrong', () => {
  expect(offsetOf(100, 190, 200)).toBe(0);
  expect(offsetOf(100, 5150, 200)).toBe(5000);
});

test('the roll call answers each MPI_Init once, and an absence is final', () => {
  vi.useFakeTimers();
  const announced: number[] = [];
  const roll = new RollCall(2, 1000, (init) => announced.push(init));
  const hear = (inits: number, phase: string, earlier: number) =>
    roll.hear({ inits, phase } as never, earlier);
  hear(1, 'in_init', 0);
  hear(1, 'in_mpi', 1);
  expect(announced).toEqual([]);
  hear(1, 'in_init', 0);
  vi.runAllTimers();
  hear(2, 'in_mpi', 1);
  vi.runAllTimers();
  hear(2, 'in_init', 1);
  vi.useRealTimers();
  expect(announced).toEqual([1, 0]);
});

const ended = (code: number) => ({ end: { code, signal: 0 } });

test.each([
  [
    'one failed after MPI_Finalize',
    false,
    { phase: 'finalized', inits: 1, ...ended(3) },
    { phase: 'finalized', inits: 1 },
  ],
  [
    'one of a plain job succeeded',
    false,
    { phase: 'before_mpi', inits: 0, ...ended(0) },
    { phase: 'before_mpi', inits: 0 },
  ],
  [
    'one left without MPI_Finalize',
    true,
    { phase: 'in_mpi', inits: 1, ...ended(0) },
    { phase: 'in_mpi', inits: 1 },
  ],
  [
    "one skipped a script's second program",
    true,
    { phase: 'finalized', inits: 1, ...ended(0) },
    { phase: 'in_init', inits: 2 },
  ],
])('when %s, doomed is %s', (_, expected, ...ranks) => {
  expect(isDoomed(ranks as never)).toBe(expected);
});
