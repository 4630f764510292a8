import { newQuat, relativeRotation } from '../../math/rotations.js';
import type { HumanBones } from '../../rig/human-bones.js';
import type { Rig } from '../../rig/rig.js';
import { recognise } from './humanoid.js';
import { legLengthOf } from './stance.js';
import { Tree } from './tree.js';
import { unitsOfLeg } from './units.js';

/** From a doll's leg to a giant's, in metres. Beyond these, the file's units are not what its format says. */
const SHORTEST_LEG = 0.05;
const LONGEST_LEG = 4;

/** The Rig with a basis under which a humanoid stands z up, facing +x, in metres. Any other Rig is left as it is. */
export function uprightRig(rig: Rig, declared?: HumanBones): Rig {
  const tree = new Tree(rig);
  const humanoid = recognise(tree, declared);
  if (typeof humanoid === 'string' || !humanoid.standsAtRest) return rig;
  const leg = legLengthOf(tree.rest.positions, humanoid.limbs);
  const scale = rig.basis.scale * (leg > SHORTEST_LEG && leg < LONGEST_LEG ? 1 : unitsOfLeg(leg).metres);
  return { ...rig, basis: { rotation: relativeRotation(newQuat(), humanoid.stance, rig.basis.rotation), scale } };
}
