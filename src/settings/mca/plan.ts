// What to deliver for the han.* and mca.* settings, and what to say about them.
import { Refusal } from '../../base/errors.ts';
import { shortened } from '../../base/units.ts';
import { enforceFindings } from '../findings.ts';
import { type Catalogue, lookUp, mainName, withComponentFiles } from './catalogue.ts';
import { checkParameter } from './check.ts';
import { checkCombination, missingSwitches, type Values } from './combinations.ts';
import { asksForHan, whyHanIsUnused } from './han.ts';
import { keyOf } from './keys.ts';
import { checkNamedRules, rulesNamedBy } from './named-rules.ts';
import { isError, type Problem } from './problem.ts';
import {
  filesIn,
  overrideFile,
  overridingValues,
  valuesInFiles,
  variableFor,
} from './surroundings.ts';
import { warnOfVariable } from './variables.ts';

type Pairs = readonly (readonly [name: string, value: string])[];

export interface Wishes {
  settings: Pairs;
  variables: Pairs;
  env: NodeJS.ProcessEnv;
  ranksPerHost: readonly number[] | undefined;
}

export interface Plan {
  parameters: Map<string, string>;
  notices: string[];
}

function labelOf(name: string): string {
  return shortened(keyOf(name));
}

/** Refuses every error at once; returns the warnings. */
function enforce(problems: readonly (Problem & { name: string })[]): string[] {
  const lines = (chosen: typeof problems): string[] =>
    chosen.map(({ name, message }) => `${labelOf(name)}: ${message}`);
  if (problems.some(isError)) throw new Refusal(lines(problems.filter(isError)).join('\n'));
  return lines(problems);
}

/** Keys may be in any case, but Open MPI's names may not. */
function declaredSpelling(catalogue: Catalogue, name: string): string {
  if (lookUp(catalogue, name)) return name;
  const lower = name.toLowerCase();
  return Object.keys(catalogue.parameters).find((known) => known.toLowerCase() === lower) ?? name;
}

function checkSettings(catalogue: Catalogue, settings: Pairs): Plan {
  const spelt = settings.map(
    ([name, value]) => [declaredSpelling(catalogue, name), value] as const,
  );
  const notices = enforce(
    spelt.flatMap(([name, value]) =>
      checkParameter(catalogue, name, value).map((problem) => ({ ...problem, name })),
    ),
  );
  const parameters = new Map<string, string>();
  for (const [typed, value] of spelt) {
    const name = mainName(catalogue, typed);
    const rules = rulesNamedBy(name, value);
    if (rules) enforceFindings(rules.path, checkNamedRules(rules, catalogue.version));
    if (parameters.has(name) && parameters.get(name) !== (rules?.path ?? value)) {
      const keys = spelt.filter(([other]) => mainName(catalogue, other) === name);
      throw new Refusal(
        `${keys.map(([other]) => labelOf(other)).join(' and ')} are one parameter; keep one`,
      );
    }
    parameters.set(name, rules?.path ?? value);
  }
  return { parameters, notices };
}

/** A switch that a setting or variable turns off stays off; one that a file turns off does not. */
function turnOnSwitches(catalogue: Catalogue, plan: Plan, variables: Values, files: Values): void {
  const { parameters, notices } = plan;
  for (const name of Array.from(parameters.keys())) {
    const values = new Map([...files, ...variables, ...parameters]);
    for (const needed of missingSwitches(catalogue, values, name)) {
      if (parameters.has(needed.name) || variables.has(needed.name)) {
        const source = parameters.has(needed.name) ? keyOf : variableFor;
        notices.push(`${labelOf(name)} has no effect, because ${source(needed.name)} is off`);
      } else {
        parameters.set(needed.name, needed.value);
        notices.push(`setting ${needed.name}=${needed.value}, which ${labelOf(name)} needs`);
      }
    }
  }
}

export function makePlan(installed: Catalogue, wishes: Wishes): Plan {
  const byMainName = (pairs: Pairs): Values =>
    new Map(pairs.map(([name, value]) => [mainName(installed, name), value]));
  const files = valuesInFiles(installed, wishes.env);
  const variables = byMainName(wishes.variables);
  const given = new Map([...files, ...variables, ...byMainName(wishes.settings)]);
  const addOns = filesIn(given.get('mca_base_component_path')?.split(':') ?? []);
  const catalogue = withComponentFiles(installed, addOns);

  const plan = checkSettings(catalogue, wishes.settings);
  const settings = [...plan.parameters.keys()];
  turnOnSwitches(catalogue, plan, variables, files);
  const values = new Map([...given, ...plan.parameters, ...overridingValues(catalogue)]);
  const ranks = wishes.ranksPerHost?.reduce((sum, count) => sum + count, 0);
  plan.notices.push(
    ...settings
      .filter((name) => values.get(name) !== plan.parameters.get(name))
      .map((name) => `${labelOf(name)} has no effect: ${overrideFile(catalogue)} overrides it`),
    ...enforce(
      settings.flatMap((name) =>
        checkCombination(catalogue, values, name, ranks).map((problem) => ({ ...problem, name })),
      ),
    ),
  );
  for (const variable of wishes.variables) {
    const setting = plan.parameters.get(mainName(catalogue, variable[0]));
    // A variable that uses a synonym would beat the setting.
    if (setting !== undefined) plan.parameters.set(variable[0], setting);
    else plan.notices.push(...warnOfVariable(catalogue, values, variable, ranks));
  }
  if ([...settings, ...variables.keys()].some((name) => asksForHan(catalogue, values, name))) {
    const reason = whyHanIsUnused(catalogue, values, wishes.ranksPerHost);
    if (reason) plan.notices.push(reason);
  }
  return plan;
}
