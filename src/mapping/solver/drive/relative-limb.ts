import { quat, vec3, type ReadonlyQuat, type ReadonlyVec3 } from 'gl-matrix';
import { sum } from '../../../math/lists.js';
import { level, minus, unit } from '../../../math/new-vectors.js';
import { fromRotationVector, newQuat, relativeRotation, unrotate } from '../../../math/rotations.js';
import { clamp } from '../../../math/scalars.js';
import { newVec3 } from '../../../math/vectors.js';
import { endOf, type Limb } from '../../../recognise/creature/anatomy.js';
import { FULL_LIMB_AXES } from '../../../recognise/creature/branches.js';
import { PointTask, RotationTask } from '../../../ik/tasks.js';
import type { Term } from '../../../ik/term.js';
import { restOf, type Aim, type Scene } from './aim.js';
import type { LimbPart, LimbGeometry } from '../../../tracking/geometry.js';

/** A tip moves this share of its limb's length for each length that the performer's hand or foot moves. */
const TRAVEL = 0.45;
/** As shares of the character's size, the least length of a chain; and of that, a tip that can rise no further. */
const [SHORTEST, FULL_HEIGHT] = [0.05, 0.9];
/** For each length of lift: how far such a tip bows, and how far a hanging one goes outward. */
const [BOW, OUTWARD] = [1.3, 0.6];
/** A tip keeps between these shares of its chain's length from the root, clear of folding up and of stretching. */
const [NEAREST, FURTHEST] = [0.35, 0.92];
/** Against 1 for a segment's direction: the tip's place, and its turn with a joint to spare for that and without. */
const [TIP_WEIGHT, SPARE_TURN_WEIGHT, TURN_WEIGHT] = [2, 0.1, 0.01];
/** The share of a hand's or foot's turn that the tip takes. */
const TURN = 0.8;

const before = newVec3();
const shift = newVec3();
const turn = newQuat();
const neutralTurn = newQuat();

/** How far a chain can move its tip. */
export function lengthOf({ anatomy: { linkage } }: Scene, limb: Limb): number {
  const sliders = limb.axes.map((axis) => linkage.axes[axis]).filter((axis) => axis.slides);
  const travel = sum(sliders.map(({ lower, upper }) => Math.min(upper - lower, linkage.size)));
  return Math.max(limb.elbow?.reach ?? limb.length, travel, SHORTEST * linkage.size);
}

/** How a chain's tip moves from rest as the performer's hand or foot moves from neutral. */
export class Displacement {
  readonly source: LimbGeometry;
  readonly restReach: ReadonlyVec3;
  private readonly neutral: LimbGeometry;
  /** Added to a lift. A hanging limb goes outward, not through its own root, and one that can rise no further bows. */
  private readonly detour: ReadonlyVec3;
  private readonly scale: number;

  constructor(scene: Scene, limb: Limb, part: LimbPart, gain: number) {
    this.source = scene.performer.limbs[part];
    this.neutral = scene.neutral.limbs[part];
    this.restReach = minus(restOf(scene.anatomy, limb).tip, limb.root);
    const hanging = Math.max(0, -unit(this.restReach)[2]);
    const isAtFullHeight = this.restReach[2] > FULL_HEIGHT * lengthOf(scene, limb);
    const outward = unit(level(minus(limb.tip, scene.anatomy.hips.at)));
    this.detour = isAtFullHeight ? newVec3(0, 0, -BOW) : vec3.scale(outward, outward, OUTWARD * hanging * hanging);
    this.scale = TRAVEL * gain * lengthOf(scene, limb);
  }

  /** In the frame that the chain hangs from. */
  measure(out: vec3): vec3 {
    unrotate(out, this.source.reach, this.source.anchor);
    vec3.subtract(out, out, unrotate(before, this.neutral.reach, this.neutral.anchor));
    return vec3.scale(out, vec3.scaleAndAdd(out, out, this.detour, Math.max(0, out[2])), this.scale);
  }

  /** The turn of the hand or foot, softened to the sine of its angle so that it is smooth all the way round. */
  measureTurn(out: vec3): vec3 {
    relativeRotation(turn, this.source.anchor, this.source.endRotation);
    relativeRotation(neutralTurn, this.neutral.anchor, this.neutral.endRotation);
    quat.multiply(turn, turn, quat.conjugate(neutralTurn, neutralTurn));
    return vec3.scale(out, turn, 2 * turn[3]);
  }
}

/** Moves a chain's tip from its rest as the performer's hand or foot moves, so the chain keeps a posture of its own. */
export class RelativeLimb implements Aim {
  readonly terms: readonly Term[];
  private readonly tip: PointTask;
  private readonly end: RotationTask;
  private readonly displacement: Displacement;
  private readonly restRotation: ReadonlyQuat;
  private readonly nearest: number;
  private readonly furthest: number;

  constructor(
    scene: Scene,
    private readonly limb: Limb,
    part: LimbPart,
    private readonly gain: number,
  ) {
    const { linkage } = scene.anatomy;
    const length = lengthOf(scene, limb);
    this.displacement = new Displacement(scene, limb, part, gain);
    this.restRotation = restOf(scene.anatomy, limb).rotation;
    this.tip = new PointTask(linkage, { frame: endOf(limb), at: limb.tip }, length, TIP_WEIGHT, limb.parent);
    // Where no joint is spare for it, the end's rotation must not fight the tip's place.
    const isSpare = limb.elbow ? limb.variables.length >= FULL_LIMB_AXES : true;
    this.end = new RotationTask(linkage, endOf(limb), isSpare ? SPARE_TURN_WEIGHT : TURN_WEIGHT, limb.parent);
    this.terms = [this.tip, this.end];
    const atRest = vec3.length(this.displacement.restReach);
    const slides = limb.axes.some((axis) => linkage.axes[axis].slides);
    this.nearest = slides ? 0 : Math.min(atRest, NEAREST * length);
    this.furthest = slides ? Infinity : Math.max(atRest, FURTHEST * length);
  }

  aim(): void {
    const { displacement } = this;
    vec3.add(shift, displacement.measure(shift), displacement.restReach);
    const distance = Math.sqrt(vec3.squaredLength(shift)) + 1e-12;
    vec3.scaleAndAdd(this.tip.target, this.limb.root, shift, clamp(distance, this.nearest, this.furthest) / distance);
    fromRotationVector(turn, vec3.scale(shift, displacement.measureTurn(shift), TURN * this.gain));
    quat.multiply(this.end.target, turn, this.restRotation);
  }
}
