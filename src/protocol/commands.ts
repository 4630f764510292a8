import { z } from 'zod';
import { DRIVERS } from '../mapping/solver/section.js';

const name = z.string().max(500);

/** What `POST /api/command` takes. */
export const commandSchema = z.discriminatedUnion('type', [
  z.strictObject({
    type: z.literal('playback'),
    playing: z.boolean().optional(),
    time: z.number().optional(),
    speed: z.number().min(0.01).max(100).optional(),
    loop: z.boolean().optional(),
  }),
  /** `name` is one of the status's `sources` or `characters`. */
  z.strictObject({ type: z.literal('source'), name }),
  z.strictObject({ type: z.literal('character'), name }),
  /** Joints set by hand, by name. null gives them back to the mapping. */
  z.strictObject({ type: z.literal('manual'), values: z.record(name, z.number()).nullable() }),
  /** Without `on`, these switch. */
  z.strictObject({ type: z.literal('mirror'), on: z.boolean().optional() }),
  z.strictObject({ type: z.literal('freeze'), on: z.boolean().optional() }),
  z.strictObject({ type: z.literal('record'), on: z.boolean().optional() }),
  z.strictObject({ type: z.literal('calibrate') }),
  /** Makes one of the character's chains follow another part of the performer. */
  z.strictObject({ type: z.literal('assign'), chain: name, follows: z.enum(DRIVERS) }),
  /** Records the next `seconds` as an example of a gesture. */
  z.strictObject({ type: z.literal('teach'), gesture: name, seconds: z.number().min(0.5).max(10) }),
  z.strictObject({ type: z.literal('forget'), gesture: name }),
  z.strictObject({ type: z.literal('bind'), gesture: name, action: name.nullable() }),
  z.strictObject({ type: z.literal('dismiss'), topic: name }),
]);

export type Command = z.infer<typeof commandSchema>;
