import { cpuInfoField } from '../base/cpu.ts';
import { Refusal } from '../base/errors.ts';
import {
  COMMAND,
  INTERFACES,
  integer,
  oneOf,
  SECONDS,
  type SettingValue,
  SLURM_PLUGIN,
  type ValueType,
} from './value-types.ts';

export interface Setting extends ValueType {
  key: string;
  default: SettingValue;
  help: string;
  /** The native library reads it, from the key's variable. */
  isNative?: true;
}

const CPU_FLAGS: Record<string, string[]> = {
  avx2: ['avx2'],
  avx512: ['avx512f', 'avx512bw', 'avx512dq'],
};

function requireCpuSupport(simd: string): void {
  const present = cpuInfoField('flags')?.split(' ') ?? [];
  const missing = CPU_FLAGS[simd]?.filter((flag) => !present.includes(flag)) ?? [];
  if (missing.length > 0)
    throw new Refusal(`this processor lacks ${missing.join(', ')}; use simd=auto`);
}

export const SETTINGS: readonly Setting[] = [
  {
    key: 'coll.priority',
    default: 50,
    ...integer(-100, 100),
    help: "below 0, hpcrun's collectives are off and calls are only counted",
    isNative: true,
  },
  {
    key: 'coll.allreduce.algorithm',
    default: 'auto',
    ...oneOf(['auto', 'tiny', 'whole', 'slices', 'single_copy', 'host']),
    help: 'forces one algorithm wherever it can run',
    isNative: true,
  },
  {
    key: 'simd',
    default: 'auto',
    ...oneOf(['auto', 'avx512', 'avx2', 'portable'], requireCpuSupport),
    help: 'the reduction kernels',
    isNative: true,
  },
  { key: 'launch.agent', default: 'ssh', ...COMMAND, help: 'starts processes on other hosts' },
  {
    key: 'launch.interfaces',
    default: 'auto',
    ...INTERFACES,
    help: 'the network interfaces that connect hosts',
  },
  {
    key: 'launch.launcher',
    default: 'auto',
    ...oneOf(['auto', 'mpiexec', 'srun']),
    help: 'what starts the ranks; auto is srun inside a Slurm allocation',
  },
  {
    key: 'launch.slurm_mpi',
    default: 'auto',
    ...SLURM_PLUGIN,
    help: 'how srun and the MPI find each other',
  },
  {
    key: 'launch.connect_timeout',
    default: 15,
    ...SECONDS,
    help: 'how long a host may take to answer',
  },
];

export function findSetting(key: string): Setting | undefined {
  return SETTINGS.find((setting) => setting.key === key);
}

/** The environment variable that sets a key. */
export function variableOf(key: string): string {
  return `HPCR_${key.toUpperCase().replaceAll('.', '_')}`;
}
