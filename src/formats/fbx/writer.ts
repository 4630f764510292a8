import { FBXExporter } from '@comfyorg/fbx-exporter-three';
import { quat, vec3 } from 'gl-matrix';
import {
  AnimationClip,
  NumberKeyframeTrack,
  QuaternionKeyframeTrack,
  VectorKeyframeTrack,
  type KeyframeTrack,
  type Texture,
} from 'three';
import { sum } from '../../math/lists.js';
import { newQuat } from '../../math/rotations.js';
import { createWorldPose, forwardKinematics } from '../../rig/kinematics.js';
import { createPose, type Pose } from '../../rig/pose.js';
import { tiltOf } from '../gltf/glb-writer.js';
import { NodeTrack } from '../gltf/node-track.js';
import { ExpressionTracks } from '../gltf/tracks.js';
import type { OpenMotionWriter } from '../motion-writer.js';
import { bindCharacter, type BoundCharacter } from '../usd/bound-character.js';
import { identityTransform } from '../usd/skeleton.js';
import { basisRotation } from '../usd/space.js';
import { timeCodesOf } from '../usd/time-codes.js';
import { CENTIMETRES, safeName } from './write-meshes.js';
import { buildScene, type CharacterScene } from './write-scene.js';

/** Metres from the origin within which the file's own root joint can serve as the root. */
const AT_ORIGIN = 1e-4;
/** The exporter's names for y up, with the front towards +z and centimetres: what Maya itself writes. */
const SPACE = { axisUp: 'Y', axisForward: '-Z', unitScale: 1 } as const;

const TICKS_PER_SECOND = 46_186_158_000;

/** What the exporter has gathered, as far as it is changed before it is written. */
interface Gathered {
  readonly textures: { readonly textures: ReadonlyMap<Texture, object> };
  readonly animStacks: readonly {
    curveNodes: { attrName: string; curves: { times: BigInt64Array; values: Float32Array }[] }[];
  }[];
}

/**
 * Every rotation has two sets of Euler angles, and the exporter takes the one whose middle angle is within 90°. So a
 * character that turns round would flip between two keys. This takes the set that is nearer to the key before.
 */
function unflip(curves: readonly Float32Array[]): void {
  for (let key = 1; key < curves[0].length; key++) {
    const [x, y, z] = curves.map((curve) => curve[key]);
    const steps = [
      [x, y, z],
      [x + 180, 180 - y, z + 180],
    ].map((angles) =>
      angles.map((angle, axis) => angle - curves[axis][key - 1]).map((step) => step - 360 * Math.round(step / 360)),
    );
    const [own, other] = steps.map((set) => sum(set.map(Math.abs)));
    steps[Number(other < own)].forEach((step, axis) => (curves[axis][key] = curves[axis][key - 1] + step));
  }
}

function shapeTracks(
  { shapes, surfaces }: BoundCharacter,
  { skins }: CharacterScene,
  expressions: ExpressionTracks,
  times: Float32Array,
): KeyframeTrack[] {
  const [channels, weightsAt] = [shapes?.all ?? [], shapes?.animate(expressions)];
  const frames = weightsAt ? Array.from(times, (_time, frame) => weightsAt(frame)) : [channels.map(({ rest }) => rest)];
  return surfaces.flatMap((surface, skin) =>
    surface.shapes.flatMap(({ name }, shape) => {
      const channel = channels.findIndex((other) => other.name === name);
      const weights = frames.map((frame) => frame[channel]);
      const target = `${skins[skin].uuid}.morphTargetInfluences[${shape}]`;
      return weights.some(Boolean) ? [new NumberKeyframeTrack(target, times.subarray(0, weights.length), weights)] : [];
    }),
  );
}

/** Writes the character under one root bone, with the new animation alone. It faces as its .glb does. */
export const openFbxWriter: OpenMotionWriter = async (sink, motion) => {
  const { character, warn } = motion;
  const { rig } = character;
  const rest = createPose(rig);
  const { positions } = forwardKinematics(createWorldPose(rig), rig, rest);
  const bound = await bindCharacter(motion, (node) => vec3.length(positions[node]) < AT_ORIGIN);
  const { skeleton, moving } = bound;
  const facing = quat.multiply(newQuat(), tiltOf(rig), quat.conjugate(newQuat(), basisRotation(rig.basis)));
  const built = await buildScene(character, bound, facing, warn);

  const placed = identityTransform();
  const place = (joint: number, pose: Pose): typeof placed => {
    const { translation, rotation } = skeleton.place(placed, joint, pose);
    vec3.scale(translation, translation, CENTIMETRES);
    if (joint > 0) return placed;
    vec3.transformQuat(translation, translation, facing);
    quat.multiply(rotation, facing, rotation);
    return placed;
  };
  const tracks = new Map([...moving].map(([joint, shifts]) => [joint, new NodeTrack(true, shifts)]));
  const [clock, expressions] = [[] as number[], new ExpressionTracks()];

  return {
    write(time, pose) {
      clock.push(time);
      expressions.add(pose.expressions);
      for (const [joint, track] of tracks) track.add(place(joint, pose));
    },
    finish() {
      const times = Float32Array.from(clock);
      // The exporter rounds times to microseconds, which would put every key just beside its frame.
      const { rate, codes } = timeCodesOf(clock);
      const ticks = new BigInt64Array(codes.length);
      codes.forEach(
        (code, frame) =>
          (ticks[frame] = BigInt(Math.round((code / rate) * TICKS_PER_SECOND) + Number(code === codes[frame - 1]))),
      );
      // The file's bones stand in the bind pose, so what does not move has one key, which holds it at rest.
      const keys = built.bones.flatMap(({ uuid }, joint) => {
        const [track, { translation, rotation }] = [tracks.get(joint), place(joint, rest)];
        const [shifts, turns] = [
          track?.translations?.values ?? [...translation],
          track?.rotations?.values ?? [...rotation],
        ];
        return [
          new VectorKeyframeTrack(`${uuid}.position`, times.subarray(0, shifts.length / 3), shifts),
          new QuaternionKeyframeTrack(`${uuid}.quaternion`, times.subarray(0, turns.length / 4), turns),
        ];
      });
      const clip = new AnimationClip(safeName(motion.name), -1, [
        ...keys,
        ...shapeTracks(bound, built, expressions, times),
      ]);
      const exporter = new FBXExporter().register(({ textures, animStacks }: Gathered) => {
        for (const [texture, entry] of textures.textures) {
          const image = built.maker.images.get(texture);
          Object.assign(entry, { imageBytes: image?.bytes, fileName: image?.fileName });
        }
        for (const { attrName, curves } of animStacks.flatMap((stack) => stack.curveNodes)) {
          curves[0].times.set(ticks.subarray(0, curves[0].times.length));
          if (attrName === 'R') unflip(curves.map(({ values }) => values));
        }
      });
      const options = {
        ...SPACE,
        fps: rate,
        creator: 'Standin',
        embedTextures: false,
        flipUV: true,
      };
      return sink.write(exporter.parseSync(built.scene, { ...options, animations: [built.maker.numbered(clip)] }));
    },
  };
};
