// What differs between releases of Open MPI, by their sources.
export interface Release {
  /** For messages: "Open MPI 4.1.4". */
  name: string;
  atLeast(version: string): boolean;
}

function ordinal(version: string): number {
  const [major = 0, minor = 0, patch = 0] = (version.match(/\d+/g) ?? []).map(Number);
  return major * 1e6 + minor * 1e3 + patch;
}

export function releaseOf(version: string): Release {
  const own = ordinal(version);
  return { name: `Open MPI ${version}`, atLeast: (other) => own >= ordinal(other) };
}

export function readsVersionHeader(release: Release): boolean {
  return release.atLeast(release.atLeast('5') ? '5.0.7' : '4.1.8');
}
