// Who gets to choose an algorithm: a forced one, tuned's rules file, or hpcrun's own collectives.
import { attempt } from '../../base/files.ts';
import { listed } from '../../base/units.ts';
import { type Collective, functionOf } from '../collectives.ts';
import { collectivesRuled } from '../rules/check.ts';
import { type Catalogue, isVersion5, titleOf } from './catalogue.ts';
import { isActive, type Values } from './combinations.ts';
import { readNamedRules, rulesNamedBy } from './named-rules.ts';
import { selects } from './selection.ts';

const RULES = 'coll_tuned_dynamic_rules_filename';

function forcerOf(collective: string): string {
  return `coll_tuned_${collective}_algorithm`;
}

function outOfReach(chooser: string, collectives: readonly Collective[]): [string, string] {
  return [
    chooser,
    `hpcrun serves many ${listed(collectives.map(functionOf))} calls itself, out of the reach of ${chooser}; add --set coll.priority=-1 to pass them on`,
  ];
}

/** Each choice that loses, by its parameter. `served` is what hpcrun's library takes. */
export function losingChoices(
  catalogue: Catalogue,
  values: Values,
  served: readonly Collective[],
): [name: string, message: string][] {
  const has = (name: string): boolean => isActive(catalogue, name, values.get(name));
  if (!has('coll_tuned_use_dynamic_rules') || !selects(values.get('coll') ?? '', 'tuned'))
    return [];
  const rules = rulesNamedBy(RULES, values.get(RULES) ?? '');
  const ruled =
    (rules && attempt(() => collectivesRuled(readNamedRules(rules), catalogue.version))) ?? [];
  const losers = ruled.flatMap((collective): [string, string][] => {
    const forced = forcerOf(collective);
    const [file, title] = [`the ${collective} rules in ${rules?.path}`, titleOf(catalogue)];
    if (!has(forced)) return [];
    return isVersion5(catalogue)
      ? [[RULES, `${file} have no effect: in ${title}, ${forced} wins`]]
      : [[forced, `${forced} has no effect where ${file} choose: in ${title}, the file wins`]];
  });
  const byForce = served.filter((collective) => has(forcerOf(collective)));
  const byFile = served.filter((one) => ruled.includes(one) && !byForce.includes(one));
  return [
    ...losers,
    ...byForce.map((collective) => outOfReach(forcerOf(collective), [collective])),
    ...(byFile.length > 0 ? [outOfReach(RULES, byFile)] : []),
  ];
}
