import { expect, test } from 'vitest';
import type { StatusMessage } from '../../src/protocol/status.js';
import { newsBetween } from '../../web/news.js';

const status = (parts: object = {}) =>
  ({ mirror: false, performers: [], gestures: { known: [] }, ...parts }) as unknown as StatusMessage;
const calibration = (state: string, parts: object = {}) =>
  status({ performers: [{ calibration: { state } }], ...parts });
const bows = (examples: number) => status({ gestures: { known: [{ name: 'bow', examples }] } });

test('a finished calibration is news, unless it is that of a recording', () => {
  expect(newsBetween(calibration('waiting'), calibration('done'))).toBe('Calibrated');
  expect(newsBetween(calibration('done'), calibration('done'))).toBeUndefined();
  expect(newsBetween(calibration('waiting'), calibration('done', { playback: {} }))).toBeUndefined();
});

test('mirroring and a new example are news, and forgetting is not', () => {
  expect(newsBetween(status(), status({ mirror: true }))).toBe('Mirror on');
  expect(newsBetween(status(), bows(1))).toBe('Learnt bow');
  expect(newsBetween(bows(1), bows(2))).toBe('Learnt example 2 of bow');
  expect(newsBetween(bows(2), status())).toBeUndefined();
});
