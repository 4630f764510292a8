// Finds the lists of joints in one frame of JSON, whatever wraps them.
import { isJointLabel } from '../../body/joint-labels.js';
import { isObject } from '../../protocol/skeleton.js';
import { stateNamed } from '../../recognise/points/confidence.js';

export interface JsonJoint {
  readonly label?: string;
  readonly x: number;
  readonly y: number;
  readonly z: number;
  /** As the file has it; NaN where it has none. */
  readonly confidence: number;
}

export interface Figure {
  readonly id?: string;
  readonly joints: readonly JsonJoint[];
  /** MediaPipe's image landmarks, where `joints` are its world landmarks. */
  readonly image?: readonly JsonJoint[];
}

export type JsonObject = Readonly<Record<string, unknown>>;

const isList = (value: unknown): value is readonly unknown[] => Array.isArray(value);

const FEWEST_JOINTS = 6;
const MOST_JOINTS = 1000;
const DEEPEST = 6;
const UNSEEN: JsonJoint = { x: NaN, y: NaN, z: NaN, confidence: NaN };

const WORLD = /world|3d$/i;
const IMAGE = /^(pose_?|image_?|normalized_?)?landmarks$|^image$/i;
const NOT_POSITIONS = /orient|rot|quat|face|hand|bone|floor|colou?r|depth|2d$|confiden|names|imu/i;
const ID = /^((tracking|body|user|person|track)_?)?id$/i;

function numberOf(value: unknown): number {
  return typeof value === 'number' ? value : typeof value === 'string' && value !== '' ? Number(value) : NaN;
}

function confidenceOf(value: unknown): number {
  return typeof value === 'string' && Number.isNaN(Number(value)) ? stateNamed(value) : numberOf(value);
}

function jointOf(value: unknown, label?: string): JsonJoint | undefined {
  if (isList(value)) {
    if (value.length < 3 || value.length > 8 || value.some((item) => typeof item === 'object' && item !== null))
      return undefined;
    const [x, y, z, confidence] = value.map(numberOf);
    return { label, x, y, z, confidence: value.length === 4 || value.length === 5 ? confidence : NaN };
  }
  if (!isObject(value)) return undefined;
  const at = value.position ?? value.Position ?? value.pos ?? value;
  const [x, y, z] = isList(at)
    ? at
    : isObject(at)
      ? [at.cameraX ?? at.x ?? at.X, at.cameraY ?? at.y ?? at.Y, at.cameraZ ?? at.z ?? at.Z]
      : [];
  if (z === undefined) return undefined;
  const name = value.name ?? value.joint ?? value.jointType ?? value.JointType ?? value.part;
  const confidence =
    value.visibility ??
    value.confidence ??
    value.confidence_level ??
    value.trackingState ??
    value.TrackingState ??
    value.score;
  return {
    label: label ?? (typeof name === 'string' ? name : undefined),
    x: numberOf(x),
    y: numberOf(y),
    z: numberOf(z),
    confidence: confidenceOf(confidence),
  };
}

/** The joints, if the value is a list of them or has them by name. */
function jointsOf(value: unknown): JsonJoint[] | undefined {
  if (isObject(value)) {
    const joints = Object.entries(value).flatMap(([key, item]) => jointOf(item, key) ?? []);
    const isLabel = ({ label = '' }: JsonJoint): boolean => /^\d+$/.test(label) || isJointLabel(label);
    return joints.length >= 3 && joints.length <= MOST_JOINTS && joints.some(isLabel) ? joints : undefined;
  }
  if (!isList(value) || value.length < FEWEST_JOINTS || value.length > MOST_JOINTS) return undefined;
  if (value.length >= 45 && value.every((item) => typeof item === 'number' || item === null)) {
    // One flat list: the joints of the known layouts take three numbers each, or four with a confidence.
    const width = [80, 100, 128, 132].includes(value.length) ? 4 : 3;
    return Array.from(
      { length: value.length / width },
      (_, index) => jointOf(value.slice(width * index, width * (index + 1))) ?? UNSEEN,
    );
  }
  const joints = value.map((item) => jointOf(item));
  return joints.some(Boolean) ? joints.map((joint) => joint ?? UNSEEN) : undefined;
}

export function figuresIn(value: unknown, depth = 0): Figure[] {
  if (depth > DEEPEST || typeof value !== 'object' || value === null) return [];
  const joints = jointsOf(value);
  if (joints) return [{ joints }];
  if (isList(value))
    return value.flatMap((item, place) =>
      figuresIn(item, depth + 1).map((figure) => ({ id: String(place + 1), ...figure })),
    );
  const object = value as JsonObject;
  if ((object.tracked ?? object.isTracked ?? object.IsTracked) === false) return [];
  const keys = Object.keys(object);
  const member = (pattern: RegExp): unknown => object[keys.find((key) => pattern.test(key)) ?? ''];
  const candidates = keys.filter((key) => !NOT_POSITIONS.test(key));
  const worldKeys = candidates.filter((key) => WORLD.test(key));
  for (const key of worldKeys.length > 0 ? worldKeys : candidates) {
    const figures = figuresIn(object[key], depth + 1);
    if (figures.length === 0) continue;
    const images = WORLD.test(key) ? figuresIn(member(IMAGE), depth + 1) : [];
    const id = member(ID);
    // Beside a list of people, an id is the frame's.
    const isOwn =
      figures.length === 1 && figures[0].id === undefined && (typeof id === 'string' || typeof id === 'number');
    const confidences = member(/confidence/i);
    return figures.map((figure, place) => ({
      ...figure,
      ...(isOwn && { id: String(id) }),
      ...(images.at(place) && { image: images[place].joints }),
      ...(isList(confidences) &&
        confidences.length === figure.joints.length && {
          joints: figure.joints.map((joint, index) => ({ ...joint, confidence: confidenceOf(confidences[index]) })),
        }),
    }));
  }
  return [];
}
