// Whether a variable, option or setting holds a secret, judged by its name. docs/history.md has the rule.
import { statOf } from '../base/files.ts';

const PASSWORD = 'password|passwd|passphrase|secret|sshpass|precondition_transports';
const TOKEN = 'token|credentials?|jwt|(api|access|private|secret|auth|licen[cs]e|encryption)_?key';
const HAS_PASSWORD = new RegExp(PASSWORD);
/** Programs' options are ordinary more often: --token-budget, --sort-key, --second-pass. */
const OPTION = new RegExp(`(${PASSWORD}|${TOKEN})\\d*$`);
const VARIABLE = new RegExp(
  `((${PASSWORD})s?|${TOKEN})\\d*(_|$)|(?<!cache|sort|public|primary)_(key|pass|pwd|auth|pat)\\d*$`,
);
/** These are about a secret, or about a language model's tokens, and hold none. */
const ABOUT =
  /^(no|ask|use|with|without|prompt|max|min|num|bos|eos|pad|unk|stop)_|_(file|path|dir|name|type|mode|count|size|length|limit|budget|url)$/;
const SWITCH = /^(|0|1|true|false|yes|no|on|off)$/i;
const SHORTEST_TOKEN = 6;

/** `--apiKey` and `API_KEY` both give `api_key`. */
function wordsOf(name: string): string {
  return name
    .replace(/(?<=[a-z])(?=[A-Z])|[^A-Za-z\d]+/g, '_')
    .replace(/^_/, '')
    .toLowerCase();
}

/** `name` begins with a dash if it is an option's. */
export function isSecretName(name: string): boolean {
  const words = wordsOf(name);
  return (name.startsWith('-') ? OPTION : VARIABLE).test(words) && !ABOUT.test(words);
}

/** For a name that `isSecretName`. Programs have tokens and keys of other kinds: numbers, words, files. */
export function isSecretValue(name: string, value: string): boolean {
  if (SWITCH.test(value)) return false;
  return HAS_PASSWORD.test(wordsOf(name)) || (value.length >= SHORTEST_TOKEN && !statOf(value));
}

export function holdsSecret(name: string, value: string): boolean {
  return isSecretName(name) && isSecretValue(name, value);
}
