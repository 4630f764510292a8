import { quat, vec3, type ReadonlyQuat, type ReadonlyVec3 } from 'gl-matrix';
import { minus } from '../../../math/new-vectors.js';
import { fromRotationVector, newQuat, relativeRotation, toRotationVector } from '../../../math/rotations.js';
import { newVec3 } from '../../../math/vectors.js';
import { endOf, leadsDown, legsOf, type Limb } from '../../../recognise/creature/anatomy.js';
import { PointTask, RotationTask } from '../../../ik/tasks.js';
import type { Term } from '../../../ik/term.js';
import { restOf, type Aim, type Scene } from './aim.js';
import type { BodyGeometry } from '../../../tracking/geometry.js';
import { lengthOf } from './relative-limb.js';

/** A back that carries legs bends this much of what an upright trunk does. */
const BACK_BEND = 0.4;
/** The chord of an even curve turns this much of what its end does. */
const CHORD = 0.75;
/** A chain that is longer than this share of the character has a tip worth placing. */
const LONG = 0.3;
/** Radians by which a back, and a tail, swing from side to side with the gait. */
const [BACK_SWAY, TAIL_SWAY] = [0.07, 0.3];

const turn = newQuat();
const neutralTurn = newQuat();
const turnVector = newVec3();
const reach = newVec3();

/** Turns a chain from its rest as the performer's trunk or head turns. A slider in a trunk sinks as they crouch. */
export class TurningChain implements Aim {
  readonly terms: readonly Term[];
  private readonly end: RotationTask;
  private readonly tip: PointTask;
  private readonly restRotation: ReadonlyQuat;
  private readonly restReach: ReadonlyVec3;
  private readonly sinking: number;
  /** A biped's base already tilts with the pelvis. */
  private readonly isOnPelvis: boolean;
  private readonly gain: number;
  private readonly sway: number;

  constructor(
    private readonly scene: Scene,
    private readonly limb: Limb,
    private readonly part: 'trunk' | 'head',
    gain: number,
  ) {
    const { anatomy } = scene;
    const { linkage } = anatomy;
    const { tip, rotation } = restOf(anatomy, limb);
    const length = lengthOf(scene, limb);
    const slides = limb.axes.some((axis) => linkage.axes[axis].slides);
    const legs = legsOf(anatomy);
    this.restRotation = rotation;
    this.restReach = minus(tip, limb.root);
    const signedGain = leadsDown(anatomy, limb) ? -gain : gain;
    this.sinking = slides && part === 'trunk' ? 2 * length * signedGain : 0;
    this.isOnPelvis = anatomy.base === 'free' && legs.length === 2;
    const isBack = legs.some((leg) => leg.parent === endOf(limb));
    const isTail = !limb.isInner && this.restReach[0] < -Math.abs(this.restReach[2]) / 2;
    this.sway = gain * (isBack ? BACK_SWAY : isTail ? -TAIL_SWAY : 0);
    this.gain = isBack ? BACK_BEND * signedGain : signedGain;
    this.end = new RotationTask(linkage, endOf(limb), limb.isInner ? 2 : 1, limb.parent);
    const tipWeight = slides || limb.length > LONG * linkage.size ? 1 : 0;
    this.tip = new PointTask(linkage, { frame: endOf(limb), at: limb.tip }, length, tipWeight, limb.parent);
    this.terms = [this.end, this.tip];
  }

  aim(): void {
    const { performer, neutral } = this.scene;
    quat.conjugate(neutralTurn, this.measure(neutralTurn, neutral));
    toRotationVector(turnVector, quat.multiply(turn, this.measure(turn, performer), neutralTurn));
    vec3.scale(turnVector, turnVector, this.gain)[2] += this.sway * this.scene.sway;
    fromRotationVector(turn, turnVector);
    quat.multiply(this.end.target, turn, this.restRotation);
    fromRotationVector(turn, vec3.scale(turnVector, turnVector, this.limb.variables.length > 3 ? CHORD : 1));
    vec3.add(this.tip.target, this.limb.root, vec3.transformQuat(reach, this.restReach, turn));
    this.tip.target[2] += this.sinking * (performer.stature() - neutral.stature());
  }

  private measure(out: quat, { heading, pelvis, chest, head }: BodyGeometry): quat {
    if (this.part === 'head') return relativeRotation(out, chest, head);
    return relativeRotation(out, this.isOnPelvis ? pelvis : heading, chest);
  }
}
