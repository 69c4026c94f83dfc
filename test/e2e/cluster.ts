// The hosts of test/testbed/cluster.sh, for as long as a test file runs.
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { afterAll, assert, beforeAll, beforeEach, vi } from 'vitest';
import { findCommand, pathFolders } from '../../src/base/files.ts';
import { HPCRUN, IS_ROOT, isRunning, outputMatching, ROOT, type Workspace } from './workspace.ts';

export const HOSTS = ['node1', 'node2', 'node3'];
const PATH = [...pathFolders(), '/usr/sbin', '/sbin'];

/** Why there can be no cluster, for a test's title; empty if there can. As root, CI must have one. */
export async function obstacleTo(...tools: string[]) {
  if (!IS_ROOT) return ' (skipped: needs root)';
  if (process.env.CI) return '';
  const missing = ['ip', ...tools].find((tool) => !findCommand(tool, PATH));
  if (missing) return ` (skipped: needs ${missing})`;
  const { failed } = await execa('unshare', ['--net', '--mount', 'true'], { reject: false });
  return failed ? ' (skipped: needs network and mount namespaces)' : '';
}

export class Cluster {
  readonly path = mkdtempSync(join(process.env.TEST_ROOT ?? '', 'c-'));
  readonly agent = join(this.path, 'agent');
  readonly #work: Workspace;
  #residents: string[] = [];

  constructor(work: Workspace, ...options: string[]) {
    this.#work = work;
    let testbed;
    beforeAll(async () => {
      testbed = execa(join(ROOT, 'test/testbed/cluster.sh'), [this.path, ...options], {
        stderr: 'inherit',
      });
      await outputMatching(testbed.stdout, /ready/);
      this.#residents = await this.processes();
    });
    // What one test leaves must not fail the next.
    beforeEach(() => {
      for (const file of this.#files())
        rmSync(join(this.path, file), { recursive: true, force: true });
    });
    afterAll(async () => {
      testbed.stdin.end();
      await testbed;
    });
  }

  on(host: string, command: string[], { env = {}, ...options } = {}) {
    // Without UCX_TLS, MPICH sees one kernel and goes around the network.
    const own = {
      PATH: PATH.join(':'),
      SLURM_CONF: join(this.path, 'slurm.conf'),
      UCX_TLS: 'tcp,self',
    };
    return this.#work.exec(join(this.path, 'on'), [host, ...command], {
      ...options,
      env: { ...own, ...env },
    });
  }

  /** From node1, through the agent. */
  run(args: string[], options = {}) {
    return this.on('node1', [HPCRUN, 'run', '--agent', this.agent, ...args], options);
  }

  /** As `PID NAME`. */
  async processes(hosts = HOSTS) {
    const lists = await Promise.all(
      hosts.map((host) =>
        execa(join(this.path, 'pids'), [host], { env: { PATH: PATH.join(':') } }),
      ),
    );
    return lists
      .flatMap(({ stdout }) => stdout.split('\n'))
      .filter((pid) => pid && isRunning(Number(pid)))
      .flatMap((pid) => {
        try {
          return `${pid} ${readFileSync(`/proc/${pid}/comm`, 'utf8').trim()}`;
        } catch {
          return [];
        }
      });
  }

  #files() {
    return HOSTS.flatMap((host) => [`${host}/shm`, `${host}/tmp`]).flatMap((folder) =>
      readdirSync(join(this.path, folder)).map((name) => `${folder}/${name}`),
    );
  }

  async newProcesses() {
    return (await this.processes()).filter((one) => !this.#residents.includes(one));
  }

  async leftovers() {
    return [...(await this.newProcesses()), ...this.#files()];
  }

  /** Daemons that are not the job's own, such as Slurm's, take a moment to follow it. */
  expectSoonNothingLeft() {
    return vi.waitFor(async () => assert.deepEqual(await this.leftovers(), []), {
      timeout: 20_000,
      interval: 100,
    });
  }
}

/** How `behave` can fail, with the status and the message that each must give on any launcher. */
export const FAILURES = [
  ['signal 11', 139, 'rank 1 was killed by SIGSEGV'],
  ['statuses', 3, 'rank 1 exited with status 3'],
  ['abort 256', 1, 'rank 1 called MPI_Abort with code 256'],
  ['exit 0', 1, 'rank 1 exited without calling MPI_Finalize'],
] as const;
