import { legsOf, type Anatomy, type Limb } from '../../../recognise/creature/anatomy.js';
import { findCapsulePairs } from '../../../recognise/creature/capsules.js';
import { findFloor } from '../../../recognise/creature/ground.js';
import { CapsuleBarrier } from '../../../ik/barriers.js';
import { axesBetween } from '../../../ik/linkage.js';
import type { Term } from '../../../ik/term.js';
import type { BodyPart, Style } from '../section.js';
import type { Aim, Scene } from './aim.js';
import { CopyLimb } from './copy-limb.js';
import type { Footfalls } from './footfalls.js';
import { FreeBase } from './free-base.js';
import { PlantedFoot } from './planted-foot.js';
import { RelativeLimb } from './relative-limb.js';
import { Rescue } from './rescue.js';
import { SteppingLeg } from './stepping-leg.js';
import { TurningChain } from './turning-chain.js';

/** One chain, by its index in `Anatomy.limbs`, and how it is driven. */
export interface Assignment {
  readonly limb: number;
  readonly part: BodyPart;
  readonly style: Style;
  readonly gain: number;
}

/** By axis, the pull towards rest, against 1 for a task. Bones have many ways to reach, and keep their shape by it. */
export function restStiffness({ linkage, limbs }: Anatomy): Float64Array {
  const stiffness = Float64Array.from(linkage.axes, ({ node, joint }) => (node < 0 ? 0 : joint < 0 ? 0.02 : 0.001));
  // A spine or neck of many joints shares its bend evenly.
  for (const limb of limbs) if (!limb.elbow) for (const axis of limb.axes) stiffness[axis] = 0.02;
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

/** Everything that the solver aims at or keeps out of, for some assignments. The base comes first. */
export function createAims(
  scene: Scene,
  assignments: readonly Assignment[],
  footfalls: Footfalls,
): { aims: Aim[]; barriers: Term[]; rescues: Rescue[] } {
  const { anatomy, performer } = scene;
  const { linkage, limbs } = anatomy;
  const legsLead = assignments.some(
    ({ limb, part, style }) => limbs[limb].isLeg && part.endsWith('leg') && style === 'copy',
  );
  const base = anatomy.base === 'free' ? new FreeBase(scene, footfalls, findFloor(anatomy), legsLead) : undefined;
  const isUpright = base !== undefined && legsOf(anatomy).length === 2;
  const stiffness = restStiffness(anatomy);
  const aims: Aim[] = base ? [base] : [];
  const rescues: Rescue[] = [];

  for (const assignment of assignments) {
    const { part, style, gain } = assignment;
    const limb = limbs[assignment.limb];
    const { elbow } = limb;
    if (part === 'trunk' || part === 'head') {
      // A waist that copies needs no aim of its own: it serves those of the pelvis and the chest.
      if (style !== 'copy') aims.push(aimOnParent(scene, assignment));
      continue;
    }
    const source = performer.limbs[part];
    if (base && limb.isLeg && style === 'relative') {
      aims.push(new SteppingLeg(scene, limb, part, gain, base, footfalls));
      continue;
    }
    const copies = elbow && style === 'copy';
    const aim = copies ? new CopyLimb(scene, limb, elbow, source, isUpright) : aimOnParent(scene, assignment);
    aims.push(aim);
    if (elbow) rescues.push(new Rescue(anatomy, limb, aim.terms, stiffness));
    if (copies && base && limb.isLeg && source.isLeg) {
      aims.push(new PlantedFoot(scene, limb, elbow, base, footfalls, footfalls.of(source)));
    }
  }
  const barriers = findCapsulePairs(anatomy).map(([a, b]) => new CapsuleBarrier(linkage, a, b));
  return { aims, barriers, rescues };
}
