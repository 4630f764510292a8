import fc from 'fast-check';
import { Euler, Quaternion } from 'three';
import { expect, test } from 'vitest';
import { fromEuler, toEuler, type EulerAxes } from '../../src/math/euler.js';
import { angleBetweenRotations, newQuat } from '../../src/math/rotations.js';
import { FORWARD as X, LEFT as Y, newVec3, UP as Z } from '../../src/math/vectors.js';

const angle = fc.double({ min: -3.1, max: 3.1, noNaN: true });
const angles = fc.tuple(angle, angle, angle);
const ORDERS: EulerAxes[] = [
  [X, Y, Z],
  [Z, Y, X],
  [Y, X, Z],
  [Z, X, Z],
  [[-1, 0, 0], [0, -1, 0], Z],
];

test('angles compose as three.js composes them', () => {
  fc.assert(
    fc.property(angles, ([x, y, z]) => {
      const expected = new Quaternion().setFromEuler(new Euler(x, y, z, 'YXZ')).toArray();
      expect(angleBetweenRotations(fromEuler(newQuat(), [y, x, z], [Y, X, Z]), expected)).toBeLessThan(1e-12);
    }),
  );
});

test('any rotation, in gimbal lock too, is split into angles that give it back', () => {
  fc.assert(
    fc.property(
      angles,
      angles,
      fc.constantFrom(...ORDERS),
      fc.constantFrom(0, Math.PI / 2, undefined),
      (given, near, axes, middle) => {
        const rotation = fromEuler(newQuat(), [given[0], middle ?? given[1], given[2]], axes);
        const back = fromEuler(newQuat(), toEuler(newVec3(), rotation, axes, near), axes);
        expect(angleBetweenRotations(rotation, back)).toBeLessThan(1e-3);
      },
    ),
  );
});

test('of all the angles for a rotation, those near the given ones are chosen', () => {
  fc.assert(
    fc.property(angles, fc.constantFrom(...ORDERS), (given, axes) => {
      const wound = given.map((value) => value + 4 * Math.PI);
      const found = toEuler(newVec3(), fromEuler(newQuat(), given, axes), axes, wound);
      wound.forEach((value, index) => expect(found[index]).toBeCloseTo(value, 6));
    }),
  );
});
