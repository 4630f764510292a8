import { z } from 'zod';
import { mappingSchema } from '../mapping/schema.js';
import { DRIVERS } from '../mapping/solver/section.js';
import { ITEM_KINDS, lookSchema } from './show.js';
import { LEAST_SCALE } from './status.js';

const name = z.string().max(500);
const seconds = z.number().min(0).optional();

/** What `POST /api/command` takes. */
export const commandSchema = z.discriminatedUnion('type', [
  z.strictObject({
    type: z.literal('playback'),
    playing: z.boolean().optional(),
    time: z.number().optional(),
    speed: z.number().min(0.01).max(100).optional(),
    loop: z.boolean().optional(),
  }),
  /** The in and out marks of the recording that plays. One that is left out is cleared. */
  z.strictObject({ type: z.literal('mark'), start: seconds, end: seconds }),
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
  /** Replaces sections of the character's mapping. */
  z.strictObject({ type: z.literal('mapping'), changes: mappingSchema.partial() }),
  /** Teaches that the performer's present pose means the one that was set by hand. */
  z.strictObject({ type: z.literal('example') }),
  z.strictObject({ type: z.literal('undo') }),
  z.strictObject({ type: z.literal('redo') }),
  /** Records the next `seconds` as an example of a gesture. */
  z.strictObject({ type: z.literal('teach'), gesture: name, seconds: z.number().min(0.5).max(10) }),
  z.strictObject({ type: z.literal('forget'), gesture: name }),
  z.strictObject({ type: z.literal('bind'), gesture: name, action: name.nullable() }),
  z.strictObject({ type: z.literal('dismiss'), topic: name }),
  /** `format` is an extension. */
  z.strictObject({
    type: z.literal('export'),
    source: name,
    format: name.optional(),
    clean: z.boolean().optional(),
    preview: z.boolean().optional(),
  }),
  z.strictObject({ type: z.literal('cancel-export') }),
  z.strictObject({ type: z.literal('output'), address: name, on: z.boolean() }),
  /** Enables or stops the robot of `--control`, or sets the share of its speed and acceleration that it may use. */
  z.strictObject({
    type: z.literal('control'),
    on: z.boolean().optional(),
    scale: z.number().min(LEAST_SCALE).max(1).optional(),
  }),
  lookSchema.extend({ type: z.literal('look') }),
  /** Makes a folder of a show that has none. */
  z.strictObject({ type: z.literal('keep') }),
  z.strictObject({ type: z.literal('rename'), name, to: name }),
  z.strictObject({ type: z.literal('remove'), kind: z.enum(ITEM_KINDS), name }),
  /** Without a name, what was removed last. */
  z.strictObject({ type: z.literal('restore'), name: name.optional() }),
  z.strictObject({ type: z.literal('empty-trash') }),
]);

export type Command = z.infer<typeof commandSchema>;
