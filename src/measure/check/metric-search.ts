// Finds a job's metric in what it prints.
import { createContext, Script } from 'node:vm';
import { shortened } from '../../base/units.ts';
import { JobFailed } from './failure.ts';

/** Output is searched in pieces, which overlap by the longest match that is sure to be found. */
const PIECE = 4 * 1024 * 1024;
const OVERLAP = 64 * 1024;
const PATIENCE_MS = 5000;

/** `([0-9.]+)` would take 1.5 from 1.5e-3, and the full stop of a sentence. Fortran writes D for E. */
const EXPONENT = /^[ed][-+]?\d+/i;
const NUMBER = /^([-+]?(?:(?:\d+|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d*)?|\.\d+)(?:[ed][-+]?\d+)?)\.?$/i;

/** With `1,5` the group would hold 1. */
const MORE_DIGITS = /^(?:,\d+)+(?:\.\d+)?/;
/** What a run that has diverged prints for a number. Fortran fills a field with stars. */
const NO_VALUE = /^ *([-+]?(?:nan|inf(?:inity)?)\b|-\.?\d[\d.]*|\*{3,})/i;

const context = createContext();
const search = new Script('search()');

/** Some patterns never end on some texts, and only a script can be given a time limit. */
function lastMatch(pattern: RegExp, text: string): RegExpExecArray | undefined {
  let last: RegExpExecArray | undefined;
  context.search = (): void => {
    for (const match of text.matchAll(pattern)) if (match[1] !== undefined) last = match;
  };
  search.runInContext(context, { timeout: PATIENCE_MS });
  return last;
}

/** `following` is the text after the group. */
function wholeNumber([all, group = '']: RegExpExecArray, following: string): string {
  const mayGoOn = /^\d+$/.test(group) && all.endsWith(group);
  return (
    group +
    ((EXPONENT.exec(following) ?? (mayGoOn ? MORE_DIGITS.exec(following) : null))?.[0] ?? '')
  );
}

/** The pattern skips `time: nan`, and an earlier line's value must not stand in for it. */
function failedValueIn(text: string, label: string): string | undefined {
  const at = /\p{L}/u.test(label) ? text.lastIndexOf(label) : -1;
  return at < 0
    ? undefined
    : NO_VALUE.exec(text.slice(at + label.length, at + label.length + 80))?.[1];
}

/** Of one stream. */
export class MetricSearch {
  readonly #pattern: RegExp;
  #text = '';
  /** Where the text begins that no search has seen. */
  #fresh = 0;
  #found: string | undefined;
  /** The words before the last match's number. */
  #label = '';
  #gaveUp = false;

  constructor(pattern: RegExp) {
    this.#pattern = new RegExp(pattern, `${pattern.flags.replace(/[dg]/g, '')}dg`);
  }

  add(line: string): void {
    this.#text += `${line}\n`;
    if (this.#text.length > PIECE) this.#search();
  }

  #search(): void {
    const text = this.#text;
    try {
      const match = this.#gaveUp ? undefined : lastMatch(this.#pattern, text);
      const [start, end] = match?.indices?.[1] ?? [];
      if (match && end !== undefined && end >= this.#fresh) {
        this.#found = wholeNumber(match, text.slice(end, end + 40));
        this.#label = /[^\d\n]*$/.exec(text.slice(match.index, start).slice(-80))?.[0].trim() ?? '';
      }
      this.#found = failedValueIn(text.slice(end), this.#label) ?? this.#found;
    } catch {
      this.#gaveUp = true;
    }
    this.#text = text.slice(text.indexOf('\n', text.length - OVERLAP) + 1);
    this.#fresh = this.#text.length;
  }

  /** The first group of the last match. */
  finish(): string | undefined {
    this.#search();
    if (!this.#gaveUp) return this.#found;
    throw new JobFailed(
      'no_metric',
      `the metric's pattern did not get through the job's output in ${PATIENCE_MS / 1000} s; write it without a repetition inside a repetition`,
    );
  }
}

export function metricValue(found: string, output: string): number {
  const digits = NUMBER.exec(found.trim())?.[1];
  const value = Number(digits?.replaceAll(',', '').replace(/d/i, 'e'));
  if (value > 0 && Number.isFinite(value)) return value;
  const problem = Number.isFinite(value)
    ? `and a change is a ratio, so it must be above 0${value === 0 ? '; print more digits, or measure a longer run' : ''}`
    : `which is no number${NO_VALUE.test(found) ? '' : "; put the pattern's first group around the number alone, with a point for decimals"}`;
  throw new JobFailed('no_metric', `the metric is '${shortened(found)}', ${problem}`, output);
}
