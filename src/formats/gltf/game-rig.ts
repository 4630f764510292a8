// From the nodes that an animator's rig exports to the body that it stands for.
import { vec3 } from 'gl-matrix';
import { SIDES } from '../../body/joints.js';
import { pointsIn } from '../../math/flat.js';
import { mean } from '../../math/lists.js';
import { minus, plus } from '../../math/new-vectors.js';
import { FORWARD, newVec3 } from '../../math/vectors.js';
import { findHumanoid, whyNotHumanoid } from '../../recognise/humanoid/humanoid.js';
import { limbBones, limbLength, type Limb } from '../../recognise/humanoid/limb.js';
import { Tree } from '../../recognise/humanoid/tree.js';
import type { Patch } from '../../rig/character.js';
import type { HumanBones } from '../../rig/human-bones.js';
import { createRig, NodeKind, restTransform } from '../../rig/rig.js';
import { bodyNodesOf, offsetOf, type Flesh } from './flesh.js';
import { graft } from './graft.js';
import type { GltfJson } from './json.js';
import { findInvertedTrunk, findLooseLimbs, rigifyBones } from './loose-limbs.js';
import { isAdded } from './missing-joints.js';
import type { NodeTree } from './tree.js';

/** The share of a leg's length by which the middle of a foot lies behind its ankle, if it points backwards. */
const CLEARLY_BEHIND = 0.03;
const LIMB_BONES = SIDES.flatMap((side) => [...limbBones(side, 'arm'), ...limbBones(side, 'leg')]);

/** The limbs that carry the flesh, where a rig also has copies of them for IK and FK that could be taken instead. */
function fleshedLimbs(tree: NodeTree, flesh: Flesh): HumanBones {
  const { rig } = tree;
  const isBody = bodyNodesOf(tree, flesh);
  const kept = [...isBody.keys()].filter((node) => isBody[node]);
  if (kept.length === isBody.length) return {};
  const { bones: found = {} } = findHumanoid(rig) ?? {};
  if (LIMB_BONES.every((bone) => isBody[found[bone] ?? -1])) return {};
  const nodes = kept.map((node) => ({
    name: rig.names[node],
    parent: kept.indexOf(rig.parents[node]),
    kind: NodeKind.free,
    ...restTransform(rig, node),
  }));
  const bones = findHumanoid(createRig(nodes, [], rig.basis))?.bones;
  return bones ? Object.fromEntries(LIMB_BONES.map((bone) => [bone, kept[bones[bone] ?? 0]])) : {};
}

/** The tree with its loose parts joined to the body, and the bones that recognition alone would get wrong. */
export function joinBody(tree: NodeTree, json: GltfJson, flesh: Flesh): NodeTree {
  const nodesOf = ({ gltfNodes }: NodeTree, fits: (index: number) => boolean): number[] =>
    [...gltfNodes.keys()].filter((node) => fits(gltfNodes[node]));
  const added = (of: NodeTree): number[] => nodesOf(of, (index) => isAdded(json.nodes[index]));
  const isBody = bodyNodesOf(tree, flesh);
  // Meshes are often named after their bones.
  const bones = nodesOf(tree, (index) => json.nodes[index].mesh === undefined);
  const skinned = nodesOf(tree, (index) => json.skins.length > 0 && flesh.has(index));
  const joined = graft(tree, findLooseLimbs(new Tree(tree.rig), { bones, flesh: skinned, added: added(tree) }, isBody));
  const upright = graft(joined, findInvertedTrunk(new Tree(joined.rig), added(joined)));
  const whole = upright !== joined && findHumanoid(upright.rig) ? upright : joined;
  const rigify = whole === tree ? {} : rigifyBones(whole.rig.names);
  const declared = Object.keys(rigify).length > 0 ? rigify : fleshedLimbs(whole, flesh);
  return Object.keys(declared).length > 0 ? { ...whole, declaredBones: declared } : whole;
}

/** Whether a tree is a humanoid, and not one whose wrist is merely one of its fingers. */
export function isWholeHumanoid({ rig, declaredBones }: NodeTree): boolean {
  const tree = new Tree(rig);
  const forksAbove = ([, elbow, wrist]: Limb): boolean =>
    tree.hints[wrist].part !== 'hand' &&
    tree.children[elbow].filter((node) => !tree.isTip(node) && !tree.hints[node].twist).length > 1;
  return findHumanoid(rig, declaredBones)?.limbs.arm.some(forksAbove) === false;
}

/** The limbs with their sides exchanged, if the feet's flesh points backwards: names and end bones may both mislead. */
export function sidesByFeet({ rig, declaredBones }: NodeTree, surface: readonly Patch[]): HumanBones | undefined {
  const humanoid = findHumanoid(rig, declaredBones);
  if (!humanoid?.standsAtRest) return undefined;
  const [tree, { limbs, stance, bones }] = [new Tree(rig), humanoid];
  const forward = vec3.transformQuat(newVec3(), FORWARD, stance);
  const ahead = limbs.leg.flatMap(([, , ankle]) =>
    surface
      .filter(({ node }) => tree.fork(node, ankle) === ankle)
      .flatMap(({ node, samples }) => {
        const from = minus(tree.rest.positions[node], tree.rest.positions[ankle]);
        return pointsIn(samples).map((point) => vec3.dot(plus(from, offsetOf(point, node, tree.rest)), forward));
      }),
  );
  if (mean(ahead) > -CLEARLY_BEHIND * limbLength(tree, limbs.leg[0])) return undefined;
  return Object.fromEntries(
    LIMB_BONES.map((bone, at) => [bone, bones[LIMB_BONES[(at + LIMB_BONES.length / 2) % LIMB_BONES.length]]]),
  );
}

/** What a user should know of how a rig was understood, if anything. */
export function doubtAbout({ rig, gltfNodes, declaredBones }: NodeTree, json: GltfJson): string | undefined {
  const [tree, humanoid] = [new Tree(rig), findHumanoid(rig, declaredBones)];
  const remedy = 'If that is wrong, name its bones under "humanoid: bones:" in a mapping.';
  if (humanoid) {
    const joints = [...humanoid.limbs.arm, ...humanoid.limbs.leg].flat();
    const added = joints.filter((node) => isAdded(json.nodes[gltfNodes[node]])).map((node) => rig.names[node]);
    if (added.length > 0) return `it has no bones for ${added.join(', ')}, so their places are guessed.`;
    const guessed = humanoid.limbs.arm.find(([, , wrist]) => tree.hints[wrist].helper);
    return (
      guessed &&
      `its names show no hand, so an arm is taken to be ${guessed.map((node) => `"${rig.names[node]}"`).join(', ')}. ${remedy}`
    );
  }
  if (json.skins.length === 0 && json.meshes.length > 0)
    return 'it has no skeleton, so its parts can only turn as rigid pieces. For more, rig it in Blender or Mixamo.';
  const has = (...parts: string[]): boolean =>
    SIDES.every((side) => tree.hints.some((hint) => hint.side === side && parts.includes(hint.part ?? '')));
  const reason = whyNotHumanoid(rig, declaredBones) ?? '';
  if (!has('arm', 'forearm', 'hand') || !has('thigh', 'shin', 'foot') || /four legs|animal/.test(reason))
    return undefined;
  return `it has arms and legs by name, but is not taken for a humanoid, as ${reason}. ${remedy}`;
}
