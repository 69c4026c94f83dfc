// `hpcrun run` is bundled alone, so that no other command adds to the time of a launch.
import { obey } from './program.ts';
import { addRun } from './run.ts';

void obey([addRun]);
