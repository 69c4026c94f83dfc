/**
 * A CI runner obeys commands that it finds in a log: GitHub's a line that begins with `::`, and
 * GitHub's and Azure's `##[...]` or `##vso[...]` anywhere. The escapes mean the same text in JSON.
 */
export function logSafe(text: string): string {
  return text
    .replace(/^([^\S\n]*):(?=:)/gm, '$1\\u003a')
    .replace(/#(?=#(vso)?\[[a-z])/gi, '\\u0023');
}
