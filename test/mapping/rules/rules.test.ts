import { describe, expect, test } from 'vitest';
import { fromEuler } from '../../../src/math/euler.js';
import { angleBetweenRotations, newQuat } from '../../../src/math/rotations.js';
import { DEGREE } from '../../../src/math/scalars.js';
import { FORWARD, LEFT, UP } from '../../../src/math/vectors.js';
import { loadCast } from '../../../src/stage/cast.js';
import {
  bendingRightElbow,
  castOf,
  chainUrdf,
  framesOf,
  largestStep,
  perform,
  person,
  turn,
  withoutRotations,
  writeScratch,
} from '../../support/performing.js';

const ELBOW = 'angle: [right_shoulder, right_elbow, right_wrist]';
const BALL = '  - { joints: [a, b, c], rotation: [chest, left_shoulder], axes: [up, left, forward] }';
const rotationOf = (angles: number[]) => fromEuler(newQuat(), angles, [UP, LEFT, FORWARD]);
const limit = (lower: number, upper: number, velocity = 0) =>
  `<limit lower="${lower}" upper="${upper}" velocity="${velocity}"/>`;

describe('an angle rule', () => {
  const valuesFor = async (rule: string, bends: number[], urdf = chainUrdf(['a'])) => {
    const frames = bends.map((bend, time) => ({ time, bodies: [bendingRightElbow(bend)] }));
    return perform(await castOf(urdf, `  - { joint: a, ${rule} }`), frames, { raw: true }).columns.a.map(
      (value) => +value.toFixed(9) + 0,
    );
  };

  test('is 0 when straight, and has no sign', async () => {
    expect(await valuesFor(ELBOW, [0, 1e-4, 1, -1, 3])).toEqual([0, 1e-4, 1, 1, 3]);
  });

  test('has a sign about an axis, and carries on past 180°', async () => {
    expect(await valuesFor(`${ELBOW}, about: up`, [-1, 1, 3, 3.3])).toEqual([-1, 1, 3, 3.3]);
  });

  test('can measure one vector from an axis of the world or of a segment', async () => {
    const forearm = 'angle: [right_elbow, right_wrist], from: right';
    expect(await valuesFor(forearm, [0])).toEqual([expect.closeTo(78 * DEGREE, 8)]);
    expect(await valuesFor(`${forearm}, in: right_shoulder`, [0.5])).toEqual([0.5]);
  });

  test('is scaled, offset, and then kept within its range and the limits', async () => {
    const urdf = chainUrdf(['a', 'revolute', limit(-1.5, 5)]);
    expect(await valuesFor(`${ELBOW}, scale: -2, offset: 1, range: [-9, 0.5]`, [0, 1, 2], urdf)).toEqual([
      0.5, -1, -1.5,
    ]);
  });

  test('keeps a mimic of its joint within limits too', async () => {
    const urdf = chainUrdf(['a'], ['b', 'revolute', `${limit(-1, 1)}<mimic joint="a" multiplier="2"/>`]);
    expect(await valuesFor(ELBOW, [0.25, 2], urdf)).toEqual([0.25, 0.5]);
  });

  test("moves no faster than the joint's limit, unless raw", async () => {
    const cast = await castOf(chainUrdf(['a', 'revolute', limit(0, 3, 1)]), `  - { joint: a, ${ELBOW} }`);
    // A frame is dropped on the way, which must not let the next one move twice as far.
    const frames = framesOf(2, 50, (time) => (time === 0.8 ? [] : [bendingRightElbow(time < 0.5 ? 0 : 1)]));
    const { a } = perform(cast, frames, { kind: 'clip' }).columns;
    expect(largestStep(a)).toBeCloseTo(1 / 50, 9);
    expect(a.at(-1)).toBeCloseTo(1, 9);
    expect(largestStep(perform(cast, frames, { raw: true }).columns.a)).toBeCloseTo(1, 9);
  });
});

describe('a rotation rule', () => {
  test.for([
    ['the middle angle sweeps 85° to 95°', (share: number) => [30, 85 + 10 * share, -20]],
    ['it does so while the outer angles move', (share: number) => [30 + 20 * share, 85 + 10 * share, -20 * share]],
    ['the first angle passes 180°', (share: number) => [170 + 20 * share, 20, 10]],
    ['the third angle passes −180°', (share: number) => [10, 20, -170 - 20 * share]],
  ] as const)('follows the orientation with no jump when %s', async ([, degreesAt]) => {
    const rotationAt = (share: number) => rotationOf(degreesAt(share).map((degrees) => degrees * DEGREE));
    const cast = await castOf(chainUrdf(['a'], ['b'], ['c']), BALL);
    const { time, a, b, c } = perform(
      cast,
      framesOf(1, 40, (share) => [person({ left_shoulder: rotationAt(share) })]),
      { raw: true },
    ).columns;
    time.forEach((share, row) =>
      expect(angleBetweenRotations(rotationOf([a[row], b[row], c[row]]), rotationAt(share))).toBeLessThan(1e-3),
    );
    for (const values of [a, b, c]) expect(largestStep(values)).toBeLessThan(2 * DEGREE);
  });

  test('is not left against a limit after the arm has gone all the way round', async () => {
    const cast = await castOf(
      chainUrdf(['a', 'revolute', limit(-2, 2)], ['b', 'revolute', limit(-1, 1)], ['c', 'revolute', limit(-1, 1)]),
      BALL,
    );
    const frames = framesOf(1, 100, (share) => [
      person({ left_shoulder: turn([0, 0, 1], share * (2 * Math.PI + 0.5)) }),
    ]);
    const { a } = perform(cast, frames, { raw: true }).columns;
    expect(Math.max(...a.map(Math.abs))).toBe(2);
    expect(a.at(-1)).toBeCloseTo(0.5, 9);
  });

  test('works from positions alone, where the elbow shows the twist', async () => {
    const body = person({ left_shoulder: rotationOf([-0.4, 0.7, -0.3]), left_elbow: turn([0, 0, 1], -1) });
    const { a, b, c } = perform(await castOf(chainUrdf(['a'], ['b'], ['c']), BALL), [
      { time: 0, bodies: [withoutRotations(body)] },
    ]).columns;
    expect([a[0], b[0], c[0]]).toEqual([-0.4, 0.7, -0.3].map((angle) => expect.closeTo(angle, 9)));
  });
});

describe('a mapping file', () => {
  test.for([
    [
      `  - { joint: elbwo, ${ELBOW} }`,
      /line 3: the character has no movable joint "elbwo". Did you mean "elbow"\? Valid names: elbow, twin/,
    ],
    [
      '  - joint: elbow\n    angle: [left_shoulder, left_elbo, left_wrist]',
      /line 4: "left_elbo" is not a valid name in "angle". Did you mean "left_elbow"/,
    ],
    [`  - { joint: twin, ${ELBOW} }`, /line 3: joint "twin" mimics "elbow"/],
    [`  - { joint: elbow, ${ELBOW} }\n  - { joint: elbow, ${ELBOW} }`, /line 4: joint "elbow" is driven twice/],
    [`  - { joint: elbow, ${ELBOW}, scael: 2 }`, /line 3: "scael" is not a known key/],
    [`  - joint: elbow\n    ${ELBOW}\n    scale: 0,5`, /line 5: "scale" cannot be "0,5"/],
    ['  - { joint: elbow }', /line 3: "angle" is missing/],
    [
      '  - { joints: [elbow, null, null], rotation: [chest, head], axes: [up, down, left] }',
      /line 3: two neighbouring axes/,
    ],
    ['  - { joint: elbow', /line 3: it is not valid YAML/],
  ] as [string, RegExp][])('with %j gets one clear message', async ([rules, message]) => {
    await expect(castOf(chainUrdf(['elbow'], ['twin', 'continuous', '<mimic joint="elbow"/>']), rules)).rejects.toThrow(
      message,
    );
  });

  test('as people save it gives the same plan', async () => {
    const clean = `version: 1\nrules:\n  - { joint: mast_lean, ${ELBOW} }\n`;
    const planOf = async (content: string | Uint8Array) =>
      (await loadCast({ mapping: writeScratch('m.yaml', content) })).plan;
    for (const saved of [
      `\uFEFF${clean}`,
      clean.replaceAll('\n', '\r\n\r\n'),
      Buffer.from(`\uFEFF${clean}`, 'utf16le'),
    ]) {
      expect(await planOf(saved)).toEqual(await planOf(clean));
    }
  });
});
