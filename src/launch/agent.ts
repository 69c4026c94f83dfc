// The command that starts a process on another host: `AGENT HOST COMMAND`, like ssh.
import { join, quote, split } from 'shlex';
import { Refusal } from '../base/errors.ts';
import { findCommand } from '../base/files.ts';
import { cachedFile } from '../toolchain/cache.ts';
import type { CommandLine } from '../toolchain/tools.ts';
import type { Host, Job } from './job.ts';

/** A site may have told its MPI already. */
function launchersAgent({ engine, settings }: Job): string | undefined {
  const { env } = process;
  if (engine.family === 'mpich') return env.HYDRA_LAUNCHER_EXEC && quote(env.HYDRA_LAUNCHER_EXEC);
  const alternatives = [
    settings['mca.plm_rsh_agent'],
    settings['mca.plm_ssh_agent'],
    env.OMPI_MCA_plm_rsh_agent,
    env.PRTE_MCA_plm_ssh_agent,
  ].find(Boolean);
  return alternatives?.toString().split(':')[0];
}

export function findAgent(job: Job): CommandLine {
  const configured = String(job.settings['launch.agent']);
  const [name = '', ...args] = split((configured === 'ssh' && launchersAgent(job)) || configured);
  const path = findCommand(name);
  if (path) return [path, ...args];
  throw new Refusal(
    `other hosts are reached with '${name}', which was not found; install it, or name another command with --agent`,
  );
}

export function loginOptions({ user, port }: Host): string[] {
  return [...(user ? ['-l', user] : []), ...(port ? ['-p', String(port)] : [])];
}

/** Launchers take one program for all hosts, and cut its name at spaces or colons. */
export function agentForLauncher(job: Job): string {
  const agent = findAgent(job);
  const logins = job.layout.hosts.filter((host) => loginOptions(host).length > 0);
  if (agent.length === 1 && logins.length === 0 && !/[\s:]/.test(agent[0])) return agent[0];
  // Open MPI drops the domain from a host's name.
  const cases = logins.map(
    (host) =>
      `  ${host.name} | ${host.name.split('.')[0]}) exec ${join([...agent, ...loginOptions(host)])} "$@" ;;\n`,
  );
  const script = cachedFile(
    'agent',
    `#!/bin/sh\ncase $1 in\n${cases.join('')}esac\nexec ${join(agent)} "$@"\n`,
  );
  if (job.engine.family === 'openmpi' && /[\s:]/.test(script))
    throw new Refusal(
      `Open MPI cannot start ${script}; set HPCR_CACHE_DIR to a path without spaces or colons`,
    );
  return script;
}
