import { z } from 'zod';
import { JOINT_NAMES } from '../../body/joints.js';

/** In T-pose, a segment's axes are the world's. */
export const AXES = {
  forward: [1, 0, 0],
  back: [-1, 0, 0],
  left: [0, 1, 0],
  right: [0, -1, 0],
  up: [0, 0, 1],
  down: [0, 0, -1],
} as const;

const axis = z.enum(Object.keys(AXES) as (keyof typeof AXES)[]).meta({ id: 'axis' });
const bodyJoint = z.enum(JOINT_NAMES).meta({ id: 'bodyJoint' });
const segment = z.enum([...JOINT_NAMES, 'world']).meta({ id: 'segment' });
/** YAML reads a joint named 12 as a number. */
const characterJoint = z.union([z.string(), z.number()]);
const three = <Item extends z.ZodType>(item: Item): z.ZodArray<Item> => z.array(item).length(3);
const range = z.array(z.number()).length(2);
const relative = z.boolean().optional().describe("Measure from the performer's neutral pose.");

const angleRule = z.strictObject({
  joint: characterJoint.describe("The character's hinge or slider."),
  angle: z
    .array(bodyJoint)
    .min(2)
    .max(4)
    .describe(
      '[a, b, c]: the angle between a→b and b→c, 0 when straight. [a, b, c, d]: between a→b and c→d. [a, b]: between the axis `from` and a→b.',
    ),
  from: axis.optional().describe('The axis that a single vector is measured from.'),
  about: axis
    .optional()
    .describe('Makes the angle signed: the turn from the first vector to the second about this axis.'),
  in: segment
    .optional()
    .describe(
      'The segment whose axes `about` and `from` name. By default the one that starts at a, or with `from` the world.',
    ),
  relative,
  scale: z.number().optional(),
  offset: z.number().optional().describe('Added after scaling.'),
  range: range.optional().describe("Narrows the joint's own limits."),
});

const rotationRule = z.strictObject({
  joints: three(characterJoint.nullable()).describe('Three chained hinges. null leaves an angle unused.'),
  rotation: z.array(segment).length(2).describe("[a, b]: b's rotation in a's frame."),
  axes: three(axis).describe('The axes of the intrinsic Euler angles, as in T-pose.'),
  relative,
  scale: z.union([z.number(), three(z.number())]).optional(),
  offset: z
    .union([z.number(), three(z.number())])
    .optional()
    .describe('Added after scaling.'),
  range: three(range.nullable()).optional().describe("Narrows each joint's own limits."),
});

export const rulesSection = z.array(z.union([angleRule, rotationRule])).describe('Body measures that drive joints.');

export const rootSection = z
  .strictObject({
    travel: z
      .number()
      .min(0)
      .optional()
      .describe('Metres that it moves for each metre of the performer. Default 1, or in proportion if it walks.'),
    turn: z.boolean().optional().describe('Whether it turns with the performer. Default true.'),
    walk: z
      .boolean()
      .optional()
      .describe('Whether its legs step, and follow their rules only when raised. Default false.'),
  })
  .describe('Makes a character that rules drive rest on the floor and travel with the performer.');

export type AngleRule = z.infer<typeof angleRule>;
export type RotationRule = z.infer<typeof rotationRule>;
export type RulesSection = z.infer<typeof rulesSection>;
