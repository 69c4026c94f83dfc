// OMPI_MCA_* variables. They may be a site's or a module's, so they get warnings and nothing more.
import { type Catalogue, mainName } from './catalogue.ts';
import { checkParameter } from './check.ts';
import { checkCombination, missingSwitches, type Values } from './combinations.ts';
import { rulesNamedBy, summariseNamedRules } from './named-rules.ts';
import { type Problem, warning } from './problem.ts';
import { variableFor } from './surroundings.ts';

export function warnOfVariable(
  catalogue: Catalogue,
  values: Values,
  [typed, value]: readonly [string, string],
  ranks: number | undefined,
): string[] {
  const name = mainName(catalogue, typed);
  const rules = rulesNamedBy(name, value);
  const inContext = (): Problem[] => [
    ...missingSwitches(catalogue, values, name).map((needed) =>
      warning(`it has no effect without ${variableFor(needed.name)}=${needed.value}`),
    ),
    ...checkCombination(catalogue, values, name, ranks),
    ...(rules ? summariseNamedRules(rules, catalogue.version) : []),
  ];
  const alone = checkParameter(catalogue, typed, value);
  return (alone.length > 0 ? alone : inContext()).map(
    ({ message }) => `warning: ${variableFor(typed)}: ${message}`,
  );
}
