// Whether a ratio of times, new over old, is a regression.
import { Refusal } from '../base/errors.ts';
import type { Estimate } from './paired.ts';

export type Verdict = 'pass' | 'regression' | 'inconclusive';
/** `unsure`: the estimate is slower by more than the threshold, and its lower end is not. */
export type Finding = 'slower' | 'unsure' | 'same' | 'faster';

/** So that 110 over 100 is not beyond 10%, however it rounds. */
export const SLACK = 1e-9;

/** As a fraction. A bare 0.1 could be meant either way. */
export function parseThreshold(text: string): number {
  const [, number, sign] = /^(\d{1,6}(?:\.\d*)?|\.\d+) ?(%)?$/.exec(text.trim()) ?? [];
  const percent = Number(number);
  if (Number.isNaN(percent) || (!sign && percent > 0 && percent < 1))
    throw new Refusal(`--threshold takes a percentage such as 10% or 0.5%, not '${text}'`);
  return percent / 100;
}

export function judgeRatio({ value, low, high }: Estimate, threshold: number): Finding {
  const limit = 1 + threshold + SLACK;
  if (low > limit) return 'slower';
  if (value > limit) return 'unsure';
  return high * limit < 1 ? 'faster' : 'same';
}

/** No finding at all is no pass. */
export function verdictOf(findings: readonly Finding[]): Verdict {
  if (findings.includes('slower')) return 'regression';
  return findings.length === 0 || findings.includes('unsure') ? 'inconclusive' : 'pass';
}
