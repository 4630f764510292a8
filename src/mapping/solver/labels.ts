import { mean } from '../../math/lists.js';
import { leadsDown, legsOf, type Anatomy, type Limb } from '../../recognise/creature/anatomy.js';
import { LEVEL } from '../../recognise/creature/branches.js';

/** A tail ends a share of the character's size behind the hips, and rises at most a share of its own length. */
const TAIL = { behind: 0.3, rise: 0.3 };
/** A foot within this share of its leg's length of the middle of all feet is a middle one. */
const MIDDLE_LEG = 0.25;

function isTail(anatomy: Anatomy, { root, tip, length }: Limb): boolean {
  const legs = legsOf(anatomy);
  const isBehind = tip[0] - anatomy.hips.at[0] < -TAIL.behind * anatomy.linkage.size;
  return (
    (isBehind || (legs.length > 3 && legs.every((leg) => tip[0] < leg.root[0]))) &&
    tip[2] < root[2] + TAIL.rise * length
  );
}

function kindOf(anatomy: Anatomy, limb: Limb): string {
  const { limbs, linkage } = anatomy;
  if (limb.isLeg) return 'leg';
  if (limb.isInner || leadsDown(anatomy, limb)) return 'trunk';
  if (limb.side !== 0 || (limb.elbow && limb.variables.length > 3)) return 'arm';
  if (isTail(anatomy, limb)) return 'tail';
  const isOnTop = limbs.every(
    (other) => isTail(anatomy, other) || other.root[2] <= limb.root[2] + LEVEL * linkage.size,
  );
  return isOnTop && limbs.length > 1 ? 'head' : 'chain';
}

function rankOf(anatomy: Anatomy, limb: Limb): string {
  if (!limb.isLeg || legsOf(anatomy).length < 3) return '';
  const ahead = (limb.tip[0] - mean(legsOf(anatomy).map(({ tip }) => tip[0]))) / limb.length;
  return ahead > MIDDLE_LEG ? 'front' : ahead < -MIDDLE_LEG ? 'hind' : 'middle';
}

/** What to call each chain, such as "front left leg". Those that would be called the same are numbered. */
export function labelsOf(anatomy: Anatomy): string[] {
  const labels = anatomy.limbs.map((limb) =>
    [rankOf(anatomy, limb), ['right', '', 'left'][limb.side + 1], kindOf(anatomy, limb)].filter(Boolean).join(' '),
  );
  const count = (label: string, end: number): number => labels.slice(0, end).filter((other) => other === label).length;
  return labels.map((label, index) =>
    count(label, labels.length) > 1 ? `${label} ${count(label, index + 1)}` : label,
  );
}
