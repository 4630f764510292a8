import type { Body } from '../../body/body.js';
import { clamp, lerp } from '../../math/scalars.js';
import type { Pose } from '../../rig/pose.js';
import type { Rig } from '../../rig/rig.js';

import { FingerSolver } from './fingers.js';
import { PerformerHand } from './performer-hand.js';
import type { HandPlan } from './plan.js';

/** The gaps between thumb and index finger, in an adult's metres, at which a gripper is shut and wide open. */
const [SHUT, WIDE] = [0.025, 0.09];

/** Moves one hand or gripper. Until fingers are seen it leaves the joints alone, and when they are lost it holds its grip. */
export class HandMapper {
  private readonly performer: PerformerHand;
  private readonly solver: FingerSolver | undefined;
  private readonly values: Float64Array;
  private hasSeen = false;

  constructor(
    rig: Rig,
    private readonly plan: HandPlan,
    private readonly measures: { readonly body: Body; readonly isFirst: boolean },
  ) {
    this.performer = new PerformerHand(plan.side);
    this.solver = plan.shape.kind === 'fingers' ? new FingerSolver(rig, plan.joints, plan.shape) : undefined;
    this.values = new Float64Array(plan.joints.length);
  }

  map(out: Pose): void {
    const { performer, values, measures } = this;
    const { shape, joints } = this.plan;
    if (measures.isFirst) this.hasSeen = false;
    if (performer.read(measures.body)) {
      this.hasSeen = true;
      this.solver?.solve(values, performer);
      const opening = clamp((performer.pinch(1) - SHUT) / (WIDE - SHUT), 0, 1);
      if (shape.kind === 'gripper')
        for (let at = 0; at < joints.length; at++) values[at] = lerp(shape.closed[at], shape.open[at], opening);
    }
    if (this.hasSeen) for (let at = 0; at < joints.length; at++) out.values[joints[at]] = values[at];
  }
}
