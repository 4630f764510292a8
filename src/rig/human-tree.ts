import { HUMAN_BONES, type HumanBone } from './human-bones.js';

const JOINS: readonly (readonly [RegExp, string])[] = [
  [/Eye$/, 'head'],
  [/Shoulder$/, 'upperChest'],
  [/UpperLeg$/, 'hips'],
  [/^(left|right)(ThumbMetacarpal|(Index|Middle|Ring|Little)Proximal)$/, '$1Hand'],
];

/** A bone's parent in VRM's skeleton: the nearest above it for which `has` holds. Parents come first in HUMAN_BONES. */
export function parentBone(bone: HumanBone, has: (bone: HumanBone) => boolean): HumanBone | undefined {
  if (bone === 'hips') return undefined;
  const join = JOINS.find(([pattern]) => pattern.test(bone));
  const side = bone.startsWith('left') ? 'left' : 'right';
  const parent = join ? (join[1].replace('$1', side) as HumanBone) : HUMAN_BONES[HUMAN_BONES.indexOf(bone) - 1];
  return has(parent) ? parent : parentBone(parent, has);
}
