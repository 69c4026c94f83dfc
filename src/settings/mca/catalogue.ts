// What one Open MPI installation declares. It is plain data, because it is cached as JSON.

/** Each kind has its own reader in Open MPI. `wide` is any integer of 64 bits. */
export type Kind =
  | 'int'
  | 'unsigned'
  | 'wide'
  | 'double'
  | 'bool'
  | 'auto_bool'
  | 'verbosity'
  | 'enum'
  | 'flags'
  | 'text';

export interface Parameter {
  kind: Kind;
  /** As built in, before any file or variable. */
  default: string;
  choices?: [name: string, value: number][];
  synonymOf?: string;
  /** Reports a fact and cannot be set. ompi_info's "read-only" says only that MPI_T cannot write. */
  informational?: true;
  /** Belongs to PRRTE, Open MPI 5's launcher. */
  runtime?: true;
}

export interface Catalogue {
  version: string;
  parameters: Record<string, Parameter>;
  /** Each framework's components, with those that are installed but do not load on this host. */
  components: Record<string, string[]>;
  /** The folder of the installation's own parameter files. */
  configFolder: string;
}

export interface Declared extends Parameter {
  /** The main name, whichever spelling was looked up. */
  name: string;
}

const OMPI_FRAMEWORK =
  /^(bml|coll|crcp|fbtl|fcoll|fs|hook|io|mpi|mtl|op|osc|part|pml|rte|sharedfp|topo|vprotocol)(_|$)/;

const RUNTIME_NAME = /^(bindto|mapby|rankby|hwloc_default|iof|odls|plm|prte|ras|rmaps)(_|$)/;

/** Open MPI 4's ranks read a few of ORTE's names too, such as oob_* and the session folders. */
const LAUNCHER_NAME_4 =
  /^(hwloc_base(?!_mem_)|iof|odls|orte(?!_base_help|_debug$|\w*_(tmp|session_)dir)|plm|ras|regx|rmaps|routed|rtc)(_|$)/;

export function isVersion5(catalogue: Catalogue): boolean {
  return Number.parseInt(catalogue.version, 10) >= 5;
}

export function titleOf(catalogue: Catalogue): string {
  return `Open MPI ${catalogue.version}`;
}

function own<Value>(table: Record<string, Value>, key: string): Value | undefined {
  return Object.hasOwn(table, key) ? table[key] : undefined;
}

export function componentsOf(catalogue: Catalogue, framework: string): string[] | undefined {
  return own(catalogue.components, framework);
}

/** A name may start with its project, and Open MPI 5's launcher still takes its old names. */
function spellings(catalogue: Catalogue, name: string): string[] {
  const [, project, rest = ''] = /^(ompi|opal|orte)_(.*)$/.exec(name) ?? [];
  const hasProject = project !== undefined && (project === 'ompi') === OMPI_FRAMEWORK.test(rest);
  const renamed = name.replace(/^orte_/, 'prte_').replace(/_rsh_/, '_ssh_');
  return [name, ...(hasProject ? [rest] : []), ...(isVersion5(catalogue) ? [renamed] : [])];
}

export function lookUp(catalogue: Catalogue, name: string): Declared | undefined {
  for (const spelling of spellings(catalogue, name)) {
    const parameter = own(catalogue.parameters, spelling);
    if (parameter) return { ...parameter, name: parameter.synonymOf ?? spelling };
  }
  return undefined;
}

/** prte_info leaves some of PRRTE's parameters out, and may be missing. */
export function belongsToRuntime(catalogue: Catalogue, name: string): boolean {
  const parameter = lookUp(catalogue, name);
  if (parameter) return parameter.runtime === true;
  return isVersion5(catalogue) && RUNTIME_NAME.test(name);
}

export function onlyLauncherReads(catalogue: Catalogue, name: string): boolean {
  return isVersion5(catalogue) ? belongsToRuntime(catalogue, name) : LAUNCHER_NAME_4.test(name);
}

/** Adds the components among these file names. */
export function withComponentFiles(catalogue: Catalogue, files: readonly string[]): Catalogue {
  const components = { ...catalogue.components };
  // Open MPI 4's btl sm is a file that only says that it was removed.
  for (const file of files.filter((name) => name !== 'mca_btl_sm.so')) {
    const [, framework = '', component = ''] = /^mca_([a-z]+)_(\w+)\.so$/.exec(file) ?? [];
    const known = own(components, framework);
    if (known && !known.includes(component))
      components[framework] = [...known, component].toSorted();
  }
  return { ...catalogue, components };
}

export function mainName(catalogue: Catalogue, name: string): string {
  return lookUp(catalogue, name)?.name ?? name;
}
