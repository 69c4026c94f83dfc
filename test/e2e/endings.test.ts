import { closeSync, existsSync, openSync, readdirSync, rmSync } from 'node:fs';
import { hostname } from 'node:os';
import { afterEach, beforeAll, beforeEach, describe, expect, test, vi } from 'vitest';
import { hanging, isRunning, MPIS, outputMatching, Workspace } from './workspace.ts';

describe.each(MPIS)('how a job ends on %s', (mpi) => {
  const work = new Workspace('behave.c');
  const start = (...args) => work.hpcrun(['run', '--mpi', mpi, '-n', '2', ...args]);
  let sharedBefore: string[] = [];
  beforeAll(() => work.succeed(['build', '--mpi', mpi, 'behave.c', '-o', 'behave']));
  beforeEach(() => {
    sharedBefore = readdirSync('/dev/shm');
  });
  // Other tests' jobs and hosts have files there too, but only for a while.
  afterEach(() =>
    vi.waitFor(
      () => {
        const left = readdirSync('/dev/shm').filter(
          (name) => !sharedBefore.includes(name) && !/^hpcr\d+$/.test(name),
        );
        if (left.length > 0) throw new Error(`left in /dev/shm: ${left.join(', ')}`);
      },
      { timeout: 60_000, interval: 50 },
    ),
  );

  test.each([
    ['exit 7', 7, 'rank 1 exited with status 7'],
    ['exit 0', 1, 'rank 1 exited without calling MPI_Finalize'],
    ['signal 11', 139, 'rank 1 was killed by SIGSEGV'],
    ['signal 9', 137, 'rank 1 was killed by SIGKILL'],
    ['abort 5', 5, 'rank 1 called MPI_Abort with code 5'],
    ['abort 256', 1, 'rank 1 called MPI_Abort with code 256'],
  ])('%s gives %i, and the counts so far', async (how, status, message) => {
    const result = await start('./behave', ...how.split(' '));
    expect(result.stderr).toContain(`hpcrun: ${message}`);
    expect(result.exitCode).toBe(status);
    expect(await work.stats()).toMatchObject({
      exit_code: status,
      failure: `${message} on ${hostname()}`,
      calls: expect.arrayContaining([
        expect.objectContaining({ name: 'MPI_Allreduce', count: 10 }),
      ]),
    });
  });

  test("ranks that exit 0, 3, 0 and 4 give the first failure's status", async () => {
    const { exitCode, stdout } = await start('-n', '4', '--oversubscribe', './behave', 'statuses');
    expect(stdout).toContain('rank 3 finished');
    expect(exitCode).toBe(3);
  });

  test("a script's `kill 0` does not hide its status", async () => {
    const script = work.write('tidy.sh', "#!/bin/sh\ntrap '' TERM\nkill 0\nsleep 0.5\nexit 5\n");
    expect((await start('-n', '1', script)).stderr).toContain('rank 0 exited with status 5');
  });

  test("a fatal MPI error gives the MPI's status, not that of the ranks it stopped", async () => {
    const { exitCode } = await start('./behave', 'error');
    expect(exitCode).toBeGreaterThan(0);
    expect(exitCode).toBeLessThan(124);
  });

  test.each([
    [0, 1],
    [3, 3],
  ])('a rank that exits %i before MPI_Init does not hang the others', async (code, status) => {
    const script = work.write(
      'early.sh',
      `#!/bin/sh\n[ "$PMI_RANK$OMPI_COMM_WORLD_RANK" = 1 ] && sleep 1 && exit ${code}\nexec ./behave\n`,
    );
    const result = await start(script);
    expect(result.stderr).toContain('hpcrun: rank 1 exited');
    expect(result.exitCode).toBe(status);
  });

  test('a death that a script hides from the launcher still ends the job', async () => {
    const result = await start(work.write('hide.sh', '#!/bin/sh\n./behave signal 9\nsleep 150\n'));
    // The other launchers may notice first, through their own connection to the rank.
    const { name, version } = (await work.stats()).mpi;
    const isBlind = name === 'MPICH' && version.startsWith('4.0');
    expect(result.stderr).toMatch(isBlind ? /died while rank 0 waited/ : /hpcrun: /);
    expect(result.timedOut).toBe(false);
    expect(result.exitCode).not.toBe(0);
  });

  test('the time limit gives 124 and ends ranks that ignore SIGTERM', async () => {
    const job = start('--timeout', '4s', work.write('deep.sh', '#!/bin/sh\n./behave hang\n'));
    const pids = await hanging(job);
    expect((await job).exitCode).toBe(124);
    expect(pids.filter(isRunning)).toEqual([]);
    expect((await job).stderr).toMatch(/time limit of 4.00 s\n {2}ranks? 0\b.*MPI/);
    expect(await work.stats()).toMatchObject({ exit_code: 124, partial: true });
  });

  test.each([
    ['SIGINT', 130],
    ['SIGTERM', 143],
  ] as const)('%s gives %i and leaves no rank', async (signal, status) => {
    const job = start('./behave', 'hang');
    const pids = await hanging(job);
    job.kill(signal);
    expect((await job).exitCode).toBe(status);
    expect(pids.filter(isRunning)).toEqual([]);
  });

  test('SIGUSR1 and SIGUSR2 reach each rank once, and SIGHUP without a terminal is ignored', async () => {
    const job = start('./behave', 'hang');
    await hanging(job);
    const heard = outputMatching(job.stdout, /(got USR\d\n){4}/);
    for (const signal of ['SIGHUP', 'SIGUSR1', 'SIGUSR2'] as const) job.kill(signal);
    await heard;
    job.kill('SIGQUIT');
    const { stdout, stderr, exitCode } = await job;
    expect(stdout.match(/USR\d/g)?.toSorted()).toEqual(['USR1', 'USR1', 'USR2', 'USR2']);
    expect(stderr).not.toContain('Debugger');
    expect(exitCode).toBe(131);
  });

  test("removes the MPI's abandoned files from /dev/shm, but none that is in use", async () => {
    const [abandoned, busy] = ['abandoned', 'busy'].map(
      (name) =>
        `/dev/shm/${mpi.includes('mpich') ? 'mpich_shm_' : 'vader_segment.'}${name}_${process.pid}`,
    );
    const script = work.write('litter.sh', `#!/bin/sh\ntouch ${abandoned} ${busy}\nexit 1\n`);
    const holder = openSync(busy, 'w');
    await start(script);
    const remaining = [abandoned, busy].filter(existsSync);
    closeSync(holder);
    for (const path of remaining) rmSync(path);
    expect(remaining).toEqual([busy]);
  });

  test('killing hpcrun outright leaves no rank either', async () => {
    const job = start('./behave', 'hang');
    const pids = await hanging(job);
    job.kill('SIGKILL');
    await job;
    await expect.poll(() => pids.filter(isRunning), { timeout: 30_000 }).toEqual([]);
  });
});
