import { vec3 } from 'gl-matrix';
import { expect, test } from 'vitest';
import type { Body } from '../../src/body/body.js';
import { poseFigure } from '../../src/body/figure.js';
import { Measures } from '../../src/tracking/measures.js';
import { walk } from '../support/retargeting.js';

function contactsOf(bodies: Body[], { step = 1 / 30, isNoisy = false } = {}) {
  const measures = new Measures();
  return bodies.map((body) => {
    const { left, right, floor } = measures.update(body, step, isNoisy).feet;
    return { both: [left.contact, right.contact], floor, isFresh: measures.isFresh };
  });
}

const at = (x: number, z: number) => poseFigure({}, [x, 0, 0.94 + z]);
const series = (count: number, bodyAt: (frame: number) => Body) =>
  Array.from({ length: count }, (_, frame) => bodyAt(frame));

test.each([1, 0.3, 3])(
  'in a walk at %f times the size, a foot is planted through its stance and not its swing',
  (size) => {
    const steps = walk(120);
    for (const { body } of steps) for (const { position } of body.joints) vec3.scale(position, position, size);
    const found = contactsOf(steps.map(({ body }) => body));
    for (let frame = 3; frame < 117; frame++)
      for (const side of [0, 1]) {
        const around = new Set(steps.slice(frame - 3, frame + 4).map(({ planted }) => planted[side]));
        if (around.size === 1) expect(found[frame].both[side]).toBeCloseTo(Number(around.has(true)), 1);
      }
  },
);

test('feet that skate are not planted', () => {
  expect(Math.max(...contactsOf(series(20, (frame) => at(frame / 15, 0))).at(-1)!.both)).toBeLessThan(0.01);
});

test('feet that are still at the top of a jump are not planted', () => {
  const found = contactsOf(series(40, (frame) => at(0, Math.max(0, 0.4 - 4.9 * ((frame - 25) / 30) ** 2))));
  expect(found[25]).toMatchObject({ both: [expect.closeTo(0, 2), expect.closeTo(0, 2)], floor: expect.closeTo(0, 2) });
});

test('a floor a little off zero is found in the first frame', () => {
  expect(contactsOf([at(0, 0.07)])[0]).toMatchObject({ both: [1, 1], floor: expect.closeTo(0.07, 6) });
});

test('a clip that steps from its floor onto a box stays up there', () => {
  expect(contactsOf(series(150, (frame) => at(0, frame < 10 ? 0 : 0.4))).at(-1)!.floor).toBeCloseTo(0, 6);
});

test('frames with no time between them change nothing', () => {
  expect(
    contactsOf(
      series(5, () => at(0, 0)),
      { step: 0 },
    ).at(-1)!.both,
  ).toEqual([1, 1]);
});

test('a leap across the stage is a fresh start, not a step', () => {
  expect(contactsOf([at(0, 0), at(0, 0), at(5, 0)])[2]).toMatchObject({ both: [1, 1], isFresh: true });
});

test("a tracker's jitter does not lift a foot", () => {
  const found = contactsOf(
    series(60, (frame) => at(0.01 * (-1) ** frame, 0)),
    { isNoisy: true },
  );
  expect(Math.min(...found.flatMap(({ both }) => both))).toBeGreaterThan(0.9);
});
