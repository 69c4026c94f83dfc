import type { Command } from 'commander';

/** mpirun's `-np` would read as `-n p`. For `run`, words from the program on are not ours. */
export function acceptMpirunWords(
  command: Command,
  args: readonly string[],
  stopAtOperand: boolean,
): string[] {
  const words = [...args];
  for (let index = 0; index < words.length && words[index] !== '--'; index++) {
    const word = words[index]?.replace(/^-np(?==|$)/, '--np') ?? '';
    if (stopAtOperand && !word.startsWith('-')) break;
    words[index] = word;
    if (
      command.options.some(
        (option) => option.required && (option.short === word || option.long === word),
      )
    )
      index++;
  }
  return words;
}
