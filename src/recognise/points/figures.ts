// Finds whatever could be a person's joints in one frame of nested lists and objects, as JSON and arrays have them.
import { isJointLabel } from '../../body/joint-labels.js';
import { LIMITS } from '../../limits.js';
import { stateNamed } from './confidence.js';

export interface FoundJoint {
  readonly label?: string;
  /** x and y, and z where there is one. */
  readonly position: readonly number[];
  /** As the file has it; NaN where it has none. */
  readonly confidence: number;
}

export interface Figure {
  /** The keys that lead to it, with * for a person's place or id, such as ".bodies.*.keypoint"; then # and its form. */
  readonly path: string;
  readonly id?: string;
  readonly joints: readonly FoundJoint[];
}

export const isList = (value: unknown): value is readonly unknown[] => Array.isArray(value);
export const isNested = (value: unknown): value is Readonly<Record<string, unknown>> =>
  typeof value === 'object' && value !== null;

const FEWEST_JOINTS = 6;
const MOST_JOINTS = 1000;
export const DEEPEST = 6;
const UNSEEN: FoundJoint = { position: [NaN, NaN, NaN], confidence: NaN };

/** What keys stand for. Of two keys for one thing, that of the earlier pattern counts. */
// prettier-ignore
const ROLES = [
  ...['x', 'y', 'z'].flatMap((axis) => [[axis, `(camera|world|real)${axis}|${axis}(world|3d)`], [axis, `(pos(ition)?|p|t)?${axis}s?`]]),
  ['at', '(world|real|camera)(pos(ition)?)?|(pos(ition)?|point)3d'], ['at', 'pos(ition)?|translation|loc(ation)?|point|coord\\w*|xyz|kp'],
  ['name', '(joint|bone|landmark|keypoint)?(name|type)|joint|part|label|landmark'],
  ['confidence', '\\w*visibilit\\w+'], ['confidence', '\\w*(conf|confidence|score)s?(level)?|(tracking)?state'],
  ['id', '(tracking|body|user|person|track|skeleton)id'], ['id', 'id'], ['tracked', '(is)?tracked'],
].map(([role, pattern], rank) => ({ role, rank, pattern: new RegExp(`^(${pattern})$`) }));
const rolesByKey = new Map<string, (typeof ROLES)[number] | undefined>();
export const PEOPLE = /(bod(y|ies)|people|persons?|users?|players?|humans)(_?(list|data))?$/i;
const PERSON_KEY = /^(?:person|body|user|skeleton|player|id)?[ _-]?(\d+)$/i;

function roleOf(key: string): (typeof ROLES)[number] | undefined {
  if (rolesByKey.size > 10 * MOST_JOINTS) rolesByKey.clear();
  const plain = (): string =>
    key
      .slice(0, 100)
      .toLowerCase()
      .replace(/[ _.-]/g, '');
  if (!rolesByKey.has(key))
    rolesByKey.set(
      key,
      ROLES.find(({ pattern }) => pattern.test(plain())),
    );
  return rolesByKey.get(key);
}

function membersOf(object: Readonly<Record<string, unknown>>): Record<string, unknown> {
  const [members, ranks]: [Record<string, unknown>, Record<string, number>] = [{}, {}];
  for (const key in object) {
    const found = roleOf(key);
    if (found && !(ranks[found.role] <= found.rank))
      [members[found.role], ranks[found.role]] = [object[key], found.rank];
  }
  return members;
}

function numberOf(value: unknown): number {
  return typeof value === 'number' ? value : typeof value === 'string' && value !== '' ? Number(value) : NaN;
}

function confidenceOf(value: unknown): number {
  return typeof value === 'string' && Number.isNaN(Number(value)) ? stateNamed(value) : numberOf(value);
}

const isFlat = (value: unknown): value is readonly unknown[] => isList(value) && !value.some(isNested);

function jointOf(value: unknown, label?: string): FoundJoint | undefined {
  // Unity writes a vector as "(0.1, 0.2, 0.3)".
  if (typeof value === 'string')
    return /^[([]?[-\d]\S* \S+ \S+$/.test(value) ? jointOf(value.match(/[-+\d.e]+/gi), label) : undefined;
  if (isList(value)) {
    if (value.length < 2 || value.length > 8 || !isFlat(value)) return undefined;
    const confidence = value.length === 4 || value.length === 5 ? confidenceOf(value[3]) : NaN;
    return { label, position: value.slice(0, 3).map(numberOf), confidence };
  }
  if (!isNested(value)) return undefined;
  const { x, y, z, at, name, confidence } = membersOf(value);
  const own = y === undefined || isNested(y) ? undefined : (z === undefined ? [x, y] : [x, y, z]).map(numberOf);
  const position = own?.length === 3 ? own : (jointOf(at)?.position ?? own);
  const named = label ?? (typeof name === 'string' ? name : undefined);
  return position && { label: named, position, confidence: confidenceOf(confidence) };
}

const jointsByAxis = (axes: readonly unknown[]): FoundJoint[] | undefined =>
  axes.every(isFlat) && axes.every(({ length }) => length === axes[0].length)
    ? axes[0].map((_, joint) => jointOf(axes.map((axis) => axis[joint])) ?? UNSEEN)
    : undefined;

const jointsByWidth = (value: unknown, width: number): FoundJoint[] | undefined =>
  isFlat(value) &&
  value.length % width === 0 &&
  value.length <= width * MOST_JOINTS &&
  !value.some((item) => typeof item === 'string')
    ? Array.from(
        { length: value.length / width },
        (_, at) => jointOf(value.slice(width * at, width * (at + 1))) ?? UNSEEN,
      )
    : undefined;

/** The ways in which one value can hold a person's joints. */
const FORMS: Readonly<Record<string, (value: Readonly<Record<string, unknown>>) => FoundJoint[] | undefined>> = {
  list(value) {
    if (!isList(value) || value.length > MOST_JOINTS) return undefined;
    // Each joint may start with its index or its name.
    const isLed = value.every(
      (item, index) => isList(item) && (item[0] === index || (typeof item[0] === 'string' && /^[a-z]/i.test(item[0]))),
    );
    const joints = value.map((item) =>
      isLed && isList(item) ? jointOf(item.slice(1), typeof item[0] === 'string' ? item[0] : undefined) : jointOf(item),
    );
    const labels = joints.flatMap((joint) => joint?.label ?? []);
    if (new Set(labels).size < labels.length)
      return joints.map((joint) => ({ ...(joint ?? UNSEEN), label: undefined }));
    return joints.some(Boolean) ? joints.map((joint) => joint ?? UNSEEN) : undefined;
  },
  named: (value) =>
    isList(value) ? undefined : Object.entries(value).flatMap(([key, item]) => jointOf(item, key) ?? []),
  axes(value) {
    if (isList(value)) return value.length === 3 || value.length === 4 ? jointsByAxis(value) : undefined;
    const { x, y, z } = membersOf(value);
    return jointsByAxis(z === undefined ? [x, y] : [x, y, z]);
  },
  threes: (value) => jointsByWidth(value, 3),
  fours: (value) => jointsByWidth(value, 4),
};

/** Fewer joints will do where they have names. */
const areEnough = (joints: readonly FoundJoint[]): boolean =>
  joints.length <= MOST_JOINTS &&
  (joints.length >= FEWEST_JOINTS || (joints.length >= 3 && joints.some(({ label }) => label && isJointLabel(label))));

/** Whether a value is too small to hold joints, as most are: each joint itself is one. */
function isPlain(value: object): boolean {
  const members: unknown[] = Object.values(value);
  if (members.some(isNested)) return false;
  return isList(value)
    ? members.length < FEWEST_JOINTS
    : members.filter((member) => typeof member === 'string').length < 3;
}

/** Every figure in a frame, or only those at one path. Most will not be human: boxes and covariances look alike. */
export function figuresIn(frame: unknown, wanted?: string, { untilTracked = false } = {}): Figure[] {
  const figures: Figure[] = [];
  const search = (value: unknown, path: string, id: string | undefined, holder: object, depth: number): void => {
    if (!isNested(value) || depth > DEEPEST || (wanted !== undefined && !wanted.startsWith(path))) return;
    if (isPlain(value) || (untilTracked && figures.slice(-1).some(isTracked))) return;
    const members = isList(value) ? {} : membersOf(value);
    // Of a whole frame, the ZED says only that it does not follow people from one frame to the next.
    if (members.tracked === false && !Object.keys(value).some((key) => PEOPLE.test(key) && isList(value[key]))) return;
    const own = typeof members.id === 'string' || typeof members.id === 'number' ? String(members.id) : id;
    for (const form in FORMS) {
      const joints = wanted === undefined || wanted === `${path}#${form}` ? FORMS[form](value) : undefined;
      if (!joints || !areEnough(joints)) continue;
      const isScores = ([key, list]: [string, unknown]): boolean =>
        roleOf(key)?.role === 'confidence' && isFlat(list) && list.length === joints.length;
      const scores = Object.entries(form === 'axes' ? value : holder).find(isScores)?.[1] as unknown[] | undefined;
      const scored = scores && joints.map((joint, index) => ({ ...joint, confidence: confidenceOf(scores[index]) }));
      figures.push({ path: `${path}#${form}`, id: own, joints: scored ?? joints });
    }
    if (wanted?.startsWith(`${path}#`)) return;
    // One more than a frame may hold, so that a crowd is noticed.
    const keys = isList(value) ? Object.keys(value.slice(0, LIMITS.bodiesPerFrame + 1)) : Object.keys(value);
    for (const key of keys) {
      const person = isList(value) ? String(Number(key) + 1) : PERSON_KEY.exec(key)?.[1];
      // Beside a list of people, an id is the frame's.
      search(value[key], `${path}.${person ? '*' : key}`, person ?? own, isList(value) ? {} : value, depth + 1);
    }
  };
  search(frame, '', undefined, {}, 0);
  return figures;
}

export const isTracked = ({ joints }: Figure): boolean => joints.some(({ position }) => Math.hypot(...position) > 0);
