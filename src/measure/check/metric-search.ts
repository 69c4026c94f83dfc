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

/** Of one stream. */
export class MetricSearch {
  readonly #pattern: RegExp;
  #text = '';
  /** Where the text begins that no search has seen. */
  #fresh = 0;
  #found: string | undefined;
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
      if (end !== undefined && end >= this.#fresh)
        this.#found = text.slice(start, end) + (EXPONENT.exec(text.slice(end, end + 8))?.[0] ?? '');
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
    ? 'and a change is a ratio, so it must be above 0; print more digits, or measure a longer run'
    : "which is no number; put the pattern's first group around the number alone";
  throw new JobFailed('no_metric', `the metric is '${shortened(found)}', ${problem}`, output);
}
