import type { Element } from '@xmldom/xmldom';
import { fromEuler } from '../../math/euler.js';
import { newQuat } from '../../math/rotations.js';
import { FORWARD, LEFT, UP } from '../../math/vectors.js';
import type { Shape } from '../../rig/character.js';
import { childElement, numbersOf } from '../xml.js';

/** The transform in an element's <origin>. Roll, pitch and yaw turn about the fixed x, y and z axes. */
export function originOf(parent: Element | undefined): Pick<Shape, 'position' | 'rotation'> {
  const origin = childElement(parent, 'origin');
  const [roll, pitch, yaw] = numbersOf(origin, 'rpy', [0, 0, 0]);
  const [x, y, z, w] = fromEuler(newQuat(), [yaw, pitch, roll], [UP, LEFT, FORWARD]);
  return { position: numbersOf(origin, 'xyz', [0, 0, 0]), rotation: [x, y, z, w] };
}
