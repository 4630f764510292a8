import { vec3 } from 'gl-matrix';
import { createBody, type Body } from '../../body/body.js';
import { JOINT } from '../../body/joints.js';
import { LIMITS } from '../../limits.js';
import { rotationFromUpAndLeft } from '../../math/rotations.js';
import { newVec3 } from '../../math/vectors.js';
import type { MarkerArray } from './messages.js';
import { AZURE_TRACKER } from './trackers.js';
import type { RigidTransform } from './transform-tree.js';

const ROWS = AZURE_TRACKER.layout.joints;
const [NOSE, LEFT_EAR, RIGHT_EAR] = ['nose', 'ear_left', 'ear_right'].map((name) =>
  ROWS.findIndex(([label]) => label === name),
);
/** A marker's id is its body's id times this, plus its joint. */
const IDS_PER_BODY = 100;
const ADD = 0;

/** The people in an Azure Kinect's markers, carried by `sensor`. None if the markers show something else. */
export function bodiesInMarkers({ markers }: MarkerArray, sensor: RigidTransform): Body[] {
  const people = new Map<number, (vec3 | undefined)[]>();
  for (const { id, action, pose } of markers) {
    if (action !== ADD) continue;
    if (id < 0 || id % IDS_PER_BODY >= ROWS.length) return [];
    const person = Math.floor(id / IDS_PER_BODY);
    const points = people.get(person) ?? [];
    const point = newVec3(pose.position.x, pose.position.y, pose.position.z);
    points[id % IDS_PER_BODY] = vec3.add(point, vec3.transformQuat(point, point, sensor.rotation), sensor.position);
    if (people.size < LIMITS.bodiesPerFrame) people.set(person, points);
  }
  return [...people].map(([id, points]) => toBody(String(id), points)).filter(hasHumanArms);
}

function toBody(id: string, points: readonly (vec3 | undefined)[]): Body {
  const body = createBody(id);
  ROWS.forEach(([, name], index) => {
    const point = points[index];
    if (!name || !point) return;
    vec3.copy(body.joints[JOINT[name]].position, point);
    body.joints[JOINT[name]].confidence = 1;
  });
  const [nose, leftEar, rightEar] = [points[NOSE], points[LEFT_EAR], points[RIGHT_EAR]];
  if (nose && leftEar && rightEar) {
    const left = vec3.subtract(newVec3(), leftEar, rightEar);
    const up = vec3.cross(newVec3(), vec3.subtract(newVec3(), nose, rightEar), left);
    const head = body.joints[JOINT.head];
    head.hasRotation = vec3.length(up) > 1e-3;
    if (head.hasRotation) rotationFromUpAndLeft(head.rotation, up, left);
  }
  return body;
}

/** Any program may number its markers from 0, so the numbers alone do not make a person. */
function hasHumanArms({ joints }: Body): boolean {
  const lengths = [JOINT.left_shoulder, JOINT.left_elbow, JOINT.right_shoulder, JOINT.right_elbow].map((index) =>
    joints[index].confidence * joints[index + 1].confidence > 0
      ? vec3.distance(joints[index].position, joints[index + 1].position)
      : 0,
  );
  return lengths.filter((metres) => metres > 0.08 && metres < 0.6).length >= 3;
}
