// Judges the values of settings, wherever they were written.
import { messageOf, Refusal } from '../base/errors.ts';
import { type Assignment, isInherited, parseValue } from '../settings/assignment.ts';
import { type Catalogue, lookUp, mainName } from '../settings/mca/catalogue.ts';
import { checkParameter } from '../settings/mca/check.ts';
import { checkCombination, type Values, valueOf } from '../settings/mca/combinations.ts';
import { asksForHan, whyHanIsUnused } from '../settings/mca/han.ts';
import { parameterOf } from '../settings/mca/keys.ts';
import { error, isError, type Problem, warning } from '../settings/mca/problem.ts';
import { valuesInFiles } from '../settings/mca/surroundings.ts';
import { warnOfVariable } from '../settings/mca/variables.ts';
import type { ChosenMpi } from './config-check-mpi.ts';

export type Verdict = Problem & { assignment: Assignment };

function valuesAmong(catalogue: Catalogue, assignments: readonly Assignment[]): Values {
  const values = valuesInFiles(catalogue, process.env);
  for (const { key, text } of assignments) {
    const name = parameterOf(key);
    if (name !== undefined) values.set(mainName(catalogue, name), text);
  }
  return values;
}

/** What Open MPI uses for a parameter that no setting names. */
export async function openMpiValue(key: string, chosen: ChosenMpi): Promise<string> {
  const catalogue = await chosen.catalogue();
  const name = parameterOf(key) ?? key;
  const parameter = lookUp(catalogue, name);
  if (parameter) return valueOf(catalogue, valuesAmong(catalogue, []), parameter.name);
  throw new Refusal(checkParameter(catalogue, name, '')[0]?.message ?? `${key} is not set`);
}

export async function judgeAlone(key: string, text: string, chosen: ChosenMpi): Promise<Problem[]> {
  try {
    parseValue(key, text);
  } catch (failure) {
    return [error(`${key}: ${messageOf(failure)}`)];
  }
  const name = parameterOf(key);
  if (name === undefined) return [];
  const obstacle = await chosen.obstacle();
  if (obstacle) return [warning(`${key} ${obstacle}`)];
  return checkParameter(await chosen.catalogue(), name, text.trim());
}

function judgeBesideOthers(
  { key, text, origin }: Assignment,
  catalogue: Catalogue,
  values: Values,
): Problem[] {
  const typed = parameterOf(key) ?? key;
  const name = mainName(catalogue, typed);
  if (values.get(name) !== text) return [];
  if (!isInherited(origin)) return checkCombination(catalogue, values, name, undefined);
  return warnOfVariable(catalogue, values, [typed, text], undefined).map((line) =>
    warning(line.replace(/^warning: \S+: /, '')),
  );
}

function judgeParameters(assignments: readonly Assignment[], catalogue: Catalogue): Verdict[] {
  const values = valuesAmong(catalogue, assignments);
  const verdicts = assignments.flatMap((assignment) =>
    judgeBesideOthers(assignment, catalogue, values).map((problem) => ({ ...problem, assignment })),
  );
  const asker = assignments.findLast(({ key }) =>
    asksForHan(catalogue, values, parameterOf(key) ?? key),
  );
  const unused = asker && whyHanIsUnused(catalogue, values, undefined);
  return unused ? [...verdicts, { ...warning(unused), assignment: asker }] : verdicts;
}

/** Each by itself, and then the sound ones together; later wins. */
export async function judgeAll(
  assignments: readonly Assignment[],
  chosen: ChosenMpi,
): Promise<Verdict[]> {
  const verdicts: Verdict[] = [];
  const parameters: Assignment[] = [];
  for (const assignment of assignments) {
    const { key, text, origin } = assignment;
    const problems = isInherited(origin) ? [] : await judgeAlone(key, text, chosen);
    verdicts.push(...problems.map((problem) => ({ ...problem, assignment })));
    if (parameterOf(key) && !problems.some(isError)) parameters.push(assignment);
  }
  if (parameters.length === 0 || (await chosen.obstacle())) return verdicts;
  return [...verdicts, ...judgeParameters(parameters, await chosen.catalogue())];
}
