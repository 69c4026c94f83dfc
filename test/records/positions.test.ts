import { expect, test } from 'vitest';
import { positionsOf } from '../../src/measure/profile/positions.ts';
import { explainPositions } from '../../src/records/positions.ts';
import { renderPage } from '../../src/report/html/page.ts';
import { position, runOf, shown, timedOut } from '../report/runs.ts';

const ranksBelow = (size: number) => [...Array(size).keys()];

test('ranks count as ended unless they were told to stop or their host is silent', () => {
  const end = { code: 0, signal: 11 };
  const reports = [{}, { end }, { abort: {} }, { end, toldToStop: true }, { end, isCutOff: true }];
  const positions = positionsOf(
    reports.map((report, rank) => ({ rank, host: 'a', phase: 'running', ...report })),
  );
  expect(positions.filter(({ ended }) => ended).flatMap(({ ranks }) => ranks)).toEqual([1, 2]);
});

test('the odd rank of a halo exchange is named after the job, by stats and in the report', () => {
  const positions = ranksBelow(100).map((rank) =>
    position([rank], rank === 77 ? 'outside MPI' : `MPI_Recv from ${rank + 1}, tag 7`),
  );
  const record = runOf(() => [], { size: 100, ...timedOut(...positions) });
  for (const text of [explainPositions(positions).join('\n'), shown(record)])
    expect(text).toMatch(
      /ranks 0-76, 78-99: MPI_Recv .* \(for 8.00 s\)\n *rank 77: outside MPI \(for 8.00 s\)/,
    );
  expect(renderPage([record], [])).toMatch(/>rank 77<\/td><td[^>]*>outside MPI</);
});

test('where places must be cut, ranks that ended stay', () => {
  const positions = ranksBelow(20).map((rank) => position([rank], `MPI_Function${rank}`));
  const lines = explainPositions([...positions, { ...position([20, 21], 'gone'), ended: true }]);
  expect(lines).toHaveLength(13);
  expect(lines[0]).toContain('ranks 20-21: gone');
});
