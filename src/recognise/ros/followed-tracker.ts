import { quat, vec3 } from 'gl-matrix';
import { copyJoint, type Body } from '../../body/body.js';
import { swapSides } from '../../body/sides.js';
import { JOINT } from '../../body/joints.js';
import type { RecordingOptions } from '../../body/recording.js';
import { LIMITS } from '../../limits.js';
import { convertRotations, keepRotations } from './joint-rotations.js';
import {
  moveToWorld,
  areSidesSwapped,
  findRootToWorld,
  middleOfShoulders,
  type RootToWorld,
} from './axes-and-sides.js';
import type { RosTracker, Sighting } from './trackers.js';
import { newTransform, placeInRoot, type TransformTree } from './transform-tree.js';

/** What has been learnt of the tracker that is being followed. */
export interface FollowedTracker {
  readonly tracker: RosTracker;
  readonly origin: string;
  /** When it last saw someone. */
  time: number;
  /** The sensor and its root, for which `toWorld` was found. */
  frames?: string;
  toWorld?: RootToWorld;
  swapped?: boolean;
  /** For how many more skeletons its rotations go unused. */
  distrust: number;
}

/** A tracker with this many wrong rotations in one skeleton is wrong throughout, and right only by chance. */
const MANY_WRONG = 4;
const DISTRUSTED_SKELETONS = 90;

const sensor = newTransform();

export function startFollowing({ tracker, origin, time }: Sighting, sides: RecordingOptions['sides']): FollowedTracker {
  const swapped = sides === undefined || sides === 'auto' ? undefined : sides === 'swapped';
  return { tracker, origin, time, swapped, distrust: 0 };
}

/** Brings a sighting's body into our axes and the performer's own sides. False if too little of it is usable. */
export function interpret(followed: FollowedTracker, sighting: Sighting, tree: TransformTree): boolean {
  const { body, tracker } = sighting;
  const root = placeInRoot(sensor, tree, sighting.sensor);
  for (const joint of body.joints) {
    if (joint.confidence === 0) continue;
    // A joint that a tracker has not found is sent as NaN, or at the sensor itself. A tree's pelvis may be left there.
    const distance = vec3.distance(joint.position, sensor.position);
    if (!(distance < LIMITS.coordinate) || (distance === 0 && joint !== body.joints[JOINT.pelvis]))
      joint.confidence = 0;
  }
  if (body.joints[JOINT.left_shoulder].confidence * body.joints[JOINT.right_shoulder].confidence === 0) return false;
  renameHighTorso(body);

  const frames = `${sighting.sensor} ${root}`;
  if (!followed.toWorld || followed.frames !== frames) followed.toWorld = findRootToWorld(body, sensor);
  followed.frames = frames;
  moveToWorld(body, followed.toWorld);
  followed.swapped ??= areSidesSwapped(body, tracker);
  if (followed.swapped ?? tracker.usuallySwapped) swapSides(body);

  if (tracker.jointAxes) {
    const wrong = convertRotations(body, tracker.jointAxes);
    followed.distrust = wrong.length >= MANY_WRONG ? DISTRUSTED_SKELETONS : Math.max(0, followed.distrust - 1);
    if (followed.distrust === 0) keepRotations(body, wrong);
  }
  for (const joint of body.joints) {
    if (joint.confidence === 0) vec3.zero(joint.position);
    if (!joint.hasRotation) quat.identity(joint.rotation);
  }
  return true;
}

/** ROS4HRI's model has its torso frame between the shoulders, where a Body has the base of its neck. */
function renameHighTorso(body: Body): void {
  const [pelvis, torso, , neck] = body.joints;
  if (neck.confidence > 0 || pelvis.confidence * torso.confidence === 0) return;
  const top = middleOfShoulders(body);
  if (vec3.distance(torso.position, top) > vec3.distance(pelvis.position, top) / 5) return;
  copyJoint(neck, torso);
  torso.confidence = 0;
}
