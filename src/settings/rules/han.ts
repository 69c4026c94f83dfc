// The rules file of Open MPI's HAN component.
import type { Finding } from '../findings.ts';
import type { Value } from './cursor.ts';
import { isNumeric, splitFields } from './fields.ts';
import { checkHanUse, type HanBlock, type HanLevel, type HanRule } from './han-use.ts';
import { readAlgorithm, readCollective, readComponent, readLevel } from './han-words.ts';
import { hanLayout } from './layout.ts';
import { BLOCKS, type ListCursor, RULES } from './lists.ts';
import { COLLECTIVES, LEVELS } from './names.ts';
import { watchRepeats } from './order.ts';
import { readBest } from './reading.ts';
import type { Release } from './release.ts';

const HEADINGS =
  'start with the number of collectives, each collective with its name and its number of levels, each level with its id and its number of communicator sizes, and each of those with the size and its number of rules; a rule is a size and a component';

// segments := "[" int* "]"
function readSegments(cursor: ListCursor): void {
  const { name } = cursor.source.release;
  const opens = cursor.isNextInSight();
  const { line } = cursor.take();
  for (let next = cursor.peek(); next && isNumeric(next); next = cursor.peek()) {
    if (cursor.mode === 'layout' && cursor.source.layout.ruleStarts.has(next)) break;
    if (
      cursor.mode === 'layout' &&
      next.line !== line &&
      cursor.ahead().heading.every(({ text }) => text !== ']')
    )
      break;
    cursor.take();
  }
  const closes = cursor.peek()?.text === ']' && cursor.isNextInSight();
  if (cursor.peek()?.text === ']') cursor.take();
  if (opens && closes) {
    const message = `${name} reads the segment sizes in [...] and throws them away`;
    cursor.report('warning', line, `${message}; remove them, and set han.COLLECTIVE_segsize`);
  } else {
    const message = `${name} does not find both ends of this [...] list, and misreads or ignores the file`;
    cursor.report('error', line, `${message}; remove the list, which has no effect`);
  }
}

// rule := msg_bytes component ["@" algorithm] [segments]
function readRule(cursor: ListCursor, collective: string, isFirst: boolean): HanRule {
  const size = cursor.messageSize('decimal');
  if (isFirst && size.value > 1) {
    cursor.reject(size.line, `the first message size is ${size.value}, not 0`, 'write 0');
  } else if (isFirst && size.value === 1) {
    const message = `the first message size is 1, so ${cursor.source.release.name} finds no rule for a barrier or an empty message`;
    cursor.report('warning', size.line, `${message}; write 0`);
  }
  const component = readComponent(cursor);
  if (cursor.peek()?.text.startsWith('@')) readAlgorithm(cursor, collective, component);
  if (cursor.peek()?.text === '[') readSegments(cursor);
  return { size, component };
}

// block := comm_size N rule{N}
function readBlock(cursor: ListCursor, collective: string, isFirst: boolean): HanBlock {
  const size = cursor.int('communicator size');
  if (isFirst && (size.value === 0 || size.value > 1)) {
    cursor.reject(size.line, `the first communicator size is ${size.value}, not 1`, 'write 1');
  } else if (size.value === 0) {
    cursor.reject(size.line, 'the communicator size is 0', 'write 1 or more');
    size.value = Number.NaN;
  }
  const { items } = cursor.list(RULES, (index) => readRule(cursor, collective, index === 0));
  return { size, rules: items };
}

// level := id N block{N}
function readLevelRules(cursor: ListCursor, collective: string): HanLevel {
  const id = readLevel(cursor);
  const { items } = cursor.list(BLOCKS, (index) => readBlock(cursor, collective, index === 0));
  return { id, blocks: items };
}

// collective := (name | id) N level{N}
function readCollectiveRules(cursor: ListCursor): Value {
  const id = readCollective(cursor);
  const name = COLLECTIVES[id.value] ?? '';
  const { items } = cursor.list({ noun: 'level', heading: 4 }, () => readLevelRules(cursor, name));
  const checkRepeat = watchRepeats(cursor, LEVELS);
  for (const level of items) checkRepeat(level.id);
  checkHanUse(cursor, { name, line: id.line, levels: items });
  return id;
}

// file := N collective{N}
function readFile(cursor: ListCursor): void {
  const checkRepeat = watchRepeats(cursor, COLLECTIVES);
  const { count, items } = cursor.list({ noun: 'collective', heading: 6 }, () =>
    checkRepeat(readCollectiveRules(cursor)),
  );
  if (count.value === 0 && items.length === 0) {
    cursor.reject(count.line, 'the number of collectives is 0', 'give at least one');
  }
}

export function checkHan(text: string, release: Release): Finding[] {
  if (!release.atLeast('4.1')) {
    const message = `${release.name} has no HAN, and never reads this file; use Open MPI 4.1 or later`;
    return [{ severity: 'error', line: 1, message }];
  }
  const fields = splitFields(text);
  const source = { text, fields, layout: hanLayout(fields), release };
  return readBest(source, { read: readFile, headings: HEADINGS });
}
