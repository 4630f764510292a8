// Fingertip retargeting: damped Gauss-Newton steps on the tips' places and on each pinch, solved by projected Gauss-Seidel.
import { vec3, type ReadonlyVec3 } from 'gl-matrix';
import { readVec3 } from '../../math/flat.js';
import { clamp, smoothstep } from '../../math/scalars.js';
import { newVec3 } from '../../math/vectors.js';
import { freeRange } from '../../rig/joint-limits.js';
import { createWorldPose, forwardKinematics, type WorldPose } from '../../rig/kinematics.js';
import { applyMimics, createPose, type Pose } from '../../rig/pose.js';
import { NodeKind, type Rig } from '../../rig/rig.js';
import { tipOf } from './digits.js';
import type { FingersPlan } from './fingers-plan.js';
import type { PerformerFinger, PerformerHand } from './performer-hand.js';

const [STEPS, SWEEPS] = [6, 6];
/** The most that a joint turns in one step, in radians. */
const LONGEST_STEP = 0.35;
/** A radian away from the plain curl costs as much as missing by this share of a finger's length. */
const CURL_PULL = 0.12;
/** The share of each joint's range that a fist uses. */
const FIST = 0.85;
/** Between these gaps, in an adult's metres, the gap from thumb to finger comes to count `PINCH_WEIGHT` times a tip's place. */
const [NEAR, TOUCHING] = [0.07, 0.025];
const PINCH_WEIGHT = 30;

const [axis, lever, way] = [newVec3(), newVec3(), newVec3()];

/** It keeps nothing from frame to frame: starting from the plain curl, it cannot get stuck. */
export class FingerSolver {
  private readonly pose: Pose;
  private readonly world: WorldPose;
  private readonly nodes: readonly number[];
  private readonly ranges: readonly (readonly number[])[];
  /** For each joint, the last finger that it moves. */
  private readonly owners: readonly number[];
  private readonly curled: Float64Array;
  private readonly stepStart: Float64Array;
  /** For each finger: its goal, its tip as the step so far would place it, and its pinch's goal and weight. */
  private readonly goals: readonly vec3[];
  private readonly tips: readonly vec3[];
  private readonly gaps: readonly vec3[];
  private readonly weights: Float64Array;
  /** By joint and finger: the tip's velocity. */
  private readonly jacobian: readonly (readonly vec3[])[];

  constructor(
    private readonly rig: Rig,
    private readonly joints: readonly number[],
    private readonly plan: FingersPlan,
  ) {
    const { fingers } = plan;
    const vectors = (): vec3[] => fingers.map(() => newVec3());
    this.pose = createPose(rig);
    this.world = forwardKinematics(createWorldPose(rig), rig, this.pose);
    const moving = new Set(fingers.flatMap(({ movers }) => movers.map(({ joint }) => rig.joints[joint].node)));
    rig.parents.forEach((parent, node) => moving.has(parent) && moving.add(node));
    this.nodes = [...moving].sort((a, b) => a - b);
    this.ranges = joints.map((joint) => freeRange(rig, joint));
    this.owners = joints.map((_, at) =>
      fingers.findLastIndex(({ movers }) => movers.some(({ leader }) => leader === at)),
    );
    this.curled = new Float64Array(joints.length);
    this.stepStart = new Float64Array(joints.length);
    [this.goals, this.tips, this.gaps] = [vectors(), vectors(), vectors()];
    this.weights = new Float64Array(fingers.length);
    this.jacobian = joints.map(vectors);
  }

  solve(values: Float64Array, hand: PerformerHand): void {
    const { joints, plan, curled } = this;
    this.aim(hand);
    for (let at = 0; at < joints.length; at++) {
      const curl = this.owners[at] < 0 ? 0 : FIST * leaderOf(hand, this.owners[at]).curl;
      values[at] = curled[at] = clamp(plan.open[at] + curl * plan.curl[at], this.ranges[at][0], this.ranges[at][1]);
    }
    for (let step = 0; step < STEPS; step++) {
      this.linearise(values);
      this.stepStart.set(values);
      for (let sweep = 0; sweep < SWEEPS; sweep++) for (let at = 0; at < joints.length; at++) this.relax(values, at);
    }
  }

  /** Each tip lies from its knuckle as the performer's does, for the finger's length. */
  private aim(hand: PerformerHand): void {
    const { fingers } = this.plan;
    const size = fingers[1].length / hand.fingers[1].length;
    for (let at = 0; at < fingers.length; at++) {
      const { tip, knuckle, length } = leaderOf(hand, at);
      this.carry(this.goals[at], knuckle, tip, fingers[at].length / length);
      vec3.add(this.goals[at], this.goals[at], fingers[at].knuckle);
      this.carry(this.gaps[at], hand.fingers[0].tip, tip, size);
      this.weights[at] =
        at > 0 && hand.fingers[at].isSeen ? PINCH_WEIGHT * (1 - smoothstep(TOUCHING, NEAR, hand.pinch(at))) ** 2 : 0;
    }
  }

  /** The way between two places in the performer's hand, in the robot's. */
  private carry(out: vec3, from: ReadonlyVec3, to: ReadonlyVec3, scale: number): void {
    vec3.zero(out);
    for (let at = 0; at < 3; at++) vec3.scaleAndAdd(out, out, this.plan.axes[at], scale * (to[at] - from[at]));
  }

  private linearise(values: Float64Array): void {
    const { rig, pose, world, joints, jacobian } = this;
    for (let at = 0; at < joints.length; at++) {
      pose.values[joints[at]] = values[at];
      for (const velocity of jacobian[at]) vec3.zero(velocity);
    }
    applyMimics(pose, rig);
    forwardKinematics(world, rig, pose, this.nodes);
    for (let finger = 0; finger < this.tips.length; finger++) {
      const tip = tipOf(this.tips[finger], world, this.plan.fingers[finger]);
      for (const { joint, leader } of this.plan.fingers[finger].movers) {
        const { node, mimic } = rig.joints[joint];
        vec3.transformQuat(axis, readVec3(axis, rig.axes, node), world.rotations[node]);
        if (rig.kinds[node] === NodeKind.hinge)
          vec3.cross(axis, axis, vec3.subtract(lever, tip, world.positions[node]));
        vec3.scaleAndAdd(jacobian[leader][finger], jacobian[leader][finger], axis, mimic?.multiplier ?? 1);
      }
    }
  }

  /** Moves one joint to its best value, with the others held. */
  private relax(values: Float64Array, at: number): void {
    const { tips, weights } = this;
    const velocities = this.jacobian[at];
    let stiffness = (CURL_PULL * this.plan.fingers[1].length) ** 2;
    let pull = stiffness * (this.curled[at] - values[at]);
    for (let finger = 0; finger < tips.length; finger++) {
      pull += vec3.dot(velocities[finger], vec3.subtract(way, this.goals[finger], tips[finger]));
      stiffness += vec3.sqrLen(velocities[finger]);
      if (weights[finger] === 0) continue;
      vec3.subtract(lever, velocities[finger], velocities[0]);
      vec3.subtract(way, vec3.add(way, tips[0], this.gaps[finger]), tips[finger]);
      pull += weights[finger] * vec3.dot(lever, way);
      stiffness += weights[finger] * vec3.sqrLen(lever);
    }
    const near = clamp(
      values[at] + pull / stiffness,
      this.stepStart[at] - LONGEST_STEP,
      this.stepStart[at] + LONGEST_STEP,
    );
    const change = clamp(near, this.ranges[at][0], this.ranges[at][1]) - values[at];
    values[at] += change;
    for (let finger = 0; finger < tips.length; finger++)
      vec3.scaleAndAdd(tips[finger], tips[finger], velocities[finger], change);
  }
}

/** A finger that the source lacks goes with its neighbour. */
function leaderOf(hand: PerformerHand, finger: number): PerformerFinger {
  return finger < 2 || hand.fingers[finger].isSeen ? hand.fingers[finger] : leaderOf(hand, finger - 1);
}
