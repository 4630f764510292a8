import { quat, vec3 } from 'gl-matrix';
import { readVec3 } from '../../math/flat.js';
import { angleBetweenRotations, newQuat, rotationBetween, unrotate } from '../../math/rotations.js';
import { newVec3, UP } from '../../math/vectors.js';
import { createWorldPose, forwardKinematics, localTransform } from '../../rig/kinematics.js';
import { createPose, type Pose } from '../../rig/pose.js';
import type { Rig } from '../../rig/rig.js';
import { expressionBinder, shownWeight } from '../../skin/expressions.js';
import { shapeNamesOf } from '../../skin/vrm.js';
import type { OpenMotionWriter } from '../motion-writer.js';
import { readRobotMeshes } from '../mesh/robot.js';
import { boneShapes } from '../urdf/stand-ins.js';
import { AssetBuilder } from './builder.js';
import { decodeGlb, encodeGlb } from './container.js';
import { placeUnder } from './graft.js';
import type { GltfJson } from './json.js';
import { NodeTrack, nodeTracks } from './node-track.js';
import { AnimationBuilder, ExpressionTracks, Track } from './tracks.js';
import { transformOf } from './tree.js';

const translation = newVec3();
const rotation = newQuat();
const local = { translation, rotation };
const scale = newVec3();
const shift = newVec3();
const turn = newQuat();

/** The least turn that makes a Rig's file Y-up, so that it goes on facing as it did. */
export function tiltOf(rig: Rig): quat {
  return rotationBetween(newQuat(), unrotate(newVec3(), UP, rig.basis.rotation), [0, 1, 0]);
}

/** Sets `translation` and `rotation` to a node's in the output. `unit` is metres to one of the output's units. */
function placer(rig: Rig, unit: number): (pose: Pose, node: number) => void {
  const fromWorld = quat.multiply(newQuat(), tiltOf(rig), quat.conjugate(newQuat(), rig.basis.rotation));
  return (pose, node) => {
    localTransform(translation, rotation, rig, pose, node);
    if (rig.parents[node] >= 0) return;
    quat.multiply(turn, quat.multiply(turn, fromWorld, pose.rootRotation), rig.basis.rotation);
    quat.multiply(rotation, turn, rotation);
    vec3.scale(translation, vec3.transformQuat(translation, translation, turn), rig.basis.scale / unit);
    vec3.scaleAndAdd(translation, translation, vec3.transformQuat(shift, pose.rootPosition, fromWorld), 1 / unit);
  };
}

function addShapeWeights(animation: AnimationBuilder, json: GltfJson, expressions: ExpressionTracks): void {
  const find = expressionBinder(json);
  const byNode = new Map<number, Float32Array>();
  for (const [name, { values }] of expressions.shownBy(find)) {
    const expression = find(name);
    if (!expression || values.every((value) => value === 0)) continue;
    for (const { node, shape, weight } of expression.binds.filter((bind) => json.nodes[bind.node].mesh !== undefined)) {
      const mesh = json.meshes[json.nodes[node].mesh ?? 0];
      const count = shapeNamesOf(mesh).length;
      const rest = json.nodes[node].weights ?? mesh.weights ?? [];
      const weights = byNode.get(node) ?? new Float32Array(values.length * count).map((_, at) => rest[at % count] ?? 0);
      byNode.set(node, weights);
      values.forEach((value, frame) => {
        const at = frame * count + shape;
        weights[at] = Math.min(1, weights[at] + weight * shownWeight(expression, value));
      });
    }
  }
  for (const [node, weights] of byNode) animation.animate(node, 'weights', weights);
}

/** The nodes that hang elsewhere in the file than in the Rig, with their parents in the file. */
function findGrafts(json: GltfJson, rig: Rig, gltfNodes: readonly number[]): Map<number, number> {
  const nodeOf = new Map(gltfNodes.map((index, node) => [index, node]));
  const pairs = gltfNodes.flatMap((index, parent) =>
    (json.nodes.at(index)?.children ?? []).map((child) => [nodeOf.get(child) ?? 0, parent] as const),
  );
  return new Map(pairs.filter(([node, parent]) => rig.parents[node] !== parent));
}

/** Writes the character whole, with the new animation after its own. */
export const openGlbWriter: OpenMotionWriter = async (sink, motion) => {
  const { rig, looks, name } = motion.character;
  const isAvatar = looks.kind === 'gltf';
  const builder = isAvatar ? new AssetBuilder(decodeGlb(looks.glb, name)) : new AssetBuilder();
  const { json } = builder;
  const gltfNodes = isAvatar ? looks.gltfNodes : [...rig.names.keys()];
  const unit = isAvatar ? rig.basis.scale : 1;
  const place = placer(rig, unit);
  const rest = createPose(rig);
  const grafts = findGrafts(json, rig, gltfNodes);
  const [world, restWorld] = [createWorldPose(rig), forwardKinematics(createWorldPose(rig), rig, rest)];
  const placeAtRest = (node: number): void => {
    place(rest, node);
    vec3.scale(scale, readVec3(scale, rig.restScales, node), rig.parents[node] < 0 ? rig.basis.scale / unit : 1);
    const parent = grafts.get(node);
    if (parent !== undefined) vec3.divide(scale, restWorld.scales[node], restWorld.scales[parent]);
  };
  if (!isAvatar) {
    json.scenes.push({ name });
    rig.parents.forEach((parent, node) => {
      placeAtRest(node);
      const transform = { translation: [...translation], rotation: [...rotation], scale: [...scale] };
      builder.addNode({ name: rig.names[node], ...transform }, parent);
    });
    const shapes = looks.kind === 'urdf' ? looks : { visuals: boneShapes(rig), files: {} };
    for (const part of await readRobotMeshes(shapes, motion.warn)) builder.addPart(part.node, part);
  }
  gltfNodes.forEach((index, node) => (json.nodes[index].name ||= rig.names[node]));

  // The root is carried by the top nodes, but for skinned meshes, whose own place is ignored.
  const placed = [...rig.names.keys()].filter(
    (node) => json.nodes[gltfNodes[node]].skin === undefined || rig.parents.includes(node),
  );
  const tops = placed.filter((node) => motion.channels.root && rig.parents[node] < 0);
  const moving = nodeTracks(rig, motion.channels, [...tops, ...grafts.keys()]);
  // An animation needs a channel, even for a character that stays still.
  if (moving.size === 0) moving.set(0, new NodeTrack(true, false));
  const times = new Track();
  const expressions = new ExpressionTracks();

  return {
    write(time, pose) {
      times.addTime(time);
      expressions.add(pose.expressions);
      if (grafts.size > 0) forwardKinematics(world, rig, pose);
      for (const [node, track] of moving) {
        const parent = grafts.get(node);
        if (parent === undefined) place(pose, node);
        else placeUnder(translation, rotation, world, node, parent);
        track.add(local);
      }
    },
    async finish() {
      const animation = new AnimationBuilder(builder, motion.name, times.values);
      for (const [node, { rotations, translations }] of moving) {
        if (rotations) animation.animate(gltfNodes[node], 'rotation', rotations.values);
        if (translations) animation.animate(gltfNodes[node], 'translation', translations.values);
      }
      // The file's nodes may hold another pose than the rest pose, and its own animations rely on them.
      for (const node of placed) {
        const index = gltfNodes[node];
        const own = transformOf(json.nodes[index]);
        placeAtRest(node);
        if (!moving.get(node)?.rotations && angleBetweenRotations(own.rotation, rotation) > 1e-5)
          animation.hold(index, 'rotation', rotation);
        if (!moving.get(node)?.translations && !vec3.equals(own.translation, translation))
          animation.hold(index, 'translation', translation);
        if (!vec3.equals(own.scale, scale)) animation.hold(index, 'scale', scale);
      }
      addShapeWeights(animation, json, expressions);
      await sink.write(encodeGlb(builder.finish()));
    },
  };
};
