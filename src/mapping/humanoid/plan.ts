import { quat } from 'gl-matrix';
import { newQuat } from '../../math/rotations.js';
import { createWorldPose, forwardKinematics } from '../../rig/kinematics.js';
import { JOINT_NAMES } from '../../body/joints.js';
import { suggestName } from '../../errors.js';
import { recognise, type Humanoid } from '../../recognise/humanoid/humanoid.js';
import { Tree } from '../../recognise/humanoid/tree.js';
import type { Character } from '../../rig/character.js';
import { HUMAN_BONES, type HumanBones } from '../../rig/human-bones.js';
import type { Channels } from '../../rig/pose.js';
import { NodeKind, type Rig } from '../../rig/rig.js';
import { within, type Complain } from '../complain.js';
import type { Drive } from '../mapper.js';
import { planSolids, type SolidsPlan } from '../solids/plan.js';
import type { BodySection } from '../solids/schema.js';
import type { Solid } from '../solids/solid.js';
import { planBones, type BonePlan } from './bone-plans.js';
import { measureBuild, type Build } from './build.js';
import type { HumanoidSection } from './schema.js';
import { Surfaces } from './surfaces.js';

export interface HumanoidPlan {
  readonly bones: HumanBones;
  /** Parents first. */
  readonly driven: readonly BonePlan[];
  readonly build: Build;
  readonly body: SolidsPlan;
  /** False keeps the hips over the origin, as for a character that a path carries. */
  readonly travel: boolean;
  readonly plant: boolean;
  readonly channels: Channels;
  readonly drives: readonly Drive[];
}

/** How deep each segment of a limb may press into the body, as a share of its radius. Armpits and thighs are soft. */
const FLESH_GIVES = [0.55, 0.05, 0.06];

/** The file's own bones with the section's laid over them. */
function declareBones({ rig, declaredBones }: Character, section: HumanoidSection, complain: Complain): HumanBones {
  const named: HumanBones = {};
  for (const bone of HUMAN_BONES) {
    const name = section.bones?.[bone];
    if (typeof name !== 'string') continue;
    const node = rig.names.indexOf(name);
    if (node < 0) complain(['bones', bone], `the character has no joint "${name}"`, suggestName(name, rig.names));
    const twin = HUMAN_BONES.find((other) => named[other] === node);
    if (twin) complain(['bones', bone], `"${name}" is already the ${twin}`, 'Give each joint to one bone.');
    named[bone] = node;
  }
  const taken = Object.values(named);
  return {
    ...Object.fromEntries(Object.entries(declaredBones ?? {}).filter(([, node]) => !taken.includes(node))),
    ...named,
  };
}

function findFreeHumanoid(tree: Tree, declared: HumanBones): Humanoid | string {
  const found = recognise(tree, declared);
  if (typeof found === 'string') return found;
  const moving = [found.hips, ...[...found.limbs.arm, ...found.limbs.leg].flatMap((limb) => limb.slice(0, 2))];
  return moving.every((node) => tree.rig.kinds[node] === NodeKind.free) ? found : 'its joints do not turn freely';
}

/** Refuses a joint that the section names for a bone, if it is not where that bone must be. */
function checkPlaces(
  tree: Tree,
  { bones, spine, chest }: Humanoid,
  section: HumanoidSection,
  complain: Complain,
): void {
  for (const bone of HUMAN_BONES) {
    const [name, node] = [section.bones?.[bone], bones[bone]];
    if (typeof name !== 'string' || node === undefined) continue;
    const side = bone.startsWith('left') ? 'left' : 'right';
    const below = (above: number | undefined): boolean => above !== undefined && tree.isBelow(node, above);
    const [place, fits]: [string, boolean] = /^(spine|chest|upperChest|neck)$/.test(bone)
      ? ['between the hips and the head', spine.includes(node)]
      : bone.endsWith('Shoulder')
        ? ['between the chest and the upper arm', tree.path(chest, bones[`${side}UpperArm`] ?? chest).includes(node)]
        : bone.endsWith('Toes')
          ? ['below the foot', below(bones[`${side}Foot`])]
          : ['below the hand', !/Metacarpal|Proximal|Intermediate|Distal/.test(bone) || below(bones[`${side}Hand`])];
    if (!fits) complain(['bones', bone], `"${name}" cannot be the ${bone}`, `Name a joint ${place}.`);
  }
}

function describe(rig: Rig, driven: readonly BonePlan[]): Drive[] {
  const parts = new Map<string, { bodyJoints: Set<string>; targets: string[] }>();
  for (const { node, from, to, share } of driven) {
    const name = JOINT_NAMES[share > 0.5 ? to : from];
    const measure = `${name.replace(/_\d$/, '').replace('_', ' ')} rotation`;
    const part = parts.get(measure) ?? { bodyJoints: new Set<string>(), targets: [] };
    part.bodyJoints.add(name);
    part.targets.push(rig.names[node]);
    parts.set(measure, part);
  }
  return [...parts].map(([measure, { bodyJoints, targets }]) => ({ measure, bodyJoints: [...bodyJoints], targets }));
}

/** Undefined if there is no section and the character is not a humanoid made of free bones. */
export function planHumanoid(
  character: Character,
  { humanoid: section, body = {} }: { humanoid?: HumanoidSection; body?: BodySection },
  complainAboutMapping: Complain,
): HumanoidPlan | undefined {
  const complain = within(complainAboutMapping, 'humanoid');
  const { rig } = character;
  if (!section && !rig.kinds.includes(NodeKind.free)) return undefined;
  const tree = new Tree(rig);
  const humanoid = findFreeHumanoid(tree, declareBones(character, section ?? {}, complain));
  if (typeof humanoid === 'string') {
    const remedy =
      rig.joints.length > 0 ? 'Use "solver" or "rules" for a robot.' : 'Name the joints of its limbs under "bones".';
    return section && complain(['bones'], `the character is not a humanoid: ${humanoid}`, remedy);
  }
  if (section?.bones?.hips === null)
    complain(['bones', 'hips'], 'the hips cannot be left at rest', 'Use "travel: false".');
  if (section) checkPlaces(tree, humanoid, section, complain);
  const resting = new Set(HUMAN_BONES.filter((bone) => section?.bones?.[bone] === null));
  const driven = planBones(tree, humanoid, resting);
  const upright = { ...humanoid.tPose, rootRotation: quat.conjugate(newQuat(), humanoid.stance) };
  const pose = forwardKinematics(createWorldPose(rig), rig, upright);
  const surfaces = new Surfaces(tree, humanoid, pose, driven, character.surface);
  const build = measureBuild(tree, humanoid, pose, driven, surfaces);
  const give = (mover: Solid, obstacle: Solid): number =>
    character.surface.length > 0 && [mover, obstacle].every(({ limb }) => limb < 0 || build.limbs[limb].isDriven)
      ? FLESH_GIVES[mover.segment]
      : Infinity;
  return {
    bones: humanoid.bones,
    driven,
    build,
    body: planSolids(character, surfaces.clouds(), pose, give, body, within(complainAboutMapping, 'body')),
    travel: section?.travel ?? true,
    plant: section?.plant ?? true,
    channels: { root: false, rotations: driven.map(({ node }) => node), translations: [humanoid.hips] },
    drives: describe(rig, driven),
  };
}
