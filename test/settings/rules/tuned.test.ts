import { expect, test } from 'vitest';
import { check, edit, expectFindings, TUNED, V4, V5 } from './files.ts';

const FIVE_COLUMNS = edit(TUNED, { 6: '0 3 0 0 8', 16: '4096 3 0 8192 16' });
const VERSION_2 = `rule-file-version-2\n${FIVE_COLUMNS}`;

test.each<Record<number, string>>([
  {},
  { 7: '0x10000 04 00 +0' },
  { 7: '65536, 4, 0, 0' },
  { 7: '65536 4 0 0# glued' },
  { 3: '3', 8: '8\n0\n16' },
  { 2: '6', 5: '1', 6: '0 5 0 0', 7: '', 8: '3' },
])('%j is clean', (changes) => {
  for (const version of [V4, V5]) expect(check('tuned', edit(TUNED, changes), version)).toEqual([]);
});

test.each<[Record<number, string>, RegExp]>([
  [{ 7: '64K 4 0 0' }, /^7 error: Open MPI 4.1.4 reads '64K' as 64; write 65536$/],
  [{ 7: '1 MiB 4 0 0' }, /^7 error: .*as 1; write 1048576$/],
  [{ 16: '4096 3 0 8k' }, /^16 error: .*write 8192$/],
  [{ 7: '65,536 4 0 0' }, /^7 error: .*2 numbers \(65, 536\).*write 65536$/],
  [{ 7: '1e6 4 0 0' }, /^7 error: .*2 numbers.*write 1000000$/],
  [{ 7: '0100 4 0 0' }, /^7 error: .*octal, which is 64; write 100$/],
  [{ 7: '65536 4 -1 0' }, /^7 error: the fan-in\/out is negative/],
  [{ 7: '65536 4 0 4294967296' }, /^7 error: the segment size overflows/],
  [{ 6: '8 3 0 0' }, /^6 error: the first message size is 8.*ignores the whole file/],
  [{ 5: '3' }, /^5 error: the count says 3 rules, but 2 follow/],
  [{ 14: '1' }, /^14 error: the count says 1 rule, but 2 follow.*line 16/],
  [{ 1: '1' }, /^1 error: the count says 1 collective, but 2 follow.*line 11/],
  [{ 17: '42' }, /^17 error: .*ignores the rest from '42' on/],
  [{ 17: 'the end' }, /^17 warning: .*skips 'the'/],
  [{ 7: '65536 4 0 0 // from 64 ranks' }, /^7 error: .*reads the digits in '\/\/ from 64 ranks'/],
  [{ 7: '65536 4 0' }, /^7 error: this rule has 3 numbers/],
  [{ 5: '3', 7: '65536 4 0 0\n1024 3 0 0' }, /^8 error: message size 1024 comes after 65536/],
  [{ 4: '2', 8: '1' }, /^8 error: communicator size 1 comes after 2/],
  [{ 11: '2' }, /^11 error: allreduce is given again/],
  [{ 11: 'bcast' }, /^11 error: .*skips 'bcast'.*write 7 for bcast$/],
  [{ 11: '22' }, /^11 error: there is no collective 22/],
  [{ 7: '65536 ring 0 0' }, /^7 error: .*skips 'ring'.*write 4 for ring$/],
  [{ 7: '65536 7 0 0' }, /^7 error: .*no allreduce algorithm 7.*6 rabenseifner$/],
  [{ 4: '8' }, /^4 warning: .*fewer than 8 ranks/],
  [{ 11: '10' }, /^11 warning: tuned has no gatherv/],
  [{ 11: '6' }, /^16 warning: .*message size 0/],
  [{ 11: '0' }, /^15 warning: .*two_proc/],
])('%j gives one finding', (changes, finding) => {
  expectFindings(check('tuned', edit(TUNED, changes)), finding);
});

test('algorithms are those of the release', () => {
  const sparbit = '1 0 1 1 1 0 7 0 0';
  expectFindings(check('tuned', sparbit, V4), /no allgather algorithm 7/);
  expect(check('tuned', sparbit, V5)).toEqual([]);
});

test.each(['4.1.8', '5.0.7', V5])('%s reads version 2', (version) => {
  expect(check('tuned', VERSION_2, version)).toEqual([]);
  expectFindings(check('tuned', FIVE_COLUMNS, version), /^6 error: .*make 'rule-file-version-2'/);
});

test.each(['4.1.7', '5.0.6'])('%s has no version header', (version) => {
  expectFindings(check('tuned', VERSION_2, version), /^1 error: .*knows no version header/);
});

test.each([
  [`\ufeff${VERSION_2}`, /^1 error: .*very first bytes/],
  [`# mine\n${VERSION_2}`, /^2 error: .*very first bytes/],
  [VERSION_2.toUpperCase(), /^1 error: .*write 'rule-file-version-2'$/],
  [VERSION_2.replace('version-2', 'version-3'), /^1 warning: .*as version 2/],
  [VERSION_2.replace('0 3 0 0 8', '0 ring 0 0 8'), /^7 error: .*write 4 for ring$/],
  [VERSION_2.replace('0 0 8', '0 0,8'), /^7 error: .*fifth column/],
])('version 2 with mistake %#', (file, finding) => {
  expectFindings(check('tuned', file, V5), finding);
});

test('JSON is for Open MPI 6', () => {
  const json = '{"rule_file_version": 3, "collectives": {}}';
  expectFindings(check('tuned', json, V5), /^1 error: JSON rules need Open MPI 6/);
  expectFindings(check('tuned', json, '6.0.0'), /^1 warning: hpcrun does not check JSON/);
});

test('independent mistakes come in one pass', () => {
  const file = edit(TUNED, { 5: '3', 7: '64K 4 0 0', 10: '8 9 0 0', 14: '1' });
  expectFindings(
    check('tuned', file),
    /^5 error/,
    /^7 error/,
    /^10 error: the first/,
    /^10 error: .*algorithm 9/,
    /^14 error/,
  );
});

test('checking stops after 1000 errors', () => {
  const rules = Array.from({ length: 1500 }, (_, index) => `${index}K 3 0 0\n`).join('');
  const found = check('tuned', `1\n2\n1\n1\n1500\n${rules}`);
  expect(found).toHaveLength(1001);
  expect(found.at(-1)).toMatch(/checking stops/);
});

test('a wrong count is found where the numbers happen to make other rules', () => {
  const file = '1\n15\n3\n1\n2\n0 1 4 8192\n4\n1\n0 1 2 0\n16\n1\n0 0 0 0\n';
  expectFindings(check('tuned', file), /^5 error: the count says 2 rules, but 1/);
});

test('two wrong counts that cancel out are both found', () => {
  expectFindings(check('tuned', edit(TUNED, { 5: '3', 14: '1' })), /^5 error/, /^14 error/);
});
