import { findCommand } from '../base/files.ts';
import { IS_ROOT } from '../base/user.ts';

export type Need = 'openmpi' | 'mpich' | 'c' | 'c++' | 'fortran' | 'make' | 'awk';

const CONDA: Record<Need, string> = {
  openmpi: 'openmpi',
  mpich: 'mpich',
  c: 'gcc',
  'c++': 'gxx',
  fortran: 'gfortran',
  make: 'make',
  awk: 'gawk',
};
const RPM: Record<Need, string> = {
  ...CONDA,
  openmpi: 'openmpi-devel',
  mpich: 'mpich-devel',
  'c++': 'gcc-c++',
  fortran: 'gcc-gfortran',
};

const MANAGERS: readonly { command: string; packages: Record<Need, string> }[] = [
  {
    command: 'apt-get',
    packages: {
      ...CONDA,
      openmpi: 'openmpi-bin libopenmpi-dev',
      mpich: 'mpich libmpich-dev',
      c: 'gcc libc6-dev',
      'c++': 'g++',
    },
  },
  { command: 'dnf', packages: RPM },
  { command: 'zypper', packages: { ...RPM, openmpi: 'openmpi4-devel', fortran: 'gcc-fortran' } },
];

/** The lines that would install it; hpcrun itself installs nothing. */
export function installHint(need: Need): string {
  const manager = MANAGERS.find(({ command }) => findCommand(command, ['/usr/bin', '/bin']));
  const conda = `  conda install -c conda-forge ${CONDA[need]}`;
  if (!manager) return `Install it with:\n${conda}`;
  const sudo = IS_ROOT ? '' : 'sudo ';
  return `Install it with:\n  ${sudo}${manager.command} install ${manager.packages[need]}\nor, without root:\n${conda}`;
}
