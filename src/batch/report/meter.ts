// Measures a character frame by frame. Metres, radians and seconds.
import { vec3, type ReadonlyVec3 } from 'gl-matrix';
import type { PerformedFrame } from '../../clean/perform-recording.js';
import { placePoint, SoleWatch, stanceOf } from '../../formats/training/feet.js';
import { least, mean, most, sum } from '../../math/lists.js';
import { centroid } from '../../math/new-vectors.js';
import { DOWN, newVec3 } from '../../math/vectors.js';
import type { Cast } from '../../pipeline/cast.js';
import { ADULT_LEG } from '../../recognise/humanoid/units.js';
import { forwardKinematics } from '../../rig/kinematics.js';
import type { Pose } from '../../rig/pose.js';
import type { Part } from '../map-range.js';
import { reportOf, type Report, type Sample } from './figures.js';
import { findLimbs, lengthOf, limbError, placesIn, placesOn, type Limb } from './limbs.js';
import { watchOverlaps, type Deepest } from './overlaps.js';
import { findShapes } from './shapes.js';

/** Samples a second. At a higher rate, accelerations would be mostly noise. */
const RATE = 30;
/** Many clips open with a frame of T-pose. These seconds are left out, unless the clip is shorter than `SHORT`. */
const SETTLING = 0.3;
const SHORT = 1;
/** A sole below this height is on the floor. What is within `SUPPORT` of the lowest point bears weight. */
const TOUCHING = 0.01;
const SUPPORT = 0.03;
/** Faster than this, a centre of mass is surely not at rest, and its support is not looked for. */
const MOVING = 0.25;
/** A joint within this share of its range from a limit is at it. */
const AT_LIMIT = 0.005;
const COMPASS = Array.from({ length: 32 }, (_, at) =>
  newVec3(Math.cos((at * Math.PI) / 16), Math.sin((at * Math.PI) / 16)),
);

export class Meter {
  private readonly samples: Sample[] = [];
  private readonly body: ReturnType<typeof findShapes>;
  private readonly deepest: Deepest;
  private readonly limbs: readonly Limb[];
  private readonly soles: readonly SoleWatch[];
  private readonly resting: Pose;
  private readonly stride: number;
  private readonly from: number;
  private frames = 0;

  constructor(
    private readonly cast: Cast,
    private readonly part: Part,
  ) {
    const { frameCount, duration } = part;
    this.body = findShapes(cast.character);
    this.deepest = watchOverlaps(cast, this.body.world, this.body.shapes);
    this.limbs = findLimbs(cast);
    this.soles = stanceOf(cast).feet.map((foot) => new SoleWatch(foot));
    this.resting = stanceOf(cast).pose;
    this.stride = Math.max(1, Math.round((frameCount - 1) / (duration || 1) / RATE));
    this.from = duration > SHORT ? SETTLING : 0;
  }

  /** Of several performers, it measures the first. */
  observe({ time, source, performances: [{ pose, body, tracking }] }: PerformedFrame): void {
    const before = this.samples.at(-1);
    if (time < this.from || this.frames++ % this.stride !== 0 || time === before?.time) return;
    const { cast, limbs, soles } = this;
    const { world, shapes } = this.body;
    forwardKinematics(world, cast.character.rig, pose);
    for (const shape of shapes) shape.place();
    const step = before ? time - before.time : 0;
    for (const sole of soles) sole.observe(world, step);
    const speeds = soles.filter((sole) => step > 0 && sole.stepHeight < TOUCHING).map((sole) => sole.speed);

    const stands = soles.length > 0;
    let lowest = stands ? least(soles.map((sole) => sole.height)) : NaN;
    for (const shape of shapes)
      if (shape.centre[2] - shape.radius < lowest) lowest = Math.min(lowest, -shape.reach(DOWN));
    const centre = stands ? this.centreOfMass() : undefined;
    const isSlow = centre && vec3.distance(centre, before?.centre ?? centre) <= MOVING * step;
    const isFollowing = tracking === 'tracked' && !source.robot;
    const legs = isFollowing ? limbs.filter((limb) => limb.isLeg) : [];
    const turnsAlike = stands && !cast.path && legs.length > 0;
    const hipsOf = (places: vec3[][]): { at: vec3; size: number } => ({
      at: centroid(places.map(([hip]) => hip)),
      size: mean(places.map(lengthOf)) / ADULT_LEG,
    });
    const { depth, nodes } = this.deepest();
    this.samples.push({
      time,
      limbError: isFollowing && limbs.length > 0 ? limbError(limbs, world, body, turnsAlike) : NaN,
      slide: speeds.length > 0 ? least(speeds) : NaN,
      drag: stands ? most([0, ...speeds]) : NaN,
      lowest,
      overlap: depth,
      links: nodes?.map((node) => cast.character.rig.names[node]).join(' and '),
      limited: this.jointAtLimit(pose),
      hips:
        legs.length > 0
          ? [legs.map((leg) => placesOn(world, leg)), legs.map((leg) => placesIn(body, leg))].map(hipsOf)
          : undefined,
      centre,
      outside: isSlow ? this.outsideSupport(centre, lowest) : NaN,
    });
  }

  report(): Report {
    return reportOf(this.samples, this.part.frameCount, this.part.duration);
  }

  /** A limit at which a joint rests, as a straight knee may, is no strain. Nor is a fist. */
  private jointAtLimit({ values }: Pose): string | undefined {
    return this.cast.character.rig.joints.find(({ lower, upper, mimic }, joint) => {
      const isAt = (value: number, limit: number): boolean => Math.abs(value - limit) < AT_LIMIT * (upper - lower);
      const isStrained = (limit: number): boolean =>
        isAt(values[joint], limit) && !isAt(this.resting.values[joint], limit);
      const isFinger = this.cast.plan.hands.some(({ joints }) => joints.includes(joint));
      return !mimic && !isFinger && (isStrained(lower) || isStrained(upper));
    })?.name;
  }

  private centreOfMass(): vec3 | undefined {
    const { masses } = this.cast.character;
    const [centre, place, total] = [newVec3(), newVec3(), sum(masses.map(({ mass }) => mass))];
    for (const { node, mass, centre: at } of masses)
      vec3.scaleAndAdd(centre, centre, placePoint(place, this.body.world, { node, at }), mass / total);
    return total > 0 ? centre : undefined;
  }

  /** From the convex hull of what bears weight, seen from above. Below zero inside. */
  private outsideSupport(centre: ReadonlyVec3, lowest: number): number {
    const reaches = new Float64Array(COMPASS.length).fill(-Infinity);
    for (const shape of this.body.shapes) {
      shape.forCornersBelow(lowest + SUPPORT, (corner) => {
        for (let at = 0; at < COMPASS.length; at++) {
          const reach = (corner[0] - centre[0]) * COMPASS[at][0] + (corner[1] - centre[1]) * COMPASS[at][1];
          if (reach > reaches[at]) reaches[at] = reach;
        }
      });
    }
    return reaches[0] === -Infinity ? NaN : -Math.min(...reaches);
  }
}
