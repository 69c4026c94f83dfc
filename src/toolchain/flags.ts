/** The values of a compiler flag, whether written `-Ia` or `-I a`. */
export function valuesOf(flag: string, words: readonly string[]): string[] {
  return words.flatMap((word, index) =>
    word.startsWith(flag) ? word.slice(flag.length) || (words[index + 1] ?? []) : [],
  );
}
