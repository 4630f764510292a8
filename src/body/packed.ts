// A Frame as one array of numbers, which crosses threads far more cheaply than its hundreds of small ones.
import { createBody, type Body, type Frame } from './body.js';
import { JOINT_NAMES } from './joints.js';

/** Position, rotation, confidence, and whether the rotation is the source's. */
const JOINT_WIDTH = 9;
const BODY_WIDTH = JOINT_WIDTH * JOINT_NAMES.length;

export interface PackedFrame extends Omit<Frame, 'bodies'> {
  readonly people: readonly Omit<Body, 'joints'>[];
  readonly numbers: Float64Array;
}

export function packFrame({ bodies, ...rest }: Frame): PackedFrame {
  const numbers = new Float64Array(BODY_WIDTH * bodies.length);
  let at = 0;
  for (const { position, rotation, confidence, hasRotation } of bodies.flatMap(({ joints }) => joints)) {
    numbers.set(position, at);
    numbers.set(rotation, at + 3);
    numbers[at + 7] = confidence;
    numbers[at + 8] = Number(hasRotation);
    at += JOINT_WIDTH;
  }
  return { ...rest, numbers, people: bodies.map(({ id, expressions, picture }) => ({ id, expressions, picture })) };
}

export function unpackFrame({ people, numbers, ...rest }: PackedFrame): Frame {
  let at = 0;
  const bodies = people.map(({ id, expressions, picture }) => {
    const body = createBody(id);
    for (const joint of body.joints) {
      for (let axis = 0; axis < 3; axis++) joint.position[axis] = numbers[at++];
      for (let part = 0; part < 4; part++) joint.rotation[part] = numbers[at++];
      joint.confidence = numbers[at++];
      joint.hasRotation = numbers[at++] === 1;
    }
    if (picture) body.picture = picture;
    for (const [name, weight] of expressions) body.expressions.set(name, weight);
    return body;
  });
  return { ...rest, bodies };
}
