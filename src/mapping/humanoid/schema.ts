import { z } from 'zod';
import { HUMAN_BONES } from '../../rig/human-bones.js';

const joint = z.string().min(1).nullable().optional();

/** The `humanoid` section of a mapping file. */
export const humanoidSection = z.strictObject({
  bones: z
    .strictObject(Object.fromEntries(HUMAN_BONES.map((bone) => [bone, joint])))
    .optional()
    .describe("The character's joint for a bone, under VRM 1.0's names; null leaves the bone at rest."),
  travel: z.boolean().optional().describe('Whether the hips move over the floor. True by default.'),
  plant: z.boolean().optional().describe('Whether a foot that stands is held in place. True by default.'),
});

export type HumanoidSection = z.infer<typeof humanoidSection>;
