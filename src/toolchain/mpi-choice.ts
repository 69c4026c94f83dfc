import { basename, dirname } from 'node:path';
import { chooseFrom } from '../base/choices.ts';
import { Refusal } from '../base/errors.ts';
import { statOf } from '../base/files.ts';
import { installHint } from './install-hint.ts';
import { type LinkedMpi, usesStandardAbi } from './linkage.ts';
import { describeMpi, type Family, type Mpi, probeMpi, UnusableMpi } from './mpi-probe.ts';
import { findWrappers, wrappersAt, wrappersNear } from './mpi-search.ts';

const FAMILIES: readonly Family[] = ['openmpi', 'mpich'];

interface Request {
  family?: Family;
  /** Only these, where the user named an installation. */
  wrappers?: string[];
}

function parseRequest(text: string | undefined): Request {
  if (text === undefined) return {};
  const isFamily = FAMILIES.some((family) => family === text);
  if (isFamily || !(text.includes('/') || statOf(text))) {
    return { family: chooseFrom('MPI (or installation directory)', text, FAMILIES) };
  }
  const wrappers = wrappersAt(text);
  if (wrappers.length === 0)
    throw new Refusal(`--mpi ${text}: there is no mpicc or bin/mpicc there`);
  return { wrappers };
}

function provides(mpi: Mpi, linked: LinkedMpi): boolean {
  if (linked.path && usesStandardAbi(linked)) return dirname(mpi.library) === dirname(linked.path);
  return linked.path
    ? mpi.library === linked.path
    : `${basename(mpi.library)}.`.startsWith(`${linked.soname}.`);
}

function explainAbsence(
  requested: string | undefined,
  family: Family | undefined,
  linked: LinkedMpi | undefined,
): string {
  if (!linked)
    return `no ${family ?? 'MPI'} installation ${requested && !family ? `at ${requested} can be used` : 'was found'}. ${installHint(family ?? 'openmpi')}`;
  const fact = `the program is linked to ${linked.path ?? `${linked.soname} (not found by the loader)`}`;
  return requested
    ? `${fact}, which is not the MPI that --mpi ${requested} names. Leave out --mpi, or rebuild the program with \`hpcrun build --mpi ${requested}\`.`
    : `${fact}, but the mpicc and mpi.h of that MPI were not found. Install its development package, or name its directory with --mpi.`;
}

/** The first installation that fits both `--mpi` and the library that the program is linked to. */
export async function chooseMpi(requested: string | undefined, linked?: LinkedMpi): Promise<Mpi> {
  const request = parseRequest(requested);
  const wrappers = request.wrappers ?? [
    ...findWrappers(),
    ...(linked?.path ? wrappersNear(linked.path) : []),
  ];
  const passedOver: string[] = [];
  for (const wrapper of new Set(wrappers)) {
    try {
      const mpi = await probeMpi(wrapper);
      if ((request.family ?? mpi.family) === mpi.family && (!linked || provides(mpi, linked)))
        return mpi;
      passedOver.push(`${describeMpi(mpi)}, with ${mpi.library}`);
    } catch (error) {
      if (!(error instanceof UnusableMpi)) throw error;
      passedOver.push(error.message);
    }
  }
  const others =
    passedOver.length > 0 ? ['Passed over:', ...passedOver.map((reason) => `  ${reason}`)] : [];
  throw new Refusal([explainAbsence(requested, request.family, linked), ...others].join('\n'));
}
