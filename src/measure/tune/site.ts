// What a job's ranks, hosts and settings allow a search to choose from.
import { sum } from '../../analysis/sums.ts';
import { obstacleToSteering } from '../../launch/host-rules.ts';
import { hostsWithRanks, type Job } from '../../launch/job.ts';
import { isHanFirst } from '../../settings/selection/han-ways.ts';
import { isReproducible } from '../../settings/selection/judge.ts';

export interface Site {
  ranks: number;
  nodes: number;
  /** Of the rules that choose for a call on all ranks. */
  level: 'node' | 'comm';
  /** Of the MPI. */
  version: string;
  segment: number;
  isReproducible: boolean;
  steersTuned: boolean;
  steersHan: boolean;
  /** HAN may get its collectives before tuned does. */
  mayPreferHan: boolean;
}

export function suitsHan({ engine, layout }: Job): boolean {
  const hosts = hostsWithRanks(layout);
  return engine.family === 'openmpi' && hosts.length > 1 && hosts.some(({ ranks }) => ranks > 1);
}

export function siteOf(job: Job): Site {
  const { settings, layout, engine } = job;
  const division = Number(settings['coll.ranks_per_node']) || layout.ranks;
  const nodes = sum(hostsWithRanks(layout), ({ ranks }) => Math.ceil(ranks / division));
  const steersHan = suitsHan(job) && !obstacleToSteering(job, 'han');
  return {
    ranks: layout.ranks,
    nodes,
    level: nodes > 1 ? 'comm' : 'node',
    version: engine.version,
    segment: Number(settings['coll.segment_size']),
    isReproducible: isReproducible(settings),
    steersTuned: !obstacleToSteering(job, 'tuned'),
    steersHan,
    mayPreferHan: suitsHan(job) && (isHanFirst(engine.version) || !steersHan),
  };
}
