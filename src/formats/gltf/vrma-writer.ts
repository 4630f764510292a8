import { quat, vec3, type ReadonlyVec3 } from 'gl-matrix';
import { InputError } from '../../errors.js';
import { IDENTITY, newQuat } from '../../math/rotations.js';
import { clamp, DEGREE } from '../../math/scalars.js';
import { newVec3 } from '../../math/vectors.js';
import type { Character } from '../../rig/character.js';
import { vrmWeightsFor } from '../../skin/expressions.js';
import { readVrm, type Vrm } from '../../skin/vrm.js';
import { EXPRESSION_PRESETS } from '../../skin/vrm-names.js';
import type { OpenMotionWriter } from '../motion-writer.js';
import { AssetBuilder } from './builder.js';
import { decodeGlb, encodeGlb } from './container.js';
import type { GltfJson } from './json.js';
import { NormalizedSkeleton } from './normalized-skeleton.js';
import { AnimationBuilder, ExpressionTracks, Track } from './tracks.js';

const EXTENSION = 'VRMC_vrm_animation';

/** A VRM's eyes usually reach their limit for a gaze of 90°, at which yaw and pitch could not be told apart. */
const FULL_GAZE = 75 * DEGREE;

/** The format keeps the eyes for its own gaze data. */
const isGaze = (name: string): boolean => /^(look(Up|Down|Left|Right)|(left|right)Eye)$/.test(name);

const toYUp = (out: vec3, [x, y, z]: ReadonlyVec3): vec3 => vec3.set(out, y, z, x);

/** An expression's weight is the x position of a node of its own. */
function addExpressions(
  json: GltfJson,
  animation: AnimationBuilder,
  expressions: ExpressionTracks,
): object | undefined {
  const entries = [...expressions.byName]
    .filter(([name]) => !isGaze(name))
    .map(([name, { values }]) => {
      const node = json.nodes.push({ name: `expression_${name}` }) - 1;
      json.scenes[0].nodes?.push(node);
      const places = new Float32Array(values.length * 3);
      values.forEach((weight, frame) => (places[frame * 3] = clamp(weight, 0, 1)));
      animation.animate(node, 'translation', places);
      return [name, { node }] as const;
    });
  const group = (preset: boolean): object =>
    Object.fromEntries(entries.filter(([name]) => EXPRESSION_PRESETS.has(name) === preset));
  return entries.length > 0 ? { preset: group(true), custom: group(false) } : undefined;
}

/** The turn of the gaze from the head's forward, as the rotation of a node of its own. */
function addGaze(
  json: GltfJson,
  animation: AnimationBuilder,
  { byName }: ExpressionTracks,
  frames: number,
): object | undefined {
  const [left, right, up, down] = ['Left', 'Right', 'Up', 'Down'].map((way) => byName.get(`look${way}`)?.values);
  if (!(left ?? right ?? up ?? down)) return undefined;
  const node = json.nodes.push({ name: 'lookAt' }) - 1;
  json.scenes[0].nodes?.push(node);
  const [track, turn] = [new Track(), newQuat()];
  for (let frame = 0; frame < frames; frame++) {
    quat.rotateY(turn, IDENTITY, FULL_GAZE * ((left?.[frame] ?? 0) - (right?.[frame] ?? 0)));
    track.addRotation(quat.rotateX(turn, turn, FULL_GAZE * ((down?.[frame] ?? 0) - (up?.[frame] ?? 0))));
  }
  animation.animate(node, 'rotation', track.values);
  return { node };
}

/** What a character declares, if it is a VRM. */
export function vrmOf({ looks }: Character): Vrm | undefined {
  return looks.kind === 'gltf' ? readVrm(decodeGlb(looks.glb, '').json) : undefined;
}

/** Writes a VRM animation, which any VRM avatar can play. */
export const openVrmaWriter: OpenMotionWriter = (sink, { file, name, character, bones }) => {
  const skeleton = NormalizedSkeleton.of(character, bones);
  if (!skeleton) {
    const cause = `a VRM animation needs a humanoid avatar, and "${character.name}" is not one`;
    throw new InputError({ file, cause, remedy: 'Add --character mannequin, or name a VRM.' });
  }
  const builder = new AssetBuilder();
  const { json } = builder;
  json.scene = json.scenes.push({ nodes: [0] }) - 1;
  const tracks = skeleton.bones
    .filter(({ bone }) => !isGaze(bone))
    .map((bone, node, kept) => {
      const own = character.rig.names[bone.node];
      const taken = json.nodes.some((other) => other.name === own);
      json.nodes.push({ name: taken ? `${own}_${bone.bone}` : own, translation: [...toYUp(newVec3(), bone.offset)] });
      if (bone.parent >= 0) (json.nodes[kept.indexOf(skeleton.bones[bone.parent])].children ??= []).push(node);
      return { bone, track: new Track() };
    });
  const [times, hips, expressions] = [new Track(), new Track(), new ExpressionTracks()];
  const fit = vrmWeightsFor(vrmOf(character));
  const [position, turn] = [newVec3(), newQuat()];

  return Promise.resolve({
    write(time, pose) {
      skeleton.update(pose);
      times.addTime(time);
      hips.addVector(toYUp(position, skeleton.hips));
      for (const {
        bone: { rotation },
        track,
      } of tracks)
        track.addRotation(quat.set(turn, rotation[1], rotation[2], rotation[0], rotation[3]));
      expressions.add(fit(pose.expressions));
    },
    finish() {
      const animation = new AnimationBuilder(builder, name, times.values);
      animation.animate(0, 'translation', hips.values);
      tracks.forEach(({ track }, node) => animation.animate(node, 'rotation', track.values));
      const humanBones = Object.fromEntries(tracks.map(({ bone: { bone } }, node) => [bone, { node }]));
      json.extensionsUsed.push(EXTENSION);
      json.extensions = {
        [EXTENSION]: {
          specVersion: '1.0',
          humanoid: { humanBones },
          expressions: addExpressions(json, animation, expressions),
          lookAt: addGaze(json, animation, expressions, times.values.length),
        },
      };
      return sink.write(encodeGlb(builder.finish()));
    },
  });
};
