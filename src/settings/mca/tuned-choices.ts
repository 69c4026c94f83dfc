// Who gets to choose an algorithm: a forced one, tuned's rules file, or hpcrun's own collectives.
import { attempt } from '../../base/files.ts';
import { collectivesRuled } from '../rules/check.ts';
import { type Catalogue, isVersion5, titleOf } from './catalogue.ts';
import { isActive, type Values } from './combinations.ts';
import { readNamedRules, rulesNamedBy } from './named-rules.ts';
import { selects } from './selection.ts';

const RULES = 'coll_tuned_dynamic_rules_filename';

/** Each choice that loses, by its parameter. `servesAllreduce` is whether hpcrun's library does. */
export function losingChoices(
  catalogue: Catalogue,
  values: Values,
  servesAllreduce: boolean,
): [name: string, message: string][] {
  const has = (name: string): boolean => isActive(catalogue, name, values.get(name));
  if (!has('coll_tuned_use_dynamic_rules') || !selects(values.get('coll') ?? '', 'tuned'))
    return [];
  const rules = rulesNamedBy(RULES, values.get(RULES) ?? '');
  const ruled =
    (rules && attempt(() => collectivesRuled(readNamedRules(rules), catalogue.version))) ?? [];
  const losers = ruled.flatMap((collective): [string, string][] => {
    const forced = `coll_tuned_${collective}_algorithm`;
    const [file, title] = [`the ${collective} rules in ${rules?.path}`, titleOf(catalogue)];
    if (!has(forced)) return [];
    return isVersion5(catalogue)
      ? [[RULES, `${file} have no effect: in ${title}, ${forced} wins`]]
      : [[forced, `${forced} has no effect where ${file} choose: in ${title}, the file wins`]];
  });
  const forced = 'coll_tuned_allreduce_algorithm';
  const chooser = has(forced) ? forced : ruled.includes('allreduce') && RULES;
  if (chooser && servesAllreduce)
    losers.push([
      chooser,
      `hpcrun serves most MPI_Allreduce calls on one host itself, out of the reach of ${chooser}; add --set coll.priority=-1 to pass them on`,
    ]);
  return losers;
}
