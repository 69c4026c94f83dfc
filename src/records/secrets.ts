// Keeps secrets out of a record. The environment is not stored, but its values reach other fields.
import { notice } from '../base/terminal.ts';
import type { LaunchRecord, StoredRecord } from './schema.ts';
import { holdsSecret } from './secret-names.ts';
import { assignmentIn, MASK, maskArguments, maskText, maskWord } from './secret-text.ts';

type Settings = LaunchRecord['settings'];

/** Open MPI's way to pass variables to the ranks: `A=1;B=2`. */
const VARIABLE_LIST = 'mca.mca_base_env_list';
/** Shorter values are found in ordinary text by chance. */
const SHORTEST_INSIDE = 6;
const SHORTEST_ALONE = 4;

function delimiterIn(settings: Settings): string {
  return String(settings[`${VARIABLE_LIST}_delimiter`] || ';');
}

function listedVariables(settings: Settings): string[] {
  return String(settings[VARIABLE_LIST] ?? '').split(delimiterIn(settings));
}

/** The longest first, because one may contain another. */
function secretValues(exported: Record<string, string>, settings: Settings): string[] {
  const listed = listedVariables(settings).map(assignmentIn);
  return [process.env, exported, settings]
    .flatMap((values) => Object.entries(values))
    .concat(listed.filter((assignment) => assignment !== undefined))
    .flatMap(([name, value]) => (holdsSecret(name, String(value)) ? String(value) : []))
    .toSorted((a, b) => b.length - a.length);
}

function withoutValue(text: string, secret: string): string {
  if (secret.length >= SHORTEST_INSIDE) return text.replaceAll(secret, MASK);
  const isAlone = secret.length >= SHORTEST_ALONE && `=${text}`.endsWith(`=${secret}`);
  return isAlone ? text.slice(0, -secret.length) + MASK : text;
}

function maskSettings(settings: Settings, hide: (text: string) => string): Settings {
  const masked = (key: string, text: string): string => {
    if (holdsSecret(key, text)) return MASK;
    if (key !== VARIABLE_LIST) return maskText(hide(text));
    return listedVariables(settings).map(maskWord).map(hide).join(delimiterIn(settings));
  };
  return Object.fromEntries(
    Object.entries(settings).map(([key, value]) => [
      key,
      typeof value === 'string' ? masked(key, value) : value,
    ]),
  );
}

export function withoutSecrets<Kind extends StoredRecord>(
  record: Kind,
  exported: Record<string, string>,
): Kind {
  const secrets = secretValues(exported, record.kind === 'import' ? {} : record.settings);
  const hide = (text: string): string => secrets.reduce(withoutValue, text);
  const mask = (text: string): string => maskText(hide(text));
  const label = record.label && mask(record.label);
  if (label !== record.label)
    notice(`the label seems to hold a secret, and is stored as '${label}'`);
  if (record.kind === 'import') return { ...record, label };
  return {
    ...record,
    label,
    failure: record.failure && mask(record.failure),
    settings: maskSettings(record.settings, hide),
    ...(record.kind === 'run' && {
      command: maskArguments(record.command.map(hide)),
      missing: record.missing?.map((group) => ({ ...group, reason: mask(group.reason) })),
    }),
  };
}
