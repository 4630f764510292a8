import { expect, it } from 'vitest';
import { InputError } from '../../../src/errors.js';
import { memorySource } from '../../../src/formats/bytes.js';
import { readGestureSet, serializeGestureSet } from '../../../src/formats/gestures/set-file.js';
import { EMPTY_SET } from '../../../src/gesture/set.js';
import { MOVES, namesIn, padded, perform, teach } from '../../support/gestures.js';

const read = (text: string) => readGestureSet(memorySource('set.json', text));
const set = teach({ swipe: MOVES.swipe, 'zażółć "1"': MOVES.flap });
const text = serializeGestureSet(set);

it('reads back exactly what it wrote, in a few kilobytes an example', async () => {
  expect(await read(text)).toEqual(set);
  expect(await read(serializeGestureSet(EMPTY_SET))).toEqual(EMPTY_SET);
  expect(text.length / set.examples.length).toBeLessThan(4000);
});

it('reads a set that an editor has saved in its own way, with keys of its own', async () => {
  const edited = JSON.stringify({ note: 'act one', ...JSON.parse(text) }, null, 2).replaceAll('\n', '\r\n');
  expect(await read(`\uFEFF${edited}`)).toEqual(set);
});

it('gives version 1 the meaning that it was released with', async () => {
  const hanging = [0, 21, -98, 26, 20, -94];
  const legsAndTrunk = [0, 0, -100, 0, 0, -100, 0, 0, -100, 0, 0, -100, 0, 0, 100, 0, 100, 0, 0];
  const rightArm = [
    [0, -21, -98],
    [0, -75, -66],
    [0, -100, -9],
    [46, -88, -9],
    [88, -46, -9],
    [81, 57, -9],
    [69, -14, -71],
    [0, -21, -98],
  ];
  const postures = rightArm.map((bone) => [...hanging, ...bone, ...bone, ...legsAndTrunk]);
  const old = await read(
    JSON.stringify({ format: 'standin-gestures', version: 1, examples: [{ name: 'swipe', duration: 1.2, postures }] }),
  );
  expect(namesIn(old, perform([MOVES.point, MOVES.swipe, MOVES.flap].flatMap(padded)))).toEqual(['swipe']);
});

it.each([
  ['', 'set.json: the file is empty'],
  ['file,label', 'it is not a gesture set, or is damaged'],
  ['null', 'it lacks "format"'],
  ['{"version": 1}', 'it lacks "format"'],
  [text.replace('"version":1', '"version":2'), 'of version 2, and this Standin reads version 1. Update Standin.'],
  [text.replace('"version":1,', ''), 'set.json, version: the set is damaged'],
  [text.replace('"duration":', '"duration":-'), 'set.json, examples[0].duration: the set is damaged'],
  [text.replace('[[', '[[0,'), 'examples[0].postures[0]: the set is damaged'],
  [text.replace(/\[\[-?\d+/, '[[1e9'), 'examples[0].postures[0][0]: the set is damaged'],
  [text.replace('"swipe"', '""'), 'examples[0].name: the gesture has no name'],
  [text.replace('"swipe"', '1"swipe"'), 'set.json, line 2:'],
])('says what is wrong with damaged set %#', async (damaged, message) => {
  await expect(read(damaged)).rejects.toThrow(message);
});

it('refuses a set that was cut short anywhere', async () => {
  for (let length = 1; length < text.length - 1; length += 97)
    await expect(read(text.slice(0, length))).rejects.toThrow(InputError);
});
