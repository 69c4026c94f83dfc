import leven from 'leven';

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
