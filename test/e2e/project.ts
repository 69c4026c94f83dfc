import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Workspace } from './workspace.ts';

/** A git repository with jobs. Their metrics are what they are told to print, so no verdict hangs on a time. */
export class Project extends Workspace {
  git(...args: string[]) {
    const author = ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid'];
    return this.exec('git', [...author, ...args], { reject: true });
  }

  async commit() {
    await this.git('init', '-q');
    await this.git('add', '-A');
    await this.git('commit', '-q', '-m', 'Change');
  }

  jobs(...tables: string[]) {
    this.write('hpcrun.toml', tables.map((table) => `[[job]]\n${table}\n`).join('\n'));
  }

  read(name: string) {
    return readFileSync(join(this.path, name), 'utf8');
  }

  /** MPICH starts soonest. */
  check(args: string[], options = {}) {
    const mpi = args.includes('--mpi') ? [] : ['--mpi', 'mpich'];
    return this.hpcrun(['check', ...mpi, ...args], options);
  }

  async result(...args: string[]) {
    const { stdout, stderr, exitCode } = await this.check([...args, '--json']);
    if (!stdout) throw new Error(stderr);
    return { ...JSON.parse(stdout), exitCode };
  }
}

/** A job whose metric is in the file of its name. */
export const printing = (name: string, more = '') =>
  `name = "${name}"\nrun = ["cat", "${name}"]\nranks = 1\nmetric = 'value (\\S+)'\n${more}`;

export const verdictsIn = ({ rows }) =>
  Object.fromEntries(rows.map((row) => [row.name, row.verdict]));
