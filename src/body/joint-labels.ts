// Recognises trackers' names for joints, in any letter case and word order.
import { isJointName, type JointName } from './joints.js';
import { LAYOUTS, type TrackerLayout } from './layouts.js';

/** "JointType_HandTipLeft" gives joint, type, hand, tip, left. */
export function wordsOf(label: string): string[] {
  const spaced = label.slice(0, 200).replace(/([a-z])([A-Z])|([A-Z])([A-Z][a-z])/g, '$1$3 $2$4');
  return spaced.toLowerCase().match(/[a-zµ]+|\d+/g) ?? [];
}

const FILLER = /^(k4abt|k|abt|nui|xn|skel|skeleton|joint|joints|type|jointtype|id|pose|landmark|position|pos)$/;

/** The same for every spelling of one label: "left_handtip". */
function keyOf(label: string): string {
  const words = wordsOf(label.replace(/^k4abt|^\d+/i, '')).filter((word) => !FILLER.test(word));
  const text = words.map((word) => (word === 'l' ? 'left' : word === 'r' ? 'right' : word)).join('');
  const short = /^([lr])(shoulder|elbow|wrist|hand|hip|knee|ankle|foot)$/.exec(text);
  if (short) return `${short[1] === 'l' ? 'left' : 'right'}_${short[2]}`;
  const side = /left|right/.exec(text)?.[0];
  return (side ? `${side}_${text.replace(side, '')}` : text).replace('centre', 'center');
}

const KNOWN = LAYOUTS.map((layout) => ({ layout, keys: new Set(layout.joints.map(([label]) => keyOf(label))) }));

const SYNONYMS: ReadonlyMap<string, JointName | undefined> = new Map([
  ...LAYOUTS.flatMap(({ joints }) => joints.map(([label, joint]) => [keyOf(label), joint] as const)),
  ...(['hips', 'hip', 'midhip', 'centerhip', 'root', 'waist'] as const).map((key) => [key, 'pelvis'] as const),
  ['centershoulder', 'neck'],
  ['thorax', 'chest'],
]);

function jointOf(key: string, keys: ReadonlySet<string>): JointName | undefined {
  const [side, part] = key.split('_');
  // A tracker without wrists or ankles ends its limbs in "hand" and "foot".
  if (side === 'left' || side === 'right') {
    if (part === 'hand') return keys.has(`${side}_wrist`) ? `${side}_hand` : `${side}_wrist`;
    if (part === 'foot') return keys.has(`${side}_ankle`) ? `${side}_toe` : `${side}_ankle`;
  }
  const own = key.replace(/(?=\d$)/, '_');
  return isJointName(own) ? own : SYNONYMS.get(key);
}

export function isJointLabel(label: string): boolean {
  const key = keyOf(label);
  return SYNONYMS.has(key) || jointOf(key, new Set()) !== undefined;
}

/** The layout of joints with these names, in this order. Undefined if too few of them are a human's. */
export function layoutOfLabels(labels: readonly string[]): TrackerLayout | undefined {
  const keys = labels.map(keyOf);
  const present = new Set(keys);
  const taken = new Set<JointName>();
  const joints = keys.map((key, index): TrackerLayout['joints'][number] => {
    const joint = jointOf(key, present);
    if (!joint || taken.has(joint)) return [labels[index]];
    taken.add(joint);
    return [labels[index], joint];
  });
  if (taken.size < 4) return undefined;
  const tracker = KNOWN.find(
    (known) => present.size >= 0.75 * known.keys.size && keys.every((key) => known.keys.has(key)),
  );
  return { ...(tracker?.layout ?? { name: 'named joints' }), joints };
}

/** Where a layout has a label, however it spells it; −1 if it has none. */
export function indexOfLabel(layout: TrackerLayout, label: string): number {
  const key = keyOf(label);
  return layout.joints.findIndex(([own]) => keyOf(own) === key);
}
