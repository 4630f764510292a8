import { sum } from '../../math/lists.js';
import { JOINT_NAMES, MAIN_JOINT_COUNT, type JointName } from '../../body/joints.js';
import type { Recording, SourceKind } from '../../body/recording.js';
import { median } from '../../math/scalars.js';

/** Times are seconds from the first frame. */
export interface Gap {
  readonly start: number;
  readonly end: number;
  readonly cause: 'nobody tracked' | 'frames missing';
}

export interface RecordingSummary {
  readonly format: string;
  readonly kind: SourceKind;
  readonly frames: number;
  readonly duration: number;
  /** Frames a second, from the usual step between them; null for a single frame. */
  readonly rate: number | null;
  readonly people: readonly { id: string; frames: number; start: number; end: number }[];
  readonly lostFrames: number;
  readonly gaps: readonly Gap[];
  readonly assumed: Readonly<Record<string, string>>;
  /** `missing` is the main joints of a Body that the file never has, and `unused` the file's that a Body lacks. */
  readonly joints: {
    readonly recognised: readonly JointName[];
    readonly missing: readonly JointName[];
    readonly unused: readonly string[];
  };
  readonly expressions: readonly string[];
}

/** A step between frames this many times the usual one is a gap. A tracker often drops a single frame. */
const GAP_STEPS = 2.5;

function gapsOf(times: readonly number[], tracked: readonly boolean[], usualStep: number): Gap[] {
  const gaps: Gap[] = [];
  let lostSince: number | undefined;
  times.forEach((time, index) => {
    if (lostSince === undefined && time - times[index - 1] > GAP_STEPS * usualStep) {
      gaps.push({ start: times[index - 1], end: time, cause: 'frames missing' });
    }
    if (!tracked[index]) lostSince ??= time;
    if (lostSince !== undefined && (tracked[index] || index === times.length - 1)) {
      gaps.push({ start: lostSince, end: time, cause: 'nobody tracked' });
      lostSince = undefined;
    }
  });
  return gaps;
}

/** Reads the whole recording once. */
export async function summariseRecording(recording: Recording): Promise<RecordingSummary> {
  const times: number[] = [];
  const tracked: boolean[] = [];
  const people = new Map<string, RecordingSummary['people'][number]>();
  const seen = JOINT_NAMES.map(() => false);
  const expressions = new Set<string>();
  for await (const { time, bodies, robot } of recording.frames()) {
    times.push(time);
    tracked.push(bodies.length > 0 || robot !== undefined);
    for (const body of bodies) {
      const person = people.get(body.id) ?? { id: body.id, frames: 0, start: time, end: time };
      people.set(body.id, Object.assign(person, { frames: person.frames + 1, end: time }));
      body.joints.forEach(({ confidence }, index) => (seen[index] ||= confidence > 0));
      for (const name of body.expressions.keys()) expressions.add(name);
    }
  }
  const steps = times.slice(1).map((time, index) => time - times[index]);
  const middle = median(steps.filter((step) => step > 1e-3)) || median(steps);
  // Stamps jitter and are rounded, so the mean of the ordinary steps is nearer the truth than any one of them.
  const ordinary = steps.filter((step) => step > middle / 1.7 && step < middle * 1.7);
  const usualStep = sum(ordinary) / ordinary.length;
  return {
    format: recording.format,
    kind: recording.kind,
    frames: times.length,
    duration: recording.duration,
    rate: usualStep > 0 ? Number((1 / usualStep).toPrecision(4)) : null,
    people: [...people.values()],
    lostFrames: tracked.filter((each) => !each).length,
    gaps: gapsOf(times, tracked, usualStep),
    assumed: recording.assumed,
    joints: {
      recognised: JOINT_NAMES.filter((_, index) => seen[index]),
      missing: JOINT_NAMES.filter((_, index) => people.size > 0 && !seen[index] && index < MAIN_JOINT_COUNT),
      unused: recording.unusedJoints,
    },
    expressions: [...expressions],
  };
}
