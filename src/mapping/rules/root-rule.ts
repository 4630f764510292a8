import { quat, vec3 } from 'gl-matrix';
import { JOINT } from '../../body/joints.js';
import { UP } from '../../math/vectors.js';
import { legsOf } from '../../recognise/creature/anatomy.js';
import type { Character } from '../../rig/character.js';
import type { Pose } from '../../rig/pose.js';
import type { Measures } from '../../tracking/measures.js';
import { within, type Complain } from '../complain.js';
import type { Drive, Mapper } from '../mapper.js';
import type { Mapping } from '../schema.js';
import { planBulk } from '../solver/bulk-plan.js';
import type { Assignment } from '../solver/drive/aims.js';
import type { Driving } from '../solver/drive/solver-mapper.js';
import type { Walk } from '../solver/drive/walking-base.js';
import { readAnatomy } from '../solver/read-anatomy.js';

export interface RootPlan extends Walk {
  /** For a character that walks: its legs, each with the limb of the performer that its rules read. */
  readonly legs?: Driving;
}

export function planRoot(
  character: Character,
  { root = {}, body = {} }: Mapping,
  drives: readonly Drive[],
  complain: Complain,
): RootPlan {
  const plan = { scale: root.travel, turn: root.turn ?? true };
  if (!root.walk) return plan;
  const anatomy = readAnatomy(character, {}, within(complain, 'root'));
  if (anatomy.base !== 'free') complain(['root', 'walk'], 'no legs were found on the character', 'Remove "walk".');
  const assignments = legsOf(anatomy).map((leg): Assignment => {
    const names = leg.axes.map((axis) => character.rig.joints[anatomy.linkage.axes[axis].joint]?.name);
    const read = drives.flatMap(({ targets, bodyJoints }) => (names.includes(targets[0]) ? bodyJoints : []));
    const [, side, arm] = /(left|right)_(?:(shoulder|elbow|wrist)|hip|knee|ankle)/.exec(read.join()) ?? [];
    const part =
      side === undefined ? 'trunk' : (`${side === 'left' ? 'left' : 'right'}_${arm ? 'arm' : 'leg'}` as const);
    return { limb: anatomy.limbs.indexOf(leg), part, style: 'relative', gain: 1 };
  });
  const bulk = planBulk(character, anatomy, [], { ...body, solid: false }, within(complain, 'body'));
  return { ...plan, legs: { anatomy, assignments, bulk, channels: { root: true, rotations: [], translations: [] } } };
}

/** Moves and turns the character with the performer's pelvis. The finish rests it on the floor. */
export class RootRuleMapper implements Mapper {
  constructor(
    private readonly plan: RootPlan,
    private readonly measures: Measures,
  ) {}

  map(out: Pose): void {
    const { body, geometry } = this.measures;
    const { scale = 1, turn } = this.plan;
    quat.setAxisAngle(out.rootRotation, UP, turn ? geometry.yaw : 0);
    vec3.scale(out.rootPosition, body.joints[JOINT.pelvis].position, scale);
  }
}
