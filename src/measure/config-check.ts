// `config check`: hands each file to its checker, and follows the rules files that it names.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '../base/errors.ts';
import { formatBytes } from '../base/units.ts';
import { decodeText, readUserBytes } from '../base/user-file.ts';
import { type Assignment, isInherited } from '../settings/assignment.ts';
import { findConfigFiles, obeyedFiles, warnOfIgnored } from '../settings/config-files.ts';
import { environmentAssignments, strayVariables } from '../settings/environment.ts';
import { LARGEST_HOSTFILE, parseHostfile } from '../settings/hostfile.ts';
import { parameterOf } from '../settings/mca/keys.ts';
import { checkNamedRules, type NamedRules, rulesNamedBy } from '../settings/mca/named-rules.ts';
import { checkParamsFile, LARGEST_PARAMS_FILE } from '../settings/mca/params-file.ts';
import { readParamsLines } from '../settings/mca/params-lexer.ts';
import { error, type Problem, warning } from '../settings/mca/problem.ts';
import { parametersIn } from '../settings/mca/surroundings.ts';
import { assignmentsIn } from '../settings/resolve.ts';
import { checkRules, LARGEST_RULES_FILE } from '../settings/rules/check.ts';
import { LARGEST_CONFIG, parseConfig, readConfigBytes } from '../settings/toml/read.ts';
import { describeMpi } from '../toolchain/mpi-probe.ts';
import { judgeAll } from './config-check-judge.ts';
import type { ChosenMpi } from './config-check-mpi.ts';
import { FILE_KINDS, type FileKind, guessKind } from './config-check-kind.ts';
import { CheckReport } from './config-check-report.ts';

const LARGEST: Record<FileKind, number> = {
  toml: LARGEST_CONFIG,
  hostfile: LARGEST_HOSTFILE,
  'mca-params': LARGEST_PARAMS_FILE,
  han: LARGEST_RULES_FILE,
  tuned: LARGEST_RULES_FILE,
};

interface Session {
  chosen: ChosenMpi;
  report: CheckReport;
}

/** Returns why the file cannot be read, which is the fault of the line that names it. */
async function follow(rules: NamedRules, { chosen, report }: Session): Promise<Problem[]> {
  const mpi = await chosen.openMpi();
  try {
    const findings = checkNamedRules(rules, mpi.version);
    report.addFile(rules.path, rules.kind, findings, describeMpi(mpi));
    return [];
  } catch (failure) {
    if (failure instanceof Refusal) return [error(failure.message)];
    throw failure;
  }
}

async function checkAssignments(
  assignments: readonly Assignment[],
  session: Session,
): Promise<void> {
  const { chosen, report } = session;
  for (const { origin } of assignments) report.addAt(origin, []);
  for (const { assignment, ...problem } of await judgeAll(assignments, chosen))
    report.addAt(assignment.origin, [problem]);
  for (const { key, text, origin } of assignments) {
    const name = parameterOf(key);
    if (name === undefined || (await chosen.obstacle())) continue;
    const rules = isInherited(origin) ? undefined : rulesNamedBy(name, text);
    report.addAt(
      origin,
      rules ? await follow(rules, session) : [],
      describeMpi(await chosen.mpi()),
    );
  }
}

function readToml(path: string, bytes: Buffer, report: CheckReport): Assignment[] {
  const { entries, findings } = parseConfig(decodeText(bytes), path);
  report.addFile(path, 'toml', findings);
  return assignmentsIn(path, entries);
}

/** The file's own checker reports a rules file that is unreadable or has a relative path. */
async function checkParams(path: string, bytes: Buffer, session: Session): Promise<void> {
  const findings = checkParamsFile(bytes, await session.chosen.catalogue());
  session.report.addFile(path, 'mca-params', findings, describeMpi(await session.chosen.mpi()));
  const assignments = [...readParamsLines(decodeText(bytes))].flatMap((line) => line.assignments);
  for (const [name, value] of new Map(assignments.map((pair) => [pair.name, pair.value]))) {
    const rules = rulesNamedBy(name, value);
    if (rules && /^~?\//.test(value)) await follow(rules, session);
  }
}

async function checkBytes(
  path: string,
  bytes: Buffer,
  given: FileKind | undefined,
  session: Session,
): Promise<void> {
  const { chosen, report } = session;
  const kind = given ?? guessKind(path, decodeText(bytes));
  if (!kind)
    throw new Refusal(
      `its name and content do not tell what it is; add --kind with one of ${FILE_KINDS.join(', ')}`,
    );
  if (bytes.length > LARGEST[kind])
    throw new Refusal(
      `it is larger than the limit of ${formatBytes(LARGEST[kind])} for its kind, ${kind}`,
    );
  if (kind === 'toml') await checkAssignments(readToml(path, bytes, report), session);
  else if (kind === 'mca-params') await checkParams(path, bytes, session);
  else if (kind === 'hostfile')
    report.addFile(path, kind, parseHostfile(decodeText(bytes)).findings);
  else {
    const mpi = await chosen.openMpi();
    report.addFile(path, kind, checkRules(kind, bytes, mpi.version), describeMpi(mpi));
  }
}

async function checkFile(
  path: string,
  kind: FileKind | undefined,
  session: Session,
): Promise<void> {
  let bytes: Buffer | undefined;
  try {
    bytes = readUserBytes(path, 'file', Math.max(...Object.values(LARGEST)));
    await checkBytes(path, bytes, kind, session);
  } catch (failure) {
    if (!(failure instanceof Refusal)) throw failure;
    session.report.failures.push((bytes ? `cannot check ${path}: ` : '') + failure.message);
  }
}

/** Without `kind`, each file's is guessed. */
export async function checkFiles(
  paths: readonly string[],
  kind: FileKind | undefined,
  chosen: ChosenMpi,
): Promise<CheckReport> {
  const report = new CheckReport();
  for (const path of new Set(paths)) await checkFile(path, kind, { chosen, report });
  return report;
}

/** All that a launch from the working directory would obey. */
export async function checkConfiguration(
  env: NodeJS.ProcessEnv,
  chosen: ChosenMpi,
): Promise<CheckReport> {
  const report = new CheckReport();
  const files = findConfigFiles();
  warnOfIgnored(files);
  const setByHand = new Set(parametersIn(env).map(([name]) => name));
  const assignments = [
    ...obeyedFiles(files).flatMap((path) => readToml(path, readConfigBytes(path), report)),
    ...environmentAssignments(env).filter(
      ({ key, origin }) => !isInherited(origin) || setByHand.has(parameterOf(key) ?? ''),
    ),
  ];
  await checkAssignments(assignments, { chosen, report });
  for (const { variable, message } of strayVariables(env))
    report.addAt({ source: 'environment', variable }, [warning(message)]);
  const params = join(env.HOME ?? '/nonexistent', '.openmpi/mca-params.conf');
  if (existsSync(params) && !(await chosen.obstacle()))
    await checkFile(params, 'mca-params', { chosen, report });
  return report;
}
