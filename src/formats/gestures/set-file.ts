import { z } from 'zod';
import { InputError, messageOf } from '../../errors.js';
import { FEWEST_POSTURES, MOST_POSTURES, STEPS_PER_UNIT } from '../../gesture/capture.js';
import { countOf } from '../../gesture/movement.js';
import { POSTURE_WIDTH } from '../../gesture/posture.js';
import { faultOfName, type Example, type GestureSet } from '../../gesture/set.js';
import { LIMITS } from '../../limits.js';
import { refuseEmpty, type ByteSource } from '../bytes.js';
import { readText } from '../text.js';

const FORMAT = 'standin-gestures';
const VERSION = 1;
const REMEDY = 'Restore it from a copy, or make it again with "standin gestures learn".';

const headSchema = z.object({ format: z.literal(FORMAT), version: z.unknown().optional() });
const postureSchema = z.array(z.number().min(-STEPS_PER_UNIT).max(STEPS_PER_UNIT)).length(POSTURE_WIDTH);
const exampleSchema = z.object({
  name: z.string(),
  duration: z.number().positive(),
  postures: z.array(postureSchema).min(FEWEST_POSTURES).max(MOST_POSTURES),
});
const setSchema = z.object({
  version: z.literal(VERSION),
  examples: z.array(exampleSchema).max(LIMITS.gestureExamples),
});

export async function readGestureSet(source: ByteSource): Promise<GestureSet> {
  refuseEmpty(source);
  const file = source.name;
  const data = parseJson(await readText(source, LIMITS.gestureSetBytes), file);
  const head = headSchema.safeParse(data).data;
  if (!head) {
    const remedy = 'Name a file that "standin gestures learn" or the dashboard wrote.';
    throw new InputError({ file, cause: `it is not a gesture set: it lacks "format": "${FORMAT}"`, remedy });
  }
  if (typeof head.version === 'number' && head.version > VERSION) {
    const cause = `it is a gesture set of version ${head.version}, and this Standin reads version ${VERSION}`;
    throw new InputError({ file, cause, remedy: 'Update Standin.' });
  }
  const parsed = setSchema.safeParse(data);
  if (!parsed.success) {
    const [{ path, message }] = parsed.error.issues;
    const cause = `the set is damaged (${message})`;
    throw new InputError({ file, place: z.core.toDotPath(path), cause, remedy: REMEDY });
  }
  return {
    examples: parsed.data.examples.map(({ name, duration, postures }, index) => {
      const fault = faultOfName(name);
      if (fault) throw new InputError({ file, place: `examples[${index}].name`, ...fault });
      return { name, duration, postures: Float64Array.from(postures.flat(), (value) => value / STEPS_PER_UNIT) };
    }),
  };
}

/** JSON with one example a line, so that a change to a set is a small difference in version control. */
export function serializeGestureSet({ examples }: GestureSet): string {
  const lines = examples.map((example) => `\n${serializeExample(example)}`);
  return `{"format":"${FORMAT}","version":${VERSION},"examples":[${lines.join(',')}\n]}\n`;
}

function parseJson(text: string, file: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const offset = /position (\d+)/.exec(messageOf(error))?.[1];
    const place = offset && `line ${text.slice(0, Number(offset)).split('\n').length}`;
    const cause = 'it is not a gesture set, or is damaged: its JSON is not valid';
    throw new InputError({ file, place, cause, remedy: REMEDY });
  }
}

function serializeExample({ name, duration, postures }: Example): string {
  const steps = Array.from(postures, (value) => Math.round(value * STEPS_PER_UNIT));
  const rows = Array.from({ length: countOf(postures) }, (_, row) =>
    steps.slice(row * POSTURE_WIDTH, (row + 1) * POSTURE_WIDTH),
  );
  return JSON.stringify({ name, duration, postures: rows });
}
