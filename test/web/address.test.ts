import { expect, test } from 'vitest';
import { DEFAULT_FRAMING, readAddress, writeAddress } from '../../web/address.js';

const ROOT = 'http://127.0.0.1:8470/';

test('an address gives the stage view, its background and its framing', () => {
  expect(readAddress(`${ROOT}?stage&background=00B140&view=-30,12,2.5,0.8`)).toEqual({
    stage: true,
    background: '00b140',
    framing: { turn: -30, tilt: 12, zoom: 2.5, height: 0.8 },
  });
  expect(readAddress(`${ROOT}?view=0,0,1,0.5,1.5,-2`).framing.spot).toEqual([1.5, -2]);
});

test.each(['', 'view=1,2,3', 'view=0,0,NaN,1', 'view=0,0,1e999,1', 'view=,,,', 'background=url(x)', 'background=fff'])(
  'the query "%s" gives the defaults',
  (query) => expect(readAddress(`${ROOT}?${query}`)).toEqual({ stage: false, framing: DEFAULT_FRAMING }),
);

test('a view from under the floor or from infinitely far is brought within reach', () => {
  expect(readAddress(`${ROOT}?view=0,-90,0,0.5`).framing).toEqual({ turn: 0, tilt: -5, zoom: 0.15, height: 0.5 });
});

test('a written address is short and legible, and keeps the token', () => {
  const framing = { turn: -0.2, tilt: 11.6, zoom: 1.2345, height: 0.5, spot: [1, -2] as const };
  const written = writeAddress(`${ROOT}?token=a%2Bb&view=1,1,1,1`, { stage: true, background: '000000', framing });
  expect(written).toBe(`${ROOT}?token=a%2Bb&stage&background=000000&view=0,12,1.23,0.5,1,-2`);
  expect(writeAddress(`${ROOT}?stage&view=1,1,1,1`, { stage: false, framing: DEFAULT_FRAMING })).toBe(ROOT);
});
