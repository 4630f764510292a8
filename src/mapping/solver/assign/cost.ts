import type { Body } from '../../../body/body.js';
import { least, most, sum } from '../../../math/lists.js';
import { minus, unit } from '../../../math/new-vectors.js';
import { clamp, lerp, smoothstep } from '../../../math/scalars.js';
import { legsOf, type Anatomy, type Limb } from '../../../recognise/creature/anatomy.js';
import { foldDirection } from '../../../recognise/creature/elbow.js';
import { restOf } from '../drive/aim.js';
import { isWaist } from '../drive/aims.js';
import { labelsOf } from '../labels.js';
import { BODY_PARTS, type BodyPart, type Style } from '../section.js';
import type { CostTable } from './search.js';
import { livelinessOf, shareMissed } from './trial.js';

/** Why a body part suits a chain or not. Each term is 0 for a perfect match, and they add up. */
export interface Fit {
  readonly style: Style;
  readonly direction: number;
  readonly side: number;
  readonly place: number;
  readonly freedom: number;
  readonly motion: number;
}

export const FIT_TERMS = ['direction', 'side', 'place', 'freedom', 'motion'] as const;

/** A body part at ease: whether it points up or down, its side, its place from hips to head, and its joints. */
const PARTS: Readonly<Record<BodyPart, { rises: number; side: number; place: number; joints: number }>> = {
  left_arm: { rises: -1, side: 1, place: 0.8, joints: 7 },
  right_arm: { rises: -1, side: -1, place: 0.8, joints: 7 },
  left_leg: { rises: -1, side: 1, place: 0, joints: 6 },
  right_leg: { rises: -1, side: -1, place: 0, joints: 6 },
  trunk: { rises: 1, side: 0, place: 0.4, joints: 3 },
  head: { rises: 1, side: 0, place: 1, joints: 3 },
};
/** The weights of the assignment's cost. The unit is a chain that shows none of its part's motion. */
const COST = {
  relative: 0.4,
  /** For a chain that rests level; twice this if it rises where the part hangs. */
  askew: 0.2,
  side: { opposite: 1.5, limbOnMiddle: 0.25, middleOnLimb: 0.8 },
  place: { loneChainNotArm: 0.5, innerNotTrunk: 1 },
  freedom: { perJoint: 0.08, elbowNotLimb: 1.5 },
  /** Leaving a chain idle costs more the more of the character's size it is. */
  idle: { any: 1, perSize: 3, mostBySize: 1.5, inner: 0.5 },
  /** For a part that drives nothing, beside its liveliness. Most people lead with the right, which settles a tie. */
  unused: { any: 0.2, rightArmFactor: 1.1 },
  shared: 0.4,
};
/** Places from 0 to 1: where legs start to be front legs, where those are, and the lowest of a chain in the middle. */
const PLACE = { frontFrom: 0.75, frontLeg: 0.7, lowestMiddle: 0.3, undecided: 0.5 };
/** Chains within this share of the character's size of each other are in one place. */
const SAME_PLACE = 0.02;
/** Missing more than this share of the motion costs up to double: next to nothing is much worse than a little. */
const NEXT_TO_NOTHING = 0.9;

export function canCopy(anatomy: Anatomy, limb: Limb, part: BodyPart): boolean {
  return part === 'trunk' ? isWaist(anatomy, limb) : part !== 'head' && limb.elbow !== undefined;
}

/** Copying suits a limb that is of the same kind as the performer's. */
function isAlike(anatomy: Anatomy, limb: Limb, part: BodyPart): boolean {
  if (part === 'trunk') return true;
  if (!limb.hasTwin || (anatomy.linkage.axes[limb.axes[0]].joint < 0 && !anatomy.isHumanAvatar)) return false;
  if (part.endsWith('arm')) return !limb.isLeg && limb.variables.length > 2;
  // A bird's knees fold the other way.
  const legs = legsOf(anatomy);
  const isHuman = ({ elbow }: Limb): boolean => !!elbow && foldDirection(anatomy.linkage, elbow, elbow.folds)[0] < 0;
  return limb.isLeg && legs.length === 2 && legs.some(isHuman);
}

/** Where a chain joins the body: from 0 at the hindmost or lowest to 1 at the head's end. */
function placeOf(anatomy: Anatomy, limb: Limb): number {
  const legs = legsOf(anatomy);
  const among = (limbs: readonly Limb[], measure: (other: Limb) => number): number => {
    const [first, last] = [least(limbs.map(measure)), most(limbs.map(measure))];
    return last - first > SAME_PLACE * anatomy.linkage.size
      ? (measure(limb) - first) / (last - first)
      : PLACE.undecided;
  };
  if (limb.isLeg)
    return among(legs, (leg) => leg.root[0] + leg.tip[0]) > PLACE.frontFrom && legs.length > 2 ? PLACE.frontLeg : 0;
  if (limb.isInner) return PARTS.trunk.place;
  if (limb.side !== 0) return PARTS.left_arm.place;
  // An animal's head is at the front, be it on four legs or, with a tail to balance it, on two.
  const isAnimal = legs.length > 3 || (legs.length === 2 && labelsOf(anatomy).includes('tail'));
  const towardsHead = among(anatomy.limbs, ({ root, tip }) => root[2] + (isAnimal ? tip[0] : 0));
  return lerp(PLACE.lowestMiddle, 1, towardsHead);
}

/** How a part fits a chain, in the given style or else in the one that comes naturally. */
export function fitOf(anatomy: Anatomy, index: number, part: BodyPart, samples: readonly Body[], given?: Style): Fit {
  const limb = anatomy.limbs[index];
  const style = given ?? (canCopy(anatomy, limb, part) && isAlike(anatomy, limb, part) ? 'copy' : 'relative');
  const own = PARTS[part];
  const rises = unit(minus(restOf(anatomy, limb).tip, limb.root))[2];
  const isLimb = own.side !== 0;
  // A chain that is the whole character has no place on a trunk, and points however it was mounted.
  const isAlone = anatomy.limbs.length === 1;
  const { side, place, freedom } = COST;
  const offSide = limb.side * own.side < 0 ? side.opposite : isLimb ? side.limbOnMiddle : side.middleOnLimb;
  const spareJoints = Math.abs(Math.min(limb.variables.length, PARTS.left_arm.joints) - own.joints);
  const misplaced = isAlone
    ? part.endsWith('arm')
      ? 0
      : place.loneChainNotArm
    : Math.abs(placeOf(anatomy, limb) - own.place);
  const missed = shareMissed(anatomy, { limb: index, part, style, gain: 1 }, samples);
  return {
    style,
    // A chain that copies is posed as the part is, whichever way it rests.
    direction: style === 'copy' ? 0 : COST.relative + (isAlone ? 0 : COST.askew * (1 - rises * own.rises)),
    side: limb.side === own.side ? 0 : offSide,
    place: misplaced + (limb.isInner && part !== 'trunk' ? place.innerNotTrunk : 0),
    freedom: freedom.perJoint * spareJoints + (limb.elbow && !isLimb ? freedom.elbowNotLimb : 0),
    motion: missed + smoothstep(NEXT_TO_NOTHING, 1, missed),
  };
}

/** The costs of all choices, with the drivers in the order of `DRIVERS`. */
export function costTable(anatomy: Anatomy, fits: readonly (readonly Fit[])[], samples: readonly Body[]): CostTable {
  const { idle, unused, shared } = COST;
  const ofFit = (fit: Fit): number => sum(FIT_TERMS.map((term) => fit[term]));
  const ofIdle = (limb: Limb): number =>
    idle.any +
    clamp((idle.perSize * limb.length) / anatomy.linkage.size, 0, idle.mostBySize) +
    (limb.isInner ? idle.inner : 0);
  return {
    pairs: anatomy.limbs.map((limb, index) => [...fits[index].map(ofFit), ofIdle(limb)]),
    unused: BODY_PARTS.map(
      (part) => unused.any + livelinessOf(part, samples) * (part === 'right_arm' ? unused.rightArmFactor : 1),
    ),
    shared,
  };
}
