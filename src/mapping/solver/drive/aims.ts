import { axesBetween } from '../../../ik/linkage.js';
import { legsOf, type Anatomy, type Limb } from '../../../recognise/creature/anatomy.js';
import type { LimbPart } from '../../../tracking/geometry.js';
import type { BodyPart, Style } from '../section.js';
import type { Aim, Scene } from './aim.js';
import { BipedBase } from './biped-base.js';
import type { Bulk } from './bulk.js';
import { CopyLimb, type CopyingLimb } from './copy-limb.js';
import { Hands } from './hands.js';
import { RelativeLimb } from './relative-limb.js';
import { Rescue } from './rescue.js';
import { TurningChain } from './turning-chain.js';
import { WalkingBase, type Walk } from './walking-base.js';
import type { WalkingLeg } from './walking-leg.js';

/** The pull towards rest, against 1 for a task. Bones, and the joints of a spine or neck, keep their shape by it. */
const [JOINT_STIFFNESS, BONE_STIFFNESS] = [0.001, 0.02];

/** One chain, by its index in `Anatomy.limbs`, and how it is driven. */
export interface Assignment {
  readonly limb: number;
  readonly part: BodyPart;
  readonly style: Style;
  readonly gain: number;
}

/** By axis. */
export function restStiffness({ linkage, limbs }: Anatomy): Float64Array {
  const stiffness = Float64Array.from(linkage.axes, ({ node, joint }) =>
    node < 0 ? 0 : joint < 0 ? BONE_STIFFNESS : JOINT_STIFFNESS,
  );
  for (const limb of limbs) if (!limb.elbow) for (const axis of limb.axes) stiffness[axis] = BONE_STIFFNESS;
  return stiffness;
}

/** Whether a chain is the spine of an upright biped: between its legs and its arms. */
export function isWaist(anatomy: Anatomy, limb: Limb): boolean {
  const { linkage, limbs, base } = anatomy;
  const carries = (other: Limb): boolean => axesBetween(linkage, other.parent).includes(limb.axes[0]);
  const sided = limbs.filter((other) => other.side !== 0);
  return base === 'free' && legsOf(anatomy).length === 2 && sided.some(carries) && sided.some((other) => !other.isLeg);
}

/** The Aim that moves a chain against the frame that it hangs from. */
export function aimOnParent(scene: Scene, { limb: index, part, style, gain }: Assignment): Aim {
  const limb = scene.anatomy.limbs[index];
  if (part === 'trunk' || part === 'head') return new TurningChain(scene, limb, part, gain);
  if (style === 'copy' && limb.elbow) return new CopyLimb(scene, limb, limb.elbow, scene.performer.limbs[part], false);
  return new RelativeLimb(scene, limb, part, gain);
}

/** The left and the right limb that copy the performer's own, if both do. */
function copyingPair(
  { anatomy, performer }: Scene,
  assignments: readonly Assignment[],
  kind: 'arm' | 'leg',
): CopyingLimb[] | undefined {
  const pair = (['left', 'right'] as const).flatMap((side) => {
    const part: LimbPart = `${side}_${kind}`;
    const own = assignments.find(
      (each) => each.part === part && each.style === 'copy' && anatomy.limbs[each.limb].isLeg === (kind === 'leg'),
    );
    const elbow = own && anatomy.limbs[own.limb].elbow;
    return own && elbow ? [{ limb: own.limb, elbow, source: performer.limbs[part] }] : [];
  });
  return pair.length === 2 ? pair : undefined;
}

/** Everything that the solver aims at, for some assignments. The base comes first. */
export function createAims(
  scene: Scene,
  bulk: Bulk,
  assignments: readonly Assignment[],
  walk?: Walk,
): { aims: Aim[]; rescues: Rescue[]; walking: readonly WalkingLeg[] } {
  const { anatomy, performer } = scene;
  const isFree = anatomy.base === 'free';
  const isUpright = isFree && legsOf(anatomy).length === 2;
  const legs = isUpright ? copyingPair(scene, assignments, 'leg') : undefined;
  const arms = copyingPair(scene, assignments, 'arm');
  const hands =
    legs && arms && bulk.plan.isSolid && arms.every(({ limb }) => bulk.plan.solids.some((solid) => solid.limb === limb))
      ? new Hands(bulk, arms, legs)
      : undefined;
  const stepping = assignments.filter(({ limb }) => isFree && !legs && anatomy.limbs[limb].isLeg);
  const walker = isFree && !legs ? new WalkingBase(scene, bulk, stepping, walk) : undefined;
  const aims: Aim[] = [legs && new BipedBase(bulk, legs, hands), walker, hands].filter((aim) => aim !== undefined);

  const stiffness = restStiffness(anatomy);
  const rescues: Rescue[] = [];
  for (const assignment of assignments.filter((each) => !stepping.includes(each))) {
    const { part, style } = assignment;
    const limb = anatomy.limbs[assignment.limb];
    if (part === 'trunk' || part === 'head') {
      // A waist that copies needs no aim of its own: it serves those of the pelvis and the chest.
      if (style !== 'copy' || !legs) aims.push(aimOnParent(scene, assignment));
      continue;
    }
    const copies = limb.elbow !== undefined && style === 'copy';
    const aim =
      copies && limb.elbow
        ? new CopyLimb(scene, limb, limb.elbow, performer.limbs[part], legs !== undefined)
        : aimOnParent(scene, assignment);
    aims.push(aim);
    if (limb.elbow) rescues.push(new Rescue(anatomy, limb, aim.terms, stiffness));
  }
  return { aims, rescues, walking: walker?.legs ?? [] };
}
