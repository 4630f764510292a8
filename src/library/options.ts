import { z } from 'zod';
import { FPS_RANGE } from '../body/recording.js';
import { InputError, suggestName } from '../errors.js';
import { LIMITS } from '../limits.js';

const callback = z.custom<(...given: never[]) => void>((value) => typeof value === 'function', 'expected a function');

export const recordingOptions = z.strictObject({
  fps: z.number().min(FPS_RANGE[0]).max(FPS_RANGE[1]).optional(),
  layout: z.string().optional(),
  sides: z.enum(['auto', 'as-named', 'swapped']).optional(),
  animation: z.string().optional(),
  bodyModel: z.string().optional(),
});

export const castOptions = z.strictObject({
  character: z.string().optional(),
  mapping: z.string().optional(),
  path: z.string().optional(),
});

const performing = z.strictObject({
  raw: z.boolean().optional(),
  mirror: z.boolean().optional(),
  performer: z.string().optional(),
  performers: z.int().min(1).max(LIMITS.performers).optional(),
});

export const pipelineOptions = performing.extend({ kind: z.enum(['tracker', 'clip']).optional() });
export const mapOptions = performing.extend({
  clean: z.boolean().optional(),
  start: z.number().min(0).optional(),
  end: z.number().min(0).optional(),
  onWarning: callback.optional(),
  onProgress: callback.optional(),
});

/** A misspelt option is refused, as no later release could then give its name a meaning without breaking someone. */
export function checkOptions(caller: string, schema: z.ZodObject, options: unknown): void {
  const issue = schema.safeParse(options).error?.issues[0];
  if (!issue) return;
  if (issue.code === 'unrecognized_keys') {
    const [name] = issue.keys;
    throw new InputError({
      place: caller,
      cause: `there is no option "${name}"`,
      remedy: suggestName(name, Object.keys(schema.shape)),
    });
  }
  const what = issue.path.length > 0 ? `the option "${String(issue.path[0])}" is` : 'its options are';
  throw new InputError({ place: caller, cause: `${what} not valid (${issue.message})` });
}
