// Knows hpcrun's own rules file from other files, even a damaged one.

const ENOUGH_TEXT = 64 * 1024;
const HEADER = /^format\s+\d/i;
const RULE = /^[ \t]*\w+[ \t]+(?:comm|node|leaders)(?:[ \t]+\S+){3}/im;

export function looksLikeCollRules(text: string): boolean {
  const sample = text.replace(/#.*/g, '').trimStart().slice(0, ENOUGH_TEXT);
  return HEADER.test(sample) || RULE.test(sample);
}
