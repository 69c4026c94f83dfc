import { type Command, Option } from 'commander';
import { Refusal } from '../base/errors.ts';
import { complain, paintFor } from '../base/terminal.ts';
import { changeSetting, removeSetting, valueInForce } from '../measure/config-access.ts';
import { checkConfiguration, checkFiles } from '../measure/config-check.ts';
import { ChosenMpi } from '../measure/config-check-mpi.ts';
import { FILE_KINDS, type FileKind } from '../measure/config-check-kind.ts';
import { renderChecked, renderSettings } from '../report/config.ts';
import { gatherAssignments, settingsInForce } from '../settings/resolve.ts';
import { mpiOption } from './job-flags.ts';
import { print } from './output.ts';
import { addSettingFlags, type SettingFlags, settingsHelp } from './setting-flags.ts';

interface Flags extends SettingFlags {
  mpi?: string;
  kind?: FileKind;
  user?: boolean;
  json?: boolean;
}

function printLines(lines: readonly string[]): void {
  print(lines.map((line) => `${line}\n`).join(''));
}

function printJson(value: object): void {
  printLines([JSON.stringify(value, null, 2)]);
}

function list(flags: Flags): void {
  const settings = settingsInForce(gatherAssignments(flags.assignments ?? [], process.env));
  if (flags.json)
    printJson({ settings: settings.map(({ key, value, origin }) => ({ key, value, ...origin })) });
  else printLines(renderSettings(settings, paintFor(1)));
}

async function check(paths: string[], flags: Flags): Promise<void> {
  if (flags.kind && paths.length === 0) throw new Refusal('--kind needs a FILE to check');
  const chosen = new ChosenMpi(flags.mpi);
  if (flags.mpi !== undefined) await chosen.mpi();
  const report = await (paths.length > 0
    ? checkFiles(paths, flags.kind, chosen)
    : checkConfiguration(process.env, chosen));
  const checked = report.checked();
  const { failures } = report;
  if (flags.json) printJson({ ok: report.status() === 0, checked, failures });
  else if (checked.length + failures.length === 0)
    printLines(['no file or variable changes a setting, so there is nothing to check']);
  else printLines(checked.flatMap((one) => renderChecked(one, paintFor(1))));
  for (const failure of failures) complain(failure);
  process.exitCode = report.status();
}

function userOption(): Option {
  return new Option('--user', "change the user's own file, which holds in every directory");
}

export function addConfig(program: Command): void {
  const config = program
    .command('config')
    .summary('show, change and check settings')
    .description(
      "Later wins: the default, the user's file, the nearest hpcrun.toml, the environment, flags.",
    )
    .addHelpText('after', settingsHelp);
  addSettingFlags(config.command('list'))
    .description('show each value and where it came from')
    .option('--json', 'print as JSON')
    .action(list);
  config
    .command('get <key>')
    .description('print the value in force')
    .addOption(mpiOption())
    .action(async (name: string, flags: Flags) =>
      printLines([await valueInForce(name, new ChosenMpi(flags.mpi))]),
    );
  config
    .command('set <key> <value>')
    .description('check a value, and write it to the nearest hpcrun.toml')
    .addOption(userOption())
    .addOption(mpiOption())
    // A value may begin with a dash.
    .allowUnknownOption()
    .addHelpText('after', settingsHelp)
    .action((name: string, text: string, flags: Flags) =>
      changeSetting(name, text, flags.user ? 'user' : 'project', new ChosenMpi(flags.mpi)),
    );
  config
    .command('unset <key>')
    .description('remove a key from the nearest hpcrun.toml')
    .addOption(userOption())
    .action((name: string, flags: Flags) => removeSetting(name, flags.user ? 'user' : 'project'));
  config
    .command('check')
    .description('check hpcrun.toml, hostfiles, mca-params.conf, and HAN and tuned rules')
    .argument('[file...]', 'default: the configuration in force')
    .addOption(
      new Option('--kind <kind>', 'what the files are (default: a guess)').choices(FILE_KINDS),
    )
    .addOption(mpiOption())
    .option('--json', 'print as JSON')
    .action(check);
}
