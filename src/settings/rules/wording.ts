import { nearest } from '../../base/choices.ts';
import { COLLECTIVES, plainName } from './names.ts';

const LONGEST_SHOWN = 40;

export const DROPS_FILE = 'ignores the whole file';

/** A user's word, shortened, with anything invisible spelt out. */
export function quote(word: string): string {
  const shown = word.slice(0, LONGEST_SHOWN).replace(/[^ \p{L}\p{N}\p{P}\p{S}]/gu, (character) => {
    return `<U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}>`;
  });
  return `'${shown}${word.length > LONGEST_SHOWN ? '...' : ''}'`;
}

/** The name that `word` is a misspelling of, if any. */
export function nearestName(word: string, names: readonly string[]): string | undefined {
  return nearest(plainName(word), names);
}

export function suggestName(word: string, names: readonly string[]): string {
  const name = nearestName(word, names);
  return name === undefined ? `write one of ${names.join(', ')}` : `write '${name}'`;
}

export function numbered(names: readonly string[], first: number): string {
  return names.map((name, index) => `${first + index} ${name}`).join(', ');
}

export function suggestAlgorithm(word: string, algorithms: readonly string[]): string {
  const name = nearestName(word, algorithms);
  if (name !== undefined) return `write ${algorithms.indexOf(name) + 1} for ${name}`;
  return algorithms.length > 0 ? `write one of ${numbered(algorithms, 1)}` : 'write a number';
}

export function suggestCollective(word: string): string {
  const name = nearestName(word, COLLECTIVES);
  if (name !== undefined) return `write ${COLLECTIVES.indexOf(name)} for ${name}`;
  return `write an id from 0 to ${COLLECTIVES.length - 1}, such as 2 for allreduce or 7 for bcast`;
}
