import { z } from 'zod';
import { LIMITS } from '../../limits.js';
import { MEASURES } from './measures.js';

const number = z.number().min(-4).max(4);
const body = Object.fromEntries(
  Object.entries(MEASURES).map(([name, { width }]) => [
    name,
    (width === 3 ? z.array(number).length(3) : number).optional(),
  ]),
);

const example = z.strictObject({
  body: z.strictObject(body).describe("The performer's pose. What is left out is as when standing at ease."),
  values: z
    .record(z.string(), z.number())
    .describe("The character's joints by name, and its bones as NAME.rx, .ry and .rz. What is left out is 0."),
});

/** The `examples` section of a mapping file. */
export const examplesSection = z
  .strictObject({
    // YAML reads a joint named 12 as a number.
    joints: z
      .array(z.union([z.string(), z.number()]))
      .optional()
      .describe('The joints and bones that the examples drive. By default, those that differ among them.'),
    poses: z.array(example).max(LIMITS.poseExamples),
  })
  .describe('Poses of the performer, each with the pose of the character that it means.');

export type ExamplesSection = z.infer<typeof examplesSection>;
