// Percent-encoding, which native/rank/words.h undoes.
import { bytesOf } from '../base/raw-text.ts';

function percentEncode(character: string): string {
  return bytesOf(character).toString('hex').replace(/../g, '%$&');
}

/** Launchers split at a bare `:` and read some words as their own. */
export function encodeArgument(text: string): string {
  if (text === '') return '%';
  return text.replace(/^-|[^\w./=+,@-]/gu, percentEncode);
}

/** Only what an environment or a pasted line could damage. */
export function encodeValue(text: string): string {
  return text.replace(/[%\p{Cc}\udc80-\udcff]/gu, percentEncode);
}
