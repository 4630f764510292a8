import { gzipSync } from 'node:zlib';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { memorySource } from '../../src/formats/bytes.js';
import { peekText, readText } from '../../src/formats/text.js';

const rows = '0.25,1.5,-3.75\n'.repeat(200);
const western = `Épaule – 90°\n${rows}`;

test.for([
  ['utf-8', false, western],
  ['utf-8', true, western],
  ['utf-16le', true, western],
  ['utf-16be', true, western],
  ['utf-16le', false, rows],
  ['utf-16be', false, rows],
  ['utf-8', false, western + rows + '\0'.repeat(500)],
  ['windows-1252', false, western],
  ['shift_jis', false, `ROOT センター\n{\nJOINT 左腕\n${rows}`],
] as const)('text in %s, with a byte-order mark: %s', async ([encoding, addBOM, text]) => {
  const bytes = Uint8Array.from(iconv.encode(text, encoding, { addBOM }));
  expect(await readText(memorySource('a', bytes))).toBe(text);
  expect(await peekText(memorySource('a', gzipSync(bytes)))).toBe(text);
});

test('gzip that is cut gives what it holds, and one with a wrong checksum is refused', async () => {
  const packed = gzipSync(rows);
  expect(await peekText(memorySource('a', packed.subarray(0, -8)))).toBe(rows);
  packed[packed.length - 6] ^= 1;
  await expect(peekText(memorySource('a', packed))).rejects.toThrow('its gzip data is damaged');
});
