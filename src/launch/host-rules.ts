// What the `tuned=` and `han=` of hpcrun's rules ask of Open MPI, for one launch.
import { notice } from '../base/terminal.ts';
import { releaseOf } from '../settings/rules/release.ts';
import { HAN_PRIORITY, hanParameters } from '../settings/selection/han-ways.ts';
import { ownPriority } from '../settings/selection/judge.ts';
import { includes, type Rule } from '../settings/selection/rule.ts';
import { OLDEST_RELEASE, tunedLines } from '../settings/selection/tuned-ways.ts';
import { describeMpi } from '../toolchain/mpi-probe.ts';
import { prefixed, type Variables } from './adjustments.ts';
import { givenParameters } from './given-parameters.ts';
import { type Job, rankVariable } from './job.ts';

const COMPONENTS = ['tuned', 'han'] as const;
type Component = (typeof COMPONENTS)[number];

/** The user's own word on a component wins. */
const DECIDING = {
  tuned: /^coll_tuned_(use_dynamic_rules|dynamic_rules_filename|priority|\w+_algorithm)$/,
  han: /^coll_(han_\w+|tuned_priority)$/,
};

/** Why rules cannot steer the component in this job; undefined if they can. */
export function obstacleToSteering(job: Job, component: Component): string | undefined {
  const { engine } = job;
  if (engine.family !== 'openmpi' || !releaseOf(engine.version).atLeast(OLDEST_RELEASE))
    return `it is for Open MPI ${OLDEST_RELEASE} and later, and this is ${describeMpi(engine)}`;
  const given = givenParameters(job).find(([name]) => DECIDING[component].test(name));
  if (given) return `${given[0]} is set`;
  return component === 'han' && (ownPriority(job.settings) ?? -1) < HAN_PRIORITY
    ? `coll.priority is below ${HAN_PRIORITY}`
    : undefined;
}

/** HAN's parameters reach all communicators, so only the rules for the whole job count. */
function rulesFor(job: Job, component: Component): Rule[] {
  if (job.plain || ownPriority(job.settings) === undefined) return [];
  return (job.rulesFile?.rules ?? []).filter(
    (rule) => rule[component] && (component === 'tuned' || includes(rule.ranks, job.layout.ranks)),
  );
}

export function noteIdleHostRules(job: Job): void {
  for (const component of COMPONENTS) {
    const obstacle = rulesFor(job, component).length > 0 && obstacleToSteering(job, component);
    if (obstacle)
      notice(`${job.rulesFile?.path}: ${component}= has no effect, because ${obstacle}`);
  }
}

/** native/host/tuned.c reads HPCR_TUNED_RULES. */
export function hostRuleVariables(job: Job): Variables {
  const [tuned = [], han = []] = COMPONENTS.map((component) => {
    const rules = rulesFor(job, component);
    return rules.length > 0 && !obstacleToSteering(job, component) ? rules : [];
  });
  const numbers = tuned.length > 0 ? tunedLines(tuned).flatMap((line) => line.numbers) : [];
  const mustSet = tuned.length > 0 || rankVariable(job, 'HPCR_TUNED_RULES');
  return {
    ...(mustSet ? { HPCR_TUNED_RULES: numbers.join(',') } : {}),
    ...prefixed('OMPI_MCA_', hanParameters(han, job.engine.version)),
  };
}
