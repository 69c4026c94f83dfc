// The catalogue, from what ompi_info and prte_info print.
import type { Catalogue, Kind, Parameter } from './catalogue.ts';

export interface Listings {
  version: string;
  /** `ompi_info --all --internal --parsable` */
  parsable: string;
  /** `ompi_info --all`: only this form tells which parameters cannot be set. */
  prose: string;
  /** `prte_info --all --internal`, which has no parsable form; empty where there is none. */
  runtime: string;
}

interface Entry {
  type: string;
  value: string;
  choices: [string, number][];
  synonymOf?: string;
}

const COMPONENT_VERSION = /_(major|minor|release)_version$/;

function kindOf(name: string, { type, value, choices }: Entry): Kind {
  const names = choices.map(([choice]) => choice).join();
  if (type === 'bool' || type === 'double') return type;
  if (type.endsWith('string')) return 'text';
  if (names === 'false,true,auto') return 'auto_bool';
  if (names.startsWith('none,error,component')) return 'verbosity';
  if (choices.length > 0) {
    // The listing does not say which enumerations are sets of bits.
    const areBits = choices.every(([, bit]) => bit > 0 && (bit & (bit - 1)) === 0);
    const isOneOfTwo = choices.length <= 2 && choices.some(([choice]) => choice === value);
    return name.endsWith('_flags') || (areBits && !isOneOfTwo) ? 'flags' : 'enum';
  }
  if (type === 'int') return 'int';
  return type === 'unsigned_int' ? 'unsigned' : 'wide';
}

function parameterFrom(name: string, entry: Entry): Parameter {
  const kind = kindOf(name, entry);
  return {
    kind,
    default: entry.value,
    ...(kind === 'enum' || kind === 'flags' ? { choices: entry.choices } : {}),
    ...(entry.synonymOf ? { synonymOf: entry.synonymOf } : {}),
  };
}

function readParsable(text: string): Map<string, Parameter> {
  const entries = new Map<string, Entry>();
  for (const [, name = '', field, rest = ''] of text.matchAll(
    /^mca:\w+:\w+:param:(\w+):(value|type|enumerator:value|synonym_of:name):(.*)$/gm,
  )) {
    const entry = entries.get(name) ?? { type: 'string', value: '', choices: [] };
    entries.set(name, entry);
    if (field === 'value') entry.value = rest.replace(/^"(.*)"$/, '$1');
    else if (field === 'type') entry.type = rest;
    else if (field === 'synonym_of:name') entry.synonymOf = rest;
    else {
      const choice = rest.slice(rest.indexOf(':') + 1);
      if (!entry.choices.some(([known]) => known === choice))
        entry.choices.push([choice, Number.parseInt(rest, 10)]);
    }
  }
  return new Map([...entries].map(([name, entry]) => [name, parameterFrom(name, entry)]));
}

function readRuntime(text: string): Map<string, Parameter> {
  const parameters = new Map<string, Parameter>();
  for (const [, name = '', value = '', type = '', notes = ''] of text
    .replace(/\s+/g, ' ')
    .matchAll(/"(\w+)" \(current value: "([^"]*)", data source: [^,]*, type: (\w+)([^)]*)\)/g)) {
    // PRRTE lists its PMIx library's parameters too, but --prtemca does not reach them.
    if (name.startsWith('pmix_')) continue;
    const synonymOf = /synonym of: (\w+)/.exec(notes)?.[1];
    const parameter = parameterFrom(name, { type, value, choices: [], synonymOf });
    parameters.set(name, { ...parameter, runtime: true });
    for (const synonym of /synonyms: ([\w, ]+)/.exec(notes)?.[1]?.split(', ') ?? [])
      if (!parameters.has(synonym))
        parameters.set(synonym, { ...parameter, runtime: true, synonymOf: name });
  }
  return parameters;
}

/** PRRTE declares these only as it starts a job. Its releases with `mapby` have `bindto` too. */
function bindingParameters(runtime: string): [string, Parameter][] {
  if (runtime === '') return [];
  const text: Parameter = { kind: 'text', default: '', runtime: true };
  const policy = 'hwloc_default_binding_policy';
  const synonyms = runtime.includes('"mapby"') ? ['bindto', 'bind_to'] : [];
  return [
    [policy, text],
    ['hwloc_default_cpu_list', text],
    ...synonyms.map((name): [string, Parameter] => [name, { ...text, synonymOf: policy }]),
  ];
}

function readComponents(listings: Listings, names: readonly string[]): Record<string, string[]> {
  const frameworks = new Set(names.filter((name) => names.includes(`${name}_base_verbose`)));
  const found = [
    ...listings.parsable.matchAll(/^mca:(\w+):(\w+):version:/gm),
    ...listings.runtime.matchAll(/^ *MCA (\w+): (\w+) \(MCA v/gm),
    // An alias, as vader is of sm in Open MPI 5, shows only in its parameters.
    ...listings.parsable.matchAll(/^mca:(btl):(vader):param:/gm),
  ];
  const membersOf = (framework: string): string[] => [
    ...new Set(found.flatMap(([, owner, name]) => (owner === framework && name ? [name] : []))),
  ];
  return Object.fromEntries([...frameworks].map((name) => [name, membersOf(name).toSorted()]));
}

export function pathIn(parsable: string, name: 'sysconfdir' | 'pkglibdir'): string {
  return new RegExp(`^path:${name}:(.*)$`, 'm').exec(parsable)?.[1] ?? '';
}

export function readListings(listings: Listings): Catalogue {
  // Both declare a few names, such as mca_base_verbose; users mean Open MPI's.
  const parameters = new Map([
    ...bindingParameters(listings.runtime),
    ...readRuntime(listings.runtime),
    ...readParsable(listings.parsable),
  ]);
  const informational = new Set(
    [...listings.prose.matchAll(/informational\s+"(\w+)"/g)].map(([, name]) => name),
  );
  for (const [name, parameter] of parameters) {
    if (COMPONENT_VERSION.test(name)) parameters.delete(name);
    if (informational.has(parameter.synonymOf ?? name)) parameter.informational = true;
  }
  return {
    version: listings.version,
    parameters: Object.fromEntries(parameters),
    components: readComponents(listings, [...parameters.keys()]),
    configFolder: pathIn(listings.parsable, 'sysconfdir'),
  };
}
