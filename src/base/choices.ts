import leven from 'leven';
import { Refusal } from './errors.ts';

/** Suggests the nearest choice. */
export function unknownChoice(what: string, text: string, choices: readonly string[]): Refusal {
  const distance = (choice: string): number => leven(text.toLowerCase(), choice);
  const [nearest] = choices.toSorted((a, b) => distance(a) - distance(b));
  const hint = nearest !== undefined && distance(nearest) <= 2 ? ` Did you mean '${nearest}'?` : '';
  return new Refusal(`unknown ${what} '${text}'.${hint} Choose from: ${choices.join(', ')}.`);
}

/** The choice that `text` names, in any case. */
export function chooseFrom<Choice extends string>(
  what: string,
  text: string,
  choices: readonly Choice[],
): Choice {
  const found = choices.find((choice) => choice === text.trim().toLowerCase());
  if (found === undefined) throw unknownChoice(what, text, choices);
  return found;
}
