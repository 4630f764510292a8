import type { Body } from '../body/body.js';
import { InputError, suggestName, type Fault } from '../errors.js';
import { LIMITS } from '../limits.js';
import { Capture } from './capture.js';
import type { Movement } from './movement.js';

/** The label of movement that is no gesture. Examples under this name teach what must not fire. */
export const NO_GESTURE = 'none';
const LONGEST_NAME = 100;

export interface Example extends Movement {
  readonly name: string;
}

/** Only the examples. All else is worked out from them, so an old set gains from a better recogniser. */
export interface GestureSet {
  readonly examples: readonly Example[];
}

export interface TimedBody {
  /** Seconds. */
  readonly time: number;
  readonly body: Body;
}

export const EMPTY_SET: GestureSet = { examples: [] };

/** Why a gesture cannot have this name, if it cannot. */
export function faultOfName(name: string): Fault | undefined {
  if (name.trim() === '') return { cause: 'the gesture has no name', remedy: 'Give it one.' };
  if (name.length <= LONGEST_NAME && name === name.trim() && !/\p{Cc}/u.test(name)) return undefined;
  return {
    cause: `${JSON.stringify(name.slice(0, 40))} cannot be a gesture's name`,
    remedy: `Use one line of at most ${LONGEST_NAME} characters, with no space at either end.`,
  };
}

/** The set with one more example of a gesture, new or known. Idle time at both ends is left out. */
export function addExample(set: GestureSet, name: string, bodies: readonly TimedBody[]): GestureSet {
  const fault = faultOfName(name);
  if (fault) throw new InputError(fault);
  if (set.examples.length >= LIMITS.gestureExamples) {
    throw new InputError({
      cause: `a set holds at most ${LIMITS.gestureExamples} examples`,
      remedy: 'Remove a gesture.',
    });
  }
  const capture = new Capture();
  for (const { body, time } of bodies) capture.add(body, time);
  return { examples: [...set.examples, { name, ...capture.finish() }] };
}

export function removeGesture(set: GestureSet, name: string): GestureSet {
  const examples = set.examples.filter((example) => example.name !== name);
  if (examples.length < set.examples.length) return { examples };
  const names = listGestures(set).map((gesture) => gesture.name);
  throw new InputError({ cause: `the set has no gesture "${name}"`, remedy: suggestName(name, names) });
}

/** Each name with its number of examples, in the order in which they were first taught. */
export function listGestures(set: GestureSet): { name: string; examples: number }[] {
  const counts = new Map<string, number>();
  for (const { name } of set.examples) counts.set(name, (counts.get(name) ?? 0) + 1);
  return Array.from(counts, ([name, examples]) => ({ name, examples }));
}
