// Reads the machine around each launch, with native/gauge.
import { hostsWithRanks, type Job } from '../../launch/job.ts';
import { capture } from '../../toolchain/tools.ts';
import type { MachineState } from './machine-state.ts';
import type { Reading, Subject } from './subject.ts';

export interface GaugedReading extends Reading {
  state: MachineState;
}

export interface GaugedSubject extends Subject {
  launch(): Promise<GaugedReading>;
}

async function readGauge(program: string | undefined): Promise<{ step: number; trip: number }> {
  const printed = program === undefined ? '' : (await capture([program])).stdout;
  const [step = 0, trip = 0] = printed.split(' ').map((word) => Number(word) || 0);
  return { step, trip };
}

/** Without a `program`, only the ranks' own waiting is read. */
export function withGauge(subject: Subject, program: string | undefined): GaugedSubject {
  return {
    figures: subject.figures,
    async launch() {
      const before = await readGauge(program);
      const reading = await subject.launch();
      const after = await readGauge(program);
      const state = {
        starved: reading.starved,
        tripBefore: before.trip,
        tripAfter: after.trip,
        step: Math.sqrt(before.step * after.step),
      };
      return { ...reading, state };
    },
  };
}

/** This host's state matters only if ranks run on it. */
export function gauged(subject: Subject, { layout, native }: Job): GaugedSubject {
  const hasRanksHere = hostsWithRanks(layout).some(({ isLocal }) => isLocal);
  return withGauge(subject, hasRanksHere ? native.gauge : undefined);
}
