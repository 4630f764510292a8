import { ANKLE_HEIGHT } from '../../body/figure.js';
import type { HumanParts } from './bones.js';
import { legLengthOf, middleOf } from './stance.js';
import type { Tree } from './tree.js';
import { ADULT_LEG } from './units.js';

/** The height of an upright Rig's soles as its bones alone suggest: its lowest toe, or else an adult's proportions. */
export function soleHeight(tree: Tree, { limbs }: HumanParts): number {
  const { positions } = tree.rest;
  const leg = legLengthOf(positions, limbs);
  const ankle = middleOf(positions, limbs.leg, 2)[2];
  const drops = limbs.leg.flatMap(([, , foot]) => tree.below(foot)).map((node) => ankle - positions[node][2]);
  const drop = drops.reduce((most, each) => (each < 0.3 * leg ? Math.max(most, each) : most), 0);
  return ankle - Math.max(drop, (0.8 * ANKLE_HEIGHT * leg) / ADULT_LEG);
}
