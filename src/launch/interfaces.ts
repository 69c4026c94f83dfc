// launch.interfaces: from name prefixes, in NCCL's syntax, to what each MPI and launcher takes.
import { Refusal } from '../base/errors.ts';
import { namesIn } from '../base/files.ts';
import { isOpenMpi5, type Variables } from './adjustments.ts';
import { givenParameters } from './given-parameters.ts';
import type { Job } from './job.ts';
import type { HostFacts } from './keeper-messages.ts';
import type { Survey } from './survey.ts';

type Interface = HostFacts['interfaces'][number];

export interface NetworkPlan {
  variables: Variables;
  /** On which this host's launcher listens. */
  ownInterface: string | undefined;
}

const RDMA_DEVICES = '/sys/class/infiniband';

/** In the order of the list's preference. Loopback, unless named, counts only if nothing else does. */
export function selectInterfaces(list: string, present: readonly Interface[]): Interface[] {
  const [, except, exact, rest = ''] = /^(\^?)(=?)(.*)$/.exec(list) ?? [];
  const words = rest.split(',').map((word) => word.trim());
  const fits = (word: string, { name }: Interface): boolean =>
    exact ? name === word : name.startsWith(word);
  const chosen = except
    ? present.filter((one) => !words.some((word) => fits(word, one)))
    : [...new Set(words.flatMap((word) => present.filter((one) => fits(word, one))))];
  const outward = chosen.filter(({ subnet }) => !subnet.startsWith('127.'));
  return outward.length > 0 ? outward : chosen;
}

/** UCX's list covers these too, and would otherwise turn InfiniBand off. */
function rdmaPorts(): string[] {
  return namesIn(RDMA_DEVICES).flatMap((device) =>
    namesIn(`${RDMA_DEVICES}/${device}/ports`).map((port) => `${device}:${port}`),
  );
}

function distinct(lists: readonly Interface[][], field: keyof Interface): string[] {
  return [...new Set(lists.flatMap((list) => list.map((one) => one[field])))];
}

/** Open MPI crashes when it has both a list to include and one to exclude, from whatever source. */
function refuseRivals(job: Job): void {
  const given = givenParameters(job);
  const isRival = (name: string): boolean =>
    name.endsWith('exclude')
      ? given.some(([other]) => other === name)
      : `mca.${name}` in job.settings;
  const rival = ['btl_tcp', 'oob_tcp', 'prte']
    .flatMap((owner) => [`${owner}_if_include`, `${owner}_if_exclude`])
    .find(isRival);
  if (rival)
    throw new Refusal(
      `launch.interfaces and Open MPI's ${rival} both choose the network; set only one`,
    );
}

export function planNetwork(job: Job, survey: Survey): NetworkPlan {
  const list = String(job.settings['launch.interfaces']);
  if (list === 'auto') return { variables: {}, ownInterface: undefined };
  const perHost = [...survey].map(([host, { interfaces }]) => {
    const chosen = selectInterfaces(list, interfaces);
    if (chosen.length > 0) return chosen;
    const present = distinct([interfaces], 'name').join(', ') || 'none';
    throw new Refusal(
      `launch.interfaces=${list} fits no interface of ${host}, which has: ${present}`,
    );
  });
  const names = distinct(perHost, 'name');
  // Open MPI fails on a name that a host lacks, but also takes subnets.
  const areAlike = perHost.every((chosen) => distinct([chosen], 'name').length === names.length);
  const variables: Variables = { UCX_NET_DEVICES: [...rdmaPorts(), ...names].join(',') };
  if (areAlike) variables.FI_TCP_IFACE = names[0] ?? '';
  if (job.engine.family === 'openmpi') {
    refuseRivals(job);
    const included = (areAlike ? names : distinct(perHost, 'subnet')).join(',');
    variables.OMPI_MCA_btl_tcp_if_include = included;
    variables[isOpenMpi5(job) ? 'PRTE_MCA_prte_if_include' : 'OMPI_MCA_oob_tcp_if_include'] =
      included;
  }
  return { variables, ownInterface: perHost[0]?.[0]?.name };
}
