// A tracker that is finding or losing its person gives limbs of the wrong lengths, or says that it is guessing.
import { vec3 } from 'gl-matrix';
import { PICTURED_JOINTS, type Body } from '../body/body.js';
import { JOINT_PARENTS } from '../body/joints.js';
import { mean } from '../math/lists.js';
import { median } from '../math/scalars.js';
import type { Followed } from './followed.js';

/** The frames between which one performer is well tracked. */
export interface GoodSpan {
  readonly first: { readonly time: number; readonly body: Body };
  readonly last: { readonly time: number; readonly body: Body };
}

/** A frame is junk if its limb bones are off by this share on average, or the tracker is this much less sure than usual. */
const [WRONG_LENGTHS, DOUBT] = [0.16, 0.25];
/** Tracking is good once it has been so for this many seconds. */
const SETTLED = 0.4;
/** No more than this share of a take is given up at either end, but for frames with nobody in them. */
const MOST_JUNK = 0.25;
/** About this many frames show what is usual. */
const SAMPLES = 300;

const BONES = PICTURED_JOINTS.filter((joint) => PICTURED_JOINTS.includes(JOINT_PARENTS[joint]));

/** The length of each limb bone, NaN where it was not seen; and last the mean confidence. */
function traitsOf({ joints }: Body): number[] {
  const lengths = BONES.map((joint) => {
    const [start, end] = [joints[JOINT_PARENTS[joint]], joints[joint]];
    return start.confidence * end.confidence > 0 ? vec3.distance(start.position, end.position) : NaN;
  });
  return [...lengths, mean(PICTURED_JOINTS.map((joint) => joints[joint].confidence))];
}

/** For each slot, the median traits of its performer. */
export async function usualTraits(frames: AsyncIterable<Followed>, frameCount: number): Promise<number[][]> {
  const samples: number[][][] = [];
  let index = 0;
  for await (const { bodies } of frames) {
    if (index++ % Math.ceil(frameCount / SAMPLES) !== 0) continue;
    bodies.forEach((body, slot) => body && (samples[slot] ??= []).push(traitsOf(body)));
  }
  return samples.map((own) =>
    own[0].map((_, trait) => median(own.map((traits) => traits[trait]).filter(Number.isFinite))),
  );
}

/** Finds one performer's GoodSpan, a frame at a time. */
export class JunkFinder {
  span: GoodSpan | undefined;
  private seen: GoodSpan | undefined;
  private runStart: GoodSpan['first'] | undefined;

  constructor(private readonly usual: readonly number[] = []) {}

  /** Returns whether the frame is good. */
  observe(time: number, body: Body | undefined): boolean {
    if (body) this.seen = { first: this.seen?.first ?? { time, body }, last: { time, body } };
    const isGood = body !== undefined && !this.isJunk(body);
    this.runStart = isGood ? (this.runStart ?? { time, body }) : undefined;
    if (body && this.runStart && time - this.runStart.time >= SETTLED)
      this.span = { first: this.span?.first ?? this.runStart, last: { time, body } };
    return isGood;
  }

  /** After the last frame. Poor tracking that goes on for long is the take itself, and is kept. */
  finish(): GoodSpan | undefined {
    const { span, seen } = this;
    if (!span || !seen) return seen;
    const most = MOST_JUNK * (seen.last.time - seen.first.time);
    return {
      first: span.first.time - seen.first.time > most ? seen.first : span.first,
      last: seen.last.time - span.last.time > most ? seen.last : span.last,
    };
  }

  private isJunk(body: Body): boolean {
    const { usual } = this;
    const traits = traitsOf(body);
    const errors = BONES.map((_, bone) => Math.abs(traits[bone] / usual[bone] - 1)).filter(Number.isFinite);
    return mean(errors) > WRONG_LENGTHS || traits[BONES.length] < usual[BONES.length] - DOUBT;
  }
}

/** Holds each performer's nearest good pose outside their span. */
export async function* withoutJunk(
  frames: AsyncIterable<Followed>,
  spans: readonly (GoodSpan | undefined)[],
): AsyncGenerator<Followed> {
  for await (const frame of frames) {
    const bodies = spans.map((span, slot) =>
      span && frame.time < span.first.time
        ? span.first.body
        : span && frame.time > span.last.time
          ? span.last.body
          : frame.bodies[slot],
    );
    yield { ...frame, bodies };
  }
}
