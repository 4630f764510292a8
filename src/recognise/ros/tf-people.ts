// Finds people among TF frames. Each joint may be a message of its own with a stamp of its own, so a skeleton is
// known to be whole by the joints that have come, never by equal stamps.
import { createBody } from '../../body/body.js';
import { JOINT } from '../../body/joints.js';
import { LIMITS } from '../../limits.js';
import { TF_TRACKERS, type Sighting } from './trackers.js';
import { newTransform, placeInRoot, type TransformTree } from './transform-tree.js';

/** Sets of joints are bit masks over the tracker's layout. A cycle is one round of the tracker's joints. */
export interface TfPerson {
  readonly tracker: number;
  readonly prefix: string;
  readonly id: string;
  /** Each joint's TF frame. */
  readonly frames: string[];
  /** The joints on /tf_static. */
  fixed: number;
  /** The joints of this cycle, and of those before it. */
  seen: number;
  readonly earlier: number[];
  firstJoint: number;
  firstTime: number;
  lastJoint: number;
  lastTime: number;
  /** Whether this cycle has been given out. */
  done: boolean;
}

export interface JointFrame {
  readonly key: string;
  readonly tracker: number;
  readonly prefix: string;
  readonly id: string;
  readonly joint: number;
}

/** Seconds: longer than the pause between two joints of a skeleton, shorter than that between skeletons. */
const CYCLE_PAUSE = 0.005;
/** A joint that fails to come keeps its place for this many cycles. */
const HELD_CYCLES = 3;
const MOST_PEOPLE = 8 * LIMITS.bodiesPerFrame;

const scratch = newTransform();
const ESSENTIAL = TF_TRACKERS.map(({ layout, essential }) =>
  layout.joints.reduce((mask, [label], joint) => (essential.includes(label) ? mask | (1 << joint) : mask), 0),
);

/** The joints that a frame's name could stand for: `head_1` fits two trackers. */
export function jointsNamed(frame: string): JointFrame[] {
  return TF_TRACKERS.flatMap(({ pattern, layout }, tracker) => {
    const groups = pattern.exec(frame)?.groups;
    if (!groups) return [];
    const [prefix, id] = [groups.prefix ?? '', groups.id];
    const joint = layout.joints.findIndex(([label]) => label === groups.label);
    return [{ key: `${tracker} ${prefix} ${id}`, tracker, prefix, id, joint }];
  });
}

export function personOf(people: Map<string, TfPerson>, { key, tracker, prefix, id }: JointFrame): TfPerson {
  let person = people.get(key);
  if (person) return person;
  if (people.size >= MOST_PEOPLE)
    people.delete([...people].reduce((a, b) => (b[1].lastTime < a[1].lastTime ? b : a))[0]);
  const cycle = { seen: 0, firstJoint: 0, firstTime: 0, lastJoint: 0, lastTime: 0, done: false };
  people.set(key, (person = { tracker, prefix, id, frames: [], fixed: 0, earlier: [], ...cycle }));
  return person;
}

export function beginsCycle(person: TfPerson, joint: number, time: number): boolean {
  if (person.seen & (1 << joint)) return true;
  return person.seen !== 0 && joint < person.lastJoint && Math.abs(time - person.lastTime) > CYCLE_PAUSE;
}

/** Whether the cycle that `joint` ends is worth giving out unfinished: not if we began to listen in its middle. */
export function isWorthKeeping(person: TfPerson, joint: number): boolean {
  return !person.done && (person.earlier.length > 0 || joint === person.firstJoint);
}

export function endCycle(person: TfPerson): void {
  if (person.earlier.push(person.seen) > HELD_CYCLES) person.earlier.shift();
  person.seen = 0;
  person.done = false;
}

export function noteJoint(person: TfPerson, joint: number, time: number): void {
  if (person.seen === 0) [person.firstJoint, person.firstTime] = [joint, time];
  person.seen |= 1 << joint;
  person.lastJoint = joint;
  person.lastTime = time;
}

const recentJoints = (person: TfPerson): number => person.earlier.reduce((all, joints) => all | joints, 0);

/** A tracker that leaves joints out, such as the legs, is not waited for once that is known. */
export function isWhole(person: TfPerson): boolean {
  const all = (1 << TF_TRACKERS[person.tracker].layout.joints.length) - 1;
  const expected = person.earlier.length < 2 ? all : recentJoints(person);
  return !person.done && person.seen !== 0 && (expected & ~(person.seen | person.fixed)) === 0;
}

export function sightingOf(person: TfPerson, tree: TransformTree): Sighting | undefined {
  const tracker = TF_TRACKERS[person.tracker];
  const known = person.seen | person.fixed | recentJoints(person);
  if ((ESSENTIAL[person.tracker] & ~known) !== 0) return undefined;
  const top = person.frames[Math.log2(ESSENTIAL[person.tracker] & -ESSENTIAL[person.tracker])];
  let sensor = top;
  for (let depth = 0; depth < person.frames.length && person.frames.includes(sensor); depth++)
    sensor = tree.get(sensor)?.parent ?? '';
  const body = createBody(person.id);
  const root = placeInRoot(scratch, tree, top);
  if (root === undefined) return undefined;
  tracker.layout.joints.forEach(([, name], index) => {
    if (!name || !(known & (1 << index))) return;
    const joint = body.joints[JOINT[name]];
    joint.confidence = Number(placeInRoot(joint, tree, person.frames[index]) === root);
  });
  return { tracker, origin: `${tracker.title} ${person.prefix}`, sensor, time: person.firstTime, body };
}
