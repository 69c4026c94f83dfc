// The classic rules file of Open MPI's tuned component.
import type { Finding } from '../findings.ts';
import type { Value } from './cursor.ts';
import { type Field, hasDigit, splitFields } from './fields.ts';
import { TUNED_COLUMNS, tunedLayout } from './layout.ts';
import { BLOCKS, type ListCursor, RULES } from './lists.ts';
import { COLLECTIVES, tunedAlgorithms } from './names.ts';
import { watchRepeats } from './order.ts';
import { readBest } from './reading.ts';
import type { Release } from './release.ts';

import { readHeader, whyNoFifthColumn } from './tuned-header.ts';
import { checkTunedUse, type TunedBlock, type TunedRule } from './tuned-use.ts';
import { quote, suggestAlgorithm, suggestCollective } from './wording.ts';

const COLUMNS = 'message size, algorithm, fan-in/out and segment size';
const HEADINGS =
  'start with the number of collectives, each collective with its id and its number of communicator sizes, and each of those with the size and its number of rules';

class TunedReader {
  /** The collectives for which some rule chooses an algorithm. */
  readonly ruled: string[] = [];
  readonly #cursor: ListCursor;
  readonly #hasFifthColumn: boolean;
  #toldOfFifthColumn = false;

  constructor(cursor: ListCursor, hasFifthColumn: boolean) {
    this.#cursor = cursor;
    this.#hasFifthColumn = hasFifthColumn;
  }

  // file := N collective{N}
  file(): void {
    const cursor = this.#cursor;
    const checkRepeat = watchRepeats(cursor, COLLECTIVES);
    const { count, items } = cursor.list({ noun: 'collective', heading: 4 }, () =>
      checkRepeat(this.#collective()),
    );
    if (count.value > COLLECTIVES.length && count.value === items.length) {
      cursor.reject(
        count.line,
        `there are only ${COLLECTIVES.length} collectives`,
        'give each once',
      );
    } else if (count.value === 0 && !cursor.peek() && items.length === 0) {
      cursor.report('warning', count.line, 'the file has no rules, and so no effect');
    }
  }

  // collective := id N block{N}
  #collective(): Value {
    const cursor = this.#cursor;
    const id = cursor.int('collective id', suggestCollective);
    if (id.value >= COLLECTIVES.length) {
      cursor.reject(id.line, `there is no collective ${id.value}`, suggestCollective(''));
    }
    const name = COLLECTIVES[id.value] ?? '';
    const algorithms = tunedAlgorithms(cursor.source.release, name);
    const { items } = cursor.list(BLOCKS, () => this.#block(algorithms));
    checkTunedUse(cursor, { name, line: id.line, algorithms, blocks: items });
    if (items.some(({ rules }) => rules.some(({ algorithm }) => algorithm.value > 0)))
      this.ruled.push(name);
    return id;
  }

  // block := comm_size N rule{N}
  #block(algorithms: readonly string[]): TunedBlock {
    const cursor = this.#cursor;
    const size = cursor.int('communicator size');
    const { items } = cursor.list(RULES, (index) => {
      const rule = this.#rule(algorithms);
      if (index === 0 && rule.size.value > 0) {
        const problem = `the first message size is ${rule.size.value}, not 0`;
        cursor.reject(
          rule.size.line,
          problem,
          "write 0, or put the rule '0 0 0 0' first and raise the count",
        );
      }
      return rule;
    });
    return { size, rules: items };
  }

  // rule := msg_bytes algorithm faninout segsize [max_requests]
  #rule(algorithms: readonly string[]): TunedRule {
    const cursor = this.#cursor;
    const size = cursor.messageSize('any base');
    const columns = cursor.mode === 'layout' ? 1 + this.#restOfRow(size.line) : TUNED_COLUMNS;
    if (cursor.mode === 'exact') this.#checkNamedAlgorithm(size.line, algorithms);
    const algorithm = cursor.int('algorithm', (word) => suggestAlgorithm(word, algorithms));
    if (columns < TUNED_COLUMNS || columns > TUNED_COLUMNS + 1) {
      const effect = `${cursor.source.release.name} counts numbers, not lines, so all that follows shifts`;
      cursor.report(
        'error',
        size.line,
        `this rule has ${columns} numbers: ${effect}; write ${COLUMNS}`,
      );
      cursor.position += columns - 2;
      return { size, algorithm: { ...algorithm, value: Number.NaN } };
    }
    cursor.int('fan-in/out');
    const { line } = cursor.int('segment size');
    if (this.#hasFifthColumn) this.#maxRequests(columns, line);
    else if (columns > TUNED_COLUMNS) this.#refuseFifthColumn(cursor.take());
    if (line !== size.line && cursor.peek()?.line === line) {
      const effect = `${cursor.source.release.name} ends this rule in the middle of line ${line}`;
      cursor.report('warning', size.line, `${effect}; write ${COLUMNS} on one line`);
    }
    return { size, algorithm };
  }

  /** Five columns with a name among them pass for four. */
  #checkNamedAlgorithm(line: number, algorithms: readonly string[]): void {
    const cursor = this.#cursor;
    const next = cursor.peek();
    if (!this.#hasFifthColumn || !next || hasDigit(next) || this.#restOfRow(line) !== TUNED_COLUMNS)
      return;
    const effect = `${cursor.source.release.name} skips ${quote(next.text)} and takes the fan-in/out as the algorithm`;
    cursor.report('error', line, `${effect}; ${suggestAlgorithm(next.text, algorithms)}`);
  }

  #restOfRow(line: number): number {
    const { position, source } = this.#cursor;
    const { ruleStarts, remarks } = source.layout;
    for (let length = 0; ; length++) {
      const field = source.fields[position + length];
      if (field?.line !== line || ruleStarts.has(field) || remarks.has(field)) return length;
    }
  }

  /** Open MPI takes it if the next character, after blanks, is a digit. */
  #maxRequests(columns: number, line: number): void {
    const cursor = this.#cursor;
    const next = cursor.peek();
    if (next?.line !== line) return;
    if (/^[ \t]+$/.test(cursor.gap()) && /^\d/.test(next.text)) {
      cursor.int('maximum of requests');
    } else if (columns > TUNED_COLUMNS) {
      const effect = `${cursor.source.release.name} takes the fifth column for the start of what follows`;
      cursor.report('error', cursor.take().line, `${effect}; write only digits, after a space`);
    }
  }

  #refuseFifthColumn({ line }: Field): void {
    if (!this.#toldOfFifthColumn) {
      this.#cursor.report('error', line, whyNoFifthColumn(this.#cursor.source.release));
    }
    this.#toldOfFifthColumn = true;
  }
}

export function readTuned(
  text: string,
  release: Release,
): { findings: Finding[]; ruled: string[] } {
  const header = readHeader(splitFields(text), release);
  const { fields, hasFifthColumn } = header;
  const source = { text, fields, layout: tunedLayout(fields), release };
  let ruled: string[] = [];
  const read = (cursor: ListCursor): void => {
    const reader = new TunedReader(cursor, hasFifthColumn);
    if (cursor.mode === 'exact') ruled = reader.ruled;
    reader.file();
  };
  const findings = [...header.findings, ...readBest(source, { read, headings: HEADINGS })];
  return { findings, ruled };
}

export function checkTuned(text: string, release: Release): Finding[] {
  return readTuned(text, release).findings;
}
