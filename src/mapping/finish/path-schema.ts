import { z } from 'zod';
import { LIMITS } from '../../limits.js';

const coordinate = z.number().min(-LIMITS.coordinate).max(LIMITS.coordinate);

const key = z.strictObject({
  time: z.number().min(0).describe('Seconds from the start of the motion.'),
  position: z.array(coordinate).min(2).max(3).describe('Metres: x forward, y left and, if given, z up.'),
});

export const pathSchema = z
  .strictObject({
    version: z.literal(1),
    keys: z.array(key).min(2),
    loop: z
      .boolean()
      .optional()
      .describe('Whether the path starts again after its last key, which must be where the first is.'),
  })
  .superRefine(({ keys, loop }, context) => {
    const refuse = (path: PropertyKey[], input: unknown, message: string): void =>
      context.addIssue({ code: 'custom', path: ['keys', ...path], input, message });
    const early = keys.findIndex(({ time }, index) => index > 0 && !(time >= keys[index - 1].time + 1e-6));
    if (early > 0) refuse([early, 'time'], keys[early].time, 'Give each key a later time than the one before');
    const [first, last] = [keys.at(0)?.position, keys.at(-1)?.position];
    if (loop && [0, 1, 2].some((axis) => (first?.[axis] ?? 0) !== (last?.[axis] ?? 0))) {
      refuse([keys.length - 1, 'position'], last, 'End a path that loops where it starts');
    }
  })
  .meta({ title: 'Standin path' });

/** What a path file holds. */
export type PathFile = z.infer<typeof pathSchema>;
