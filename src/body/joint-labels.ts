// From the names in a table or JSON file to the joints of a Body.
import { isJointName, SIDES, type JointName, type Side } from './joints.js';
import { LAYOUTS, MEDIAPIPE, type TrackerLayout } from './layouts.js';
import { readName, wordsOf, type NameHint, type Part } from './vocabulary.js';

const FILLER = /^(nui|xn|skel|skeleton|joint|joints|type|jointtype|id|pose|landmark|position|pos)$/;

/** As in "SHOULDERLEFT", "LK" and "ELBL". */
const GLUED_SIDE =
  /left|right|^[lr](?=[sewhka]$)|(?<=(^|[^a-z])(sho|elb|wri|hip|kne|ank|ear|eye|shoulder|elbow|wrist|knee|ankle))[lr]$/i;

function hintOf(label: string): NameHint & { key: string; number?: number } {
  const spaced = label.replace(/^k_?4_?abt|^\d+/i, '').replace(GLUED_SIDE, ' $& ');
  const words = wordsOf(spaced.slice(spaced.lastIndexOf(':') + 1)).filter((word) => !FILLER.test(word));
  const hint = readName(words.join(' ').replace('centre', 'center'));
  const number = words.findLast((word) => /\d/.test(word));
  // The key is the same for every spelling of one label.
  return { ...hint, key: `${hint.side} ${hint.phrase} ${number}`, number: Number(number) };
}

const KNOWN = LAYOUTS.map((layout) => ({
  layout,
  joints: new Map(layout.joints.map(([label, joint]) => [hintOf(label).key, joint])),
}));

/**
 * Each joint in turn takes a label that is still free. So "shoulder" is the collar beside an "arm", "hand" the wrist
 * where there is no "wrist", and "leg" whichever of hip and knee has no better name.
 */
// prettier-ignore
const CLAIMS: readonly (readonly [joint: string, label: Part | RegExp])[] = [
  ['pelvis', 'hips'], ['pelvis', /spinebase|hips?(center|mid)$/], ['pelvis', /root$|waist$/],
  ['neck', 'neck'], ['neck', /shoulders?center|(center|mid)shoulder/], ['head', 'head'], ['jaw', 'jaw'],
  ['chest', /upperchest|spineshoulder/], ['chest', /chest$|thorax$/], ['torso', /torso$|navel|spinemid|abdomen|chest$/],
  ['_shoulder', 'arm'], ['_shoulder', 'shoulder'], ['_shoulder', /^(s|sh|sho|shou|shl?d)$/],
  ['_collar', 'collar'], ['_collar', 'shoulder'],
  ['_elbow', /elbow$|^(e|el|elb)$/], ['_elbow', 'forearm'],
  ['_wrist', /wrist$|^(w|wr|wri|wrs?t)$/], ['_wrist', /hand$|手首|^h$/], ['_hand', /hand$/],
  ['_hip', 'thigh'], ['_hip', 'hips'], ['_hip', /^h$/],
  ['_knee', /knee$|^(k|kn|kne)$/], ['_knee', 'shin'], ['_hip', /leg$|足$/], ['_knee', /leg$/],
  ['_ankle', /ankle$|^(a|an|ank)$/], ['_ankle', /foot$|足首/], ['_toe', 'toe'], ['_toe', /foot(index)?$/],
  ['_heel', /heel$/], ['_eye', 'eye'],
];

function jointsOf(hints: readonly ReturnType<typeof hintOf>[]): (JointName | undefined)[] {
  const joints: (JointName | undefined)[] = hints.map(() => undefined);
  const free = (side: Side | undefined, label: Part | RegExp): number[] =>
    [...hints.entries()].flatMap(([index, hint]) => {
      const fits = typeof label === 'string' ? hint.part === label : label.test(hint.phrase);
      return fits && !joints[index] && hint.side === side && !hint.helper && !hint.twist ? [index] : [];
    });
  const claim = (joint: string, index: number | undefined): void => {
    if (index !== undefined && isJointName(joint) && !joints.includes(joint)) joints[index] = joint;
  };
  for (const [joint, label] of CLAIMS) {
    if (joint.startsWith('_')) for (const side of SIDES) claim(side + joint, free(side, label).at(0));
    else claim(joint, free(undefined, label).at(0));
  }
  hints.forEach(({ side, part, number }, index) => claim(`${side}_${part}_${number}`, index));
  const spine = free(undefined, /spine$/).sort((a, b) => (hints[a].number || 0) - (hints[b].number || 0));
  if (spine.length > 1) claim('chest', spine.pop());
  claim('torso', spine.at(spine.length >> 1));
  return joints;
}

export function isJointLabel(label: string): boolean {
  const hint = hintOf(label);
  return KNOWN.some(({ joints }) => joints.has(hint.key)) || jointsOf([hint])[0] !== undefined;
}

/** People keep the landmarks that they need, under their numbers. From 11 to 16 are the arms. */
function someOfMediaPipe(numbers: readonly number[]): TrackerLayout | undefined {
  // Other trackers have limbs among the numbers of its face.
  const isChoice =
    ![3, 9].some((face) => numbers.includes(face)) && [11, 12, 13, 14, 15, 16].every((arm) => numbers.includes(arm));
  const isValid = numbers.every((number, at) => number < MEDIAPIPE.joints.length && numbers.indexOf(number) === at);
  return isChoice && isValid
    ? { ...MEDIAPIPE, joints: numbers.map((number) => MEDIAPIPE.joints[number]), name: 'part of mediapipe' }
    : undefined;
}

/** The layout of joints with these names, in this order. Undefined if too few of them are a human's. */
export function layoutOfLabels(labels: readonly string[]): TrackerLayout | undefined {
  // A word in every label, such as the rig's name, says nothing.
  const words = labels.map(wordsOf);
  const common = (words.at(0) ?? []).filter(
    (word) => !/^(left|right|l|r)$/.test(word) && words.every((own) => own.includes(word)),
  );
  const hints = labels.map((label, at) =>
    hintOf(common.length > 0 ? words[at].filter((word) => !common.includes(word)).join(' ') : label),
  );
  const keys = new Set(hints.map(({ key }) => key));
  const tracker = KNOWN.find(
    ({ joints }) =>
      keys.size === labels.length && keys.size >= 0.75 * joints.size && [...keys].every((key) => joints.has(key)),
  );
  const joints = tracker ? hints.map(({ key }) => tracker.joints.get(key)) : jointsOf(hints);
  if (joints.filter(Boolean).length < 4)
    return someOfMediaPipe(labels.map((label) => Number(/(\d+)\D*$/.exec(label.slice(-100))?.[1])));
  return { ...(tracker?.layout ?? { name: 'named joints' }), joints: labels.map((label, at) => [label, joints[at]]) };
}

/** Where a layout has a label, however it spells it; −1 if it has none. */
export function indexOfLabel(layout: TrackerLayout, label: string): number {
  const { key } = hintOf(label);
  return layout.joints.findIndex(([own]) => hintOf(own).key === key);
}
