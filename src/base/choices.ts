import leven from 'leven';
import { Refusal } from './errors.ts';

/** The choice that `text` names, in any case, or a refusal that suggests the nearest. */
export function chooseFrom<Choice extends string>(
  what: string,
  text: string,
  choices: readonly Choice[],
): Choice {
  const wanted = text.trim().toLowerCase();
  const found = choices.find((choice) => choice === wanted);
  if (found !== undefined) return found;
  const [nearest] = choices.toSorted((a, b) => leven(wanted, a) - leven(wanted, b));
  const hint =
    nearest !== undefined && leven(wanted, nearest) <= 2 ? ` Did you mean '${nearest}'?` : '';
  throw new Refusal(`unknown ${what} '${text}'.${hint} Choose from: ${choices.join(', ')}.`);
}
