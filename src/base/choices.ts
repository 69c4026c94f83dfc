import leven from 'leven';
import { Refusal } from './errors.ts';

/** The choice that `text` is a slip for. Short words allow one edit or one swap. */
export function nearest(text: string, choices: readonly string[]): string | undefined {
  const typed = text.toLowerCase();
  let best: string | undefined;
  let least = 3;
  for (const choice of choices) {
    if (Math.abs(choice.length - typed.length) >= least) continue;
    const distance = leven(typed, choice.toLowerCase());
    if (distance >= least) continue;
    if (distance === 2 && typed.length < 5 && lettersOf(typed) !== lettersOf(choice)) continue;
    [best, least] = [choice, distance];
  }
  return best;
}

function lettersOf(word: string): string {
  return word.split('').toSorted().join('');
}

export function didYouMean(choice: string | undefined): string {
  return choice === undefined ? '' : ` Did you mean '${choice}'?`;
}

/** Suggests the nearest choice. */
export function unknownChoice(what: string, text: string, choices: readonly string[]): Refusal {
  const hint = didYouMean(nearest(text, choices));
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
