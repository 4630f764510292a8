import { z } from 'zod';
import { LIMITS } from '../../limits.js';

/** YAML reads a name such as 12 as a number. */
const name = z.union([z.string(), z.number()]);
const length = z.number().min(-LIMITS.coordinate).max(LIMITS.coordinate);

const shapeEntry = z.strictObject({
  on: name.describe('The bone or link that carries the shape.'),
  scale: z.number().min(0).max(10).optional().describe('Resizes its fitted shape. 0 switches that off.'),
  ball: length.positive().optional().describe('Adds a ball of this radius, in metres.'),
  at: z.array(length).length(3).optional().describe("The ball's middle from the joint: metres forward, left and up."),
});

/** The `body` section of a mapping file. */
export const bodySection = z
  .strictObject({
    solid: z.boolean().optional().describe('false gives plain directions, with no collisions or touches.'),
    hide: z.array(name).optional().describe('Meshes to leave out, by the names of their nodes or links.'),
    shapes: z.array(shapeEntry).optional(),
  })
  .describe("The character's bulk. What is left out is measured from its meshes.");

export type BodySection = z.infer<typeof bodySection>;
