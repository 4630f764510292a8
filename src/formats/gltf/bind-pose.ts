import type { Document, Node, Skin } from '@gltf-transform/core';
import { mat4, vec3, type ReadonlyMat4 } from 'gl-matrix';
import { composeMatrix, decomposeMatrix, newMat4, product, type Transform } from '../../math/matrices.js';
import { angleBetweenRotations } from '../../math/rotations.js';
import { DEGREE } from '../../math/scalars.js';
import { newVec3 } from '../../math/vectors.js';
import { floatsOf, numbersOf } from './document.js';

/** Joints that agree to within this on where their mesh lies are in the bind pose already. */
const TOLERANCE = DEGREE;

interface BoundJoint {
  readonly node: Node;
  readonly inverseBind: ReadonlyMat4;
  /** The joint in the mesh's frame. */
  readonly bind: ReadonlyMat4;
}

const depthOf = (node: Node | null): number => (node ? 1 + depthOf(node.getParentNode()) : 0);

/** From the top down. Exporters give the identity to joints that move no vertex, which says nothing of their place. */
function boundJoints(skin: Skin): BoundJoint[] {
  const accessor = skin.getInverseBindMatrices();
  const matrices = accessor ? floatsOf(accessor) : new Float32Array();
  const joints = skin.listJoints().flatMap((node, index) => {
    const inverseBind = matrices.subarray(index * 16, index * 16 + 16);
    const usable = inverseBind.length === 16 && inverseBind.every(Number.isFinite);
    const bind = usable && !mat4.equals(inverseBind, newMat4()) && mat4.invert(newMat4(), inverseBind);
    return bind ? [{ node, inverseBind, bind }] : [];
  });
  return joints.sort((a, b) => depthOf(a.node) - depthOf(b.node));
}

/** The joints that move a vertex. Exporters take no care over the matrices of the others. */
export function weightedJoints(skin: Skin, nodes: readonly Node[]): Set<Node> {
  const all = skin.listJoints();
  const weighted = new Set<Node>();
  const meshes = new Set(nodes.filter((node) => node.getSkin() === skin).map((node) => node.getMesh()));
  for (const primitive of [...meshes].flatMap((mesh) => mesh?.listPrimitives() ?? [])) {
    const [joints, weights] = [primitive.getAttribute('JOINTS_0'), primitive.getAttribute('WEIGHTS_0')];
    if (!joints || !weights) continue;
    const shares = numbersOf(weights);
    numbersOf(joints).forEach((joint, slot) => shares[slot] > 0 && weighted.add(all[joint]));
  }
  return weighted;
}

/** Where the mesh would lie in the scene if it moved with this joint alone. */
const meshFrameOf = (joint: BoundJoint): Transform =>
  decomposeMatrix(product(joint.node.getWorldMatrix(), joint.inverseBind));

/** The highest joint above this one whose matrix fits the bones below it. The higher, the less a pose has turned it. */
function highestSound(joint: BoundJoint, joints: readonly BoundJoint[]): BoundJoint {
  const parent = joints.find(({ node }) => node === joint.node.getParentNode());
  if (!parent) return joint;
  const bone = joint.node.getTranslation();
  const bound = mat4.getTranslation(newVec3(), product(parent.inverseBind, joint.bind));
  return vec3.distance(bound, bone) <= 0.01 * vec3.length(bone) + 1e-6 ? highestSound(parent, joints) : joint;
}

/**
 * Where the undeformed mesh lies in the scene. The file does not say: exporters bind in the frame of the mesh's node,
 * of a node above the skeleton, or of the scene. We take whichever is nearest to what the top joint shows.
 */
function findMeshFrame(skin: Skin, top: BoundJoint, nodes: readonly Node[]): mat4 {
  const shown = meshFrameOf(top);
  const holders = nodes.filter((node) => node.getSkin() === skin);
  for (let node = top.node.getParentNode(); node; node = node.getParentNode())
    if (!skin.listJoints().includes(node)) holders.push(node);
  const frames = [...holders.map((node) => node.getWorldMatrix()), newMat4()].map(decomposeMatrix);
  const misfit = (frame: Transform): number => angleBetweenRotations(frame.rotation, shown.rotation);
  const frame = frames.reduce((best, other) => (misfit(other) < misfit(best) - TOLERANCE ? other : best));
  if (Math.abs(frame.scale[1] / shown.scale[1] - 1) < 0.05) return composeMatrix(frame);
  // Quantisation has put a scale and an offset into the matrices, so the top joint stays where it is.
  const turned = composeMatrix({ translation: newVec3(), rotation: frame.rotation, scale: shown.scale });
  const shift = mat4.getTranslation(newVec3(), product(turned, top.bind));
  vec3.subtract(shift, top.node.getWorldTranslation(), shift);
  return product(mat4.fromTranslation(newMat4(), shift), turned);
}

/** Where a file's nodes hold a frame of an animation: the local transforms, by glTF index, that undeform its meshes. */
export function findBindPose(document: Document): Map<number, Transform> {
  const nodes = document.getRoot().listNodes();
  const skins = document.getRoot().listSkins();
  const placed = new Map<Node, ReadonlyMat4>();
  let posed = false;
  for (const skin of skins.toSorted((a, b) => b.listJoints().length - a.listJoints().length)) {
    const joints = boundJoints(skin);
    const weighted = weightedJoints(skin, nodes);
    const telling = joints.filter(({ node }) => weighted.size === 0 || weighted.has(node));
    const turns = telling.map((joint) => meshFrameOf(joint).rotation);
    if (turns.every((turn) => angleBetweenRotations(turn, turns[0]) < TOLERANCE)) {
      // A smaller skin that was bound in another pose must not move these.
      for (const { node } of joints) if (!placed.has(node)) placed.set(node, node.getWorldMatrix());
      continue;
    }
    posed = true;
    const shared = joints.find((joint) => placed.has(joint.node));
    const anchor = shared && placed.get(shared.node);
    const frame = anchor
      ? product(anchor, shared.inverseBind)
      : findMeshFrame(skin, highestSound(telling[0], joints), nodes);
    for (const { node, bind } of joints) if (!placed.has(node)) placed.set(node, product(frame, bind));
  }
  const worldOf = (node: Node | null): ReadonlyMat4 =>
    node ? (placed.get(node) ?? product(worldOf(node.getParentNode()), node.getMatrix())) : newMat4();
  const pose = new Map<number, Transform>();
  nodes.forEach((node, index) => {
    const toParent = posed && placed.has(node) && mat4.invert(newMat4(), worldOf(node.getParentNode()));
    if (toParent) pose.set(index, decomposeMatrix(product(toParent, worldOf(node))));
  });
  return pose;
}
