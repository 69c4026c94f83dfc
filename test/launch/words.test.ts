import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { encodeArgument } from '../../src/launch/words.ts';

test('an encoded argument is inert to launchers, and decodes to itself', () => {
  const texts = fc.oneof(fc.string({ unit: 'binary' }), fc.string());
  const property = fc.property(texts, (text) => {
    const encoded = encodeArgument(text);
    expect(encoded).toMatch(/^(?!-)[\w./=+,@%-]+$/);
    expect(encoded === '%' ? '' : decodeURIComponent(encoded)).toBe(text);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
