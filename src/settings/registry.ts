import { chooseFrom } from '../base/choices.ts';
import { cpuInfoField } from '../base/cpu.ts';
import { Refusal } from '../base/errors.ts';

export type SettingValue = string | number;

export interface Setting {
  key: string;
  default: SettingValue;
  /** The accepted values, for help and the reference page. */
  accepts: string;
  help: string;
  parse(text: string): SettingValue;
}

type Type = Pick<Setting, 'accepts' | 'parse'>;

function integer(least: number, most: number): Type {
  return {
    accepts: `${least} to ${most}`,
    parse(text) {
      const value = /^[+-]?\d+$/.test(text.trim()) ? Number(text) : Number.NaN;
      if (value >= least && value <= most) return value;
      throw new Refusal(`'${text}' is not a whole number from ${least} to ${most}`);
    },
  };
}

function oneOf(choices: readonly string[], check?: (choice: string) => void): Type {
  return {
    accepts: choices.join(', '),
    parse(text) {
      const choice = chooseFrom('value', text, choices);
      check?.(choice);
      return choice;
    },
  };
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
  },
  {
    key: 'coll.allreduce.algorithm',
    default: 'auto',
    ...oneOf(['auto', 'tiny', 'whole', 'slices', 'single_copy', 'host']),
    help: 'forces one algorithm wherever it can run',
  },
  {
    key: 'simd',
    default: 'auto',
    ...oneOf(['auto', 'avx512', 'avx2', 'portable'], requireCpuSupport),
    help: 'the reduction kernels',
  },
];

/** Users may set this variable, and the native library reads it. */
export function variableOf(key: string): string {
  return `HPCR_${key.toUpperCase().replaceAll('.', '_')}`;
}
