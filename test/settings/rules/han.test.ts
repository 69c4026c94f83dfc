import { expect, test } from 'vitest';
import { check, edit, expectFindings, HAN, V4, V5 } from './files.ts';

test.each([V4, V5])('a valid file is clean on %s', (version) => {
  expect(check('han', HAN, version)).toEqual([]);
});

const ON_BOTH: [Record<number, string>, RegExp][] = [
  [{ 9: '64K han' }, /^9 error: .*as 64, takes 'K' as the component.*write 65536$/],
  [{ 9: '0x100 han' }, /^9 error: .*takes 'x100' as the component.*write 256$/],
  [{ 10: '016' }, /^10 error: .*octal, which is 14; write 16$/],
  [{ 20: '-1 tuned' }, /^20 error: .*negative/],
  [{ 8: '8 han' }, /^8 error: the first message size is 8.*ignores the whole file/],
  [{ 8: '1 han' }, /^8 warning: the first message size is 1/],
  [{ 6: '4' }, /^6 error: the first communicator size is 4.*write 1$/],
  [{ 7: '3' }, /^7 error: the count says 3 rules, but 2 follow.*line 10/],
  [{ 18: '1' }, /^18 error: the count says 1 rule, but 2 follow.*from line 20 on; write 2$/],
  [{ 5: '1' }, /^5 error: the count says 1 communicator size, but 2/],
  [{ 3: '2' }, /^3 error: the count says 2 levels, but 1/],
  [{ 1: '3' }, /^1 error: the count says 3 collectives.*end on line 20/],
  [{ 11: '' }, /^10 error: a field is missing or extra .* line 12/],
  [{ 9: '0 han' }, /^9 error: message size 0 is given twice.*line 8/],
  [{ 13: '2', 20: '4096 han' }, /^13 error: allreduce is given again.*line 2/],
  [{ 2: 'MPI_Allreduce' }, /^2 error: there is no collective.*write 'allreduce'$/],
  [{ 13: '22' }, /^13 error: there is no collective '22'/],
  [{ 15: '3' }, /^15 error: there is no level/],
  [{ 20: '4096 TUNED' }, /^20 error: there is no component 'TUNED'.*write 'tuned'$/],
  [{ 20: '4096 3' }, /^20 error: the component is a number.*'tuned'$/],
  [{ 20: `4096 ${'x'.repeat(500)}` }, /^20 error: there is no component 'x{40}\.\.\.'/],
  [{ 20: '4096 tuned# large' }, /^20 error: '#' is taken as part of the component/],
  [{ 20: '4096\u00a0tuned' }, /^20 error: '<U\+00A0>' is taken as part of the component/],
  [{ 12: '0 han // small' }, /^12 error: '\/\/ small' is taken for the collective/],
  [{ 20: '4096 tuned @simple' }, /^20 error: .*drops '@simple'/],
  [{ 8: '0 han , @simple' }, /^8 error: .*drops '@simple'/],
  [{ 8: '0 han [1024 2048]' }, /^8 warning: .*throws them away/],
  [{ 8: '0 han [1024' }, /^8 error: .*both ends/],
  [{ 8: '0 han [1024,]' }, /^8 error: .*both ends/],
  [{ 13: 'scan' }, /^13 warning: HAN has no scan/],
  [{ 13: 'barrier' }, /^20 warning: .*message size 0/],
  [{ 20: '4096 libnbc' }, /^20 warning: libnbc has only non-blocking/],
  [{ 20: '4096 adapt' }, /^20 warning: .*mca.coll_adapt_priority/],
];

test.each(ON_BOTH)('%j gives one finding', (changes, finding) => {
  for (const version of [V4, V5])
    expectFindings(check('han', edit(HAN, changes), version), finding);
});

test.each<[Record<number, string>, RegExp]>([
  [{ 4: 'global_communicator' }, /^4 error: .*skips 'global_communicator'.*write 2, since/],
  [{ 8: '0 han @simple' }, /^8 error: .*drops '@simple'.*needs Open MPI 5.0/],
  [{ 8: '0 han @ 2' }, /^8 error: .*digits of '@2'/],
  [{ 9: '65536 tuned' }, /^9 error: tuned at the global level crashes Open MPI 4.1.4/],
  [{ 9: '65536 basic' }, /^9 error: basic at the global level crashes/],
  [{ 4: '1', 8: '0 tuned', 9: '8 basic', 12: '0 tuned' }, /^4 warning: .*never uses .* level 1/],
  [{ 12: `0 han #${'='.repeat(31)}` }, /^12 warning: .*overruns a buffer/],
])('%j is for 5.0 only', (changes, finding) => {
  expectFindings(check('han', edit(HAN, changes), V4), finding);
  expect(check('han', edit(HAN, changes), V5)).toEqual([]);
});

test.each<[Record<number, string>, ...RegExp[]]>([
  [{ 8: '0 han @simpel' }, /^8 error: there is no allreduce algorithm.*write 'simple'$/],
  [{ 19: '0 han @reproducible' }, /^19 error: there is no bcast algorithm/],
  [{ 19: '0 han @3' }, /^19 error: .*0 default, 1 intra, 2 simple$/],
  [{ 8: '0 han@simple' }, /^8 error: .*space before the @/],
  [{ 13: 'allgatherv', 19: '0 han @simple' }, /^13 warning/, /^19 error: .*crashes .* MPI_Init/],
  [{ 15: 'intra_node' }, /^19 warning: han runs only at the global level/],
  [{ 4: 'intra_node' }, /^4 warning: .*runs as reduce and bcast/],
])('%j on 5.0', (changes, ...findings) => {
  expectFindings(check('han', edit(HAN, changes), V5), ...findings);
});

test('independent mistakes come in one pass', () => {
  const file = edit(HAN, {
    2: 'alreduce',
    4: 'global_communicator',
    7: '3',
    9: '64K han',
    18: '3',
    20: '4096 tunde\n64 han',
  });
  expectFindings(
    check('han', file),
    /^2 error/,
    /^4 error/,
    /^7 error/,
    /^9 error/,
    /^20 error/,
    /^21 error: message size 64 comes after 4096/,
  );
});

test('a rule that passes for a heading is not lost silently', () => {
  const file = '1\nbcast\n1\n2\n3\n1\n1\n0 han\n4\n0 tuned\n64\n1\n0 han\n';
  expect(check('han', file).join('\n')).toMatch(/^(?:9|10) error/m);
});

test('an algorithm after a stray word is dropped', () => {
  expectFindings(
    check('han', edit(HAN, { 8: '0 han fast @simple' }), V5),
    /^8 warning/,
    /^8 error: .*drops '@simple'/,
  );
});

test('a release without HAN never reads the file', () => {
  expectFindings(check('han', HAN, '4.0.7'), /^1 error: Open MPI 4.0.7 has no HAN/);
});
