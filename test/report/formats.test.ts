import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { toJson } from '../../src/report/json.ts';
import { clip, widthOf, wrap } from '../../src/report/lines.ts';
import { markdownText, toCsv, toMarkdown } from '../../src/report/sheet.ts';

test.each([
  ['=1+1', "'=1+1"],
  ['+1', "'+1"],
  ['-1', "'-1"],
  ['@SUM(A1)', "'@SUM(A1)"],
  [' =1', "' =1"],
  ['＝1', "'＝1"],
  ['\t=1', String.raw`\x09=1`],
  ['a;=1', `"a;'=1"`],
  ['"=1', `"'""=1"`],
  ['a,"b"', '"a,""b"""'],
  ['a\r\nb', String.raw`a\x0d\x0ab`],
  ['a\u202eb\u2028', String.raw`a\u202eb\u2028`],
  ['in-place', 'in-place'],
  [-1.5, '-1.5'],
  [2 ** 33, '8589934592'],
  [0, '0'],
  [null, ''],
  [Number.NaN, ''],
])('the CSV cell %j is %s', (cell, text) => {
  expect(toCsv({ columns: ['a', 'b'], rows: [[cell, 1]] })).toBe(`a,b\n${text},1\n`);
});

test.each([
  ['a|b', String.raw`a\|b`],
  [String.raw`a\|b`, String.raw`a\\\|b`],
  ['<img src=x>&lt;', String.raw`\<img src=x\>\&lt;`],
  ['![a](b)', String.raw`\!\[a\](b)`],
  ['https://a.b WWW.c.d', String.raw`https\://a.b WWW\.c.d`],
  ['@all :+1: #1', String.raw`@&#8288;all \:+1: \#1`],
  ['_a_ *b* ~c~', String.raw`\_a\_ \*b\* \~c\~`],
  ['    - a', String.raw`\- a`],
  ['1. a', String.raw`1\. a`],
  ['a\n\u2066b', String.raw`a\\x0a\\u2066b`],
  ['MPI_Comm_dup -1.5', 'MPI_Comm_dup -1.5'],
])('the Markdown for %j is %s', (text, markdown) => {
  expect(markdownText(text)).toBe(markdown);
});

test('a Markdown table aligns numbers right, and leaves what is not known empty', () => {
  expect(
    toMarkdown({
      columns: ['a', 'b'],
      rows: [
        ['x', 1],
        ['y', null],
      ],
    }),
  ).toBe('| a | b |\n|---|--:|\n| x | 1 |\n| y |  |\n');
});

test('JSON has the value that JSON.stringify gives', () => {
  const sameValue = fc.property(fc.object({ maxDepth: 4 }), (value) => {
    expect(JSON.stringify(JSON.parse(toJson(value)))).toBe(JSON.stringify(value));
  });
  fc.assert(sameValue, { seed: 1, numRuns: 200 });
});

test('JSON is indented, with a list of numbers on one line', () => {
  expect(toJson({ a: [{ b: [1, 2] }], c: {} })).toBe(
    '{\n  "a": [\n    {\n      "b": [1,2]\n    }\n  ],\n  "c": {}\n}\n',
  );
});

test('lines break at spaces, and never inside a character', () => {
  expect(wrap('one two three four', 7, 9)).toEqual(['one two', 'three', 'four']);
  expect(wrap('abcdefghijklmnop', 6, 2)).toEqual(['abcdef', 'ghi...']);
  expect(clip('😀😀😀😀', 6)).toBe('😀...');
  expect(widthOf('計算a')).toBe(5);
});
