import { expect, test } from 'vitest';
import { createPipeline, InputError, loadCast, mapRecording, openAvatar, openRecording } from '../../src/index.js';

const cast = await loadCast();
const loose = (value: unknown) => value as any;

test.for([
  [
    () => loadCast(loose({ charater: 'robot.urdf' })),
    /loadCast: there is no option "charater"\. Did you mean "character"\?/,
  ],
  [() => loadCast(loose('robot.urdf')), /loadCast: its options are not valid/],
  [() => openRecording('demo', { fps: 0 }), /openRecording: the option "fps" is not valid/],
  [() => createPipeline(cast, { performers: 1.5 }), /the option "performers" is not valid/],
  [() => createPipeline(loose(loadCast())), /Await loadCast/],
  [() => createPipeline(cast).process(loose({ time: 0, bodies: [{ id: '1', joints: {} }] })), /bodies from createBody/],
  [() => createPipeline(cast).process(loose({ bodies: [] })), /the time in seconds/],
  [
    async () => mapRecording(await openRecording('demo'), cast, 'x.csv', loose({ onProgress: 1 })),
    /expected a function/,
  ],
  [() => openAvatar(cast.character), /it is not an avatar/],
] as const)('misuse %# of the library is an InputError that says what to do', async ([misuse, message]) => {
  const error = await (async () => misuse())().catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(message);
});

test("a cast and its character show none of Standin's own data", () => {
  expect([Object.keys(cast), Object.keys(cast.character)]).toEqual([
    ['character'],
    ['name', 'format', 'rig', 'warnings'],
  ]);
});
