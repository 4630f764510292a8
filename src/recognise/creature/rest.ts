import { vec3, type ReadonlyVec3 } from 'gl-matrix';
import { best } from '../../math/lists.js';
import { level, minus, plus, scaled, unit } from '../../math/new-vectors.js';
import { clamp } from '../../math/scalars.js';
import { FORWARD, newVec3, UP } from '../../math/vectors.js';
import { Frames } from '../../ik/frames.js';
import { BASE, pivotOf, type Axis, type Linkage } from '../../ik/linkage.js';
import { Solver } from '../../ik/solver.js';
import { PointTask } from '../../ik/tasks.js';
import { foldDirection, type Elbow, type Limb } from './elbow.js';

/** A leg with less bend than this has no room to stretch. Radians. */
const BENT = 0.4;
/** How far an elbow may go past straight. */
const OVERSTRETCH = 0.06;
/** How far a joint with no limits of its own may turn either way, so that it cannot wind up. */
const MOST_TURN = 1.25 * Math.PI;

/** Which way a limb folds: as its limits say, or else as its kind usually does. 0 if either way is needed. */
export function foldSign(linkage: Linkage, { elbow, isLeg, side, axes }: Limb, legCount: number): number {
  if (!elbow || elbow.folds !== 0) return elbow?.folds ?? 0;
  const fold = foldDirection(linkage, elbow);
  if (isLeg && legCount === 2) return fold[0] < 0 ? 1 : -1;
  if (
    !isLeg &&
    axes.length < 5 &&
    axes.indexOf(elbow.axis) < 3 &&
    Math.abs(fold[1]) + (side === 0 ? 0 : Math.abs(fold[2])) > 0.85
  )
    return 0;
  return fold[0] - fold[2] > 0 ? 1 : -1;
}

/** The axes with the ranges that the solver keeps to: no winding up, and no elbow or knee folded the wrong way. */
export function narrowRanges({ axes }: Linkage, limbs: readonly Limb[]): Axis[] {
  const elbows = new Map(limbs.flatMap(({ elbow }) => (elbow ? [[elbow.axis, elbow] as const] : [])));
  return axes.map((axis, index) => {
    if (index <= BASE || axis.slides) return axis;
    const middle = clamp(0, axis.lower, axis.upper);
    const isWide = axis.upper - axis.lower > 2 * MOST_TURN;
    let lower = isWide ? Math.max(axis.lower, middle - MOST_TURN) : axis.lower;
    let upper = isWide ? Math.min(axis.upper, middle + MOST_TURN) : axis.upper;
    const { folds = 0, straight = 0 } = elbows.get(index) ?? {};
    const within = (value: number): number => clamp(value, lower, upper);
    if (folds > 0) [lower, upper] = [within(straight - OVERSTRETCH), within(straight + 2.9)];
    if (folds < 0) [lower, upper] = [within(straight - 2.9), within(straight + OVERSTRETCH)];
    return { ...axis, lower, upper };
  });
}

/** Where a limb's tip should rest, from its root and as a share of its length. */
function restingReach(limb: Limb, elbow: ReadonlyVec3): ReadonlyVec3 {
  const direction = unit(minus(limb.tip, limb.root));
  const outward = vec3.length(level(direction)) > 0.3 ? unit(level(direction)) : FORWARD;
  if (limb.isLeg && direction[2] > -0.75) return plus(scaled(outward, 0.58), UP, -0.56);
  const hangs = direction[2] < -0.5 && elbow[2] < limb.root[2];
  if (limb.isLeg || hangs) return scaled(direction, 0.78);
  return plus(scaled(outward, 0.5), UP, 0.12);
}

/** Folds a limb and puts its tip where it should rest. An arm is also tried turned about, and keeps its elbow up. */
function bend(frames: Frames, limb: Limb, elbow: Elbow): void {
  const { linkage } = frames;
  const { variables, root, tip, isLeg } = limb;
  const task = new PointTask(linkage, { frame: limb.axes[limb.axes.length - 1], at: tip }, elbow.reach, 1, limb.parent);
  const pivot = pivotOf(linkage, elbow.axis);
  frames.update();
  vec3.scaleAndAdd(task.target, root, restingReach(limb, frames.locate(newVec3(), pivot)), elbow.reach);
  const tries = (isLeg ? [0] : [0, Math.PI, -Math.PI]).map((turn) => {
    const start = frames.values.slice();
    start[variables[0]] += turn;
    if (variables.includes(elbow.axis)) start[elbow.axis] = elbow.straight + 1.3 * (elbow.folds || 1);
    for (const axis of variables) start[axis] = clamp(start[axis], linkage.axes[axis].lower, linkage.axes[axis].upper);
    const [trial, solver] = [new Frames(linkage, start), new Solver(linkage, variables, [task], start)];
    for (const axis of variables) solver.stiffness[axis] = axis > elbow.axis ? 0.1 : 0.002;
    solver.solve(trial, 50, 1e-6);
    const height = trial.locate(newVec3(), pivot)[2] / elbow.reach;
    return { values: trial.values, cost: 10 * solver.cost(trial) - height + (turn === 0 ? 0 : 0.15) };
  });
  frames.values.set((best(tries, ({ cost }) => -cost) ?? tries[0]).values);
}

/**
 * A natural pose within the limits. It is the zero pose wherever that will do: a biped, bones and a stalk keep theirs.
 * Any other limb that is straight, or whose zero is beyond its limits, is bent so that it has room to move both ways.
 */
export function findRest(linkage: Linkage, limbs: readonly Limb[], legCount: number): Float64Array {
  const { axes } = linkage;
  const frames = new Frames(
    linkage,
    axes.map((axis) => clamp(0, axis.lower, axis.upper)),
  );
  for (const limb of limbs) {
    const { elbow, root, tip, variables } = limb;
    const isHuman = limb.isLeg ? legCount === 2 : limb.hasTwin;
    if (isHuman || axes[limb.axes[0]].joint < 0) continue;
    const room = (axis: number): number => Math.min(-axes[axis].lower, axes[axis].upper);
    const cramped = variables.filter((axis) => room(axis) < (elbow ? 0.1 : axes[axis].slides ? 1e-3 : 0));
    for (const axis of cramped) frames.values[axis] = (axes[axis].lower + axes[axis].upper) / 2;
    if (!elbow) continue;
    const isStalk = variables.length < 4 && tip[2] - root[2] > 0.9 * limb.length;
    const isAtEase = limb.isLeg ? Math.abs(elbow.straight) > BENT : isStalk;
    if (isAtEase && !cramped.includes(elbow.axis)) continue;
    bend(frames, limb, elbow);
  }
  return frames.values;
}
