import { findHumanoid } from '../../recognise/humanoid/humanoid.js';
import { composeMatrix } from '../../math/matrices.js';
import type { HumanBones } from '../../rig/human-bones.js';
import type { Rig } from '../../rig/rig.js';
import { openAvatar, type Avatar } from '../gltf/avatar.js';
import { nodeTracks } from '../gltf/node-track.js';
import { avatarSurfaces } from './avatar-surfaces.js';
import { BindPose } from './binding.js';
import { licenceOf } from './licence.js';
import { MaterialLibrary } from './material.js';
import { meshPrim } from './mesh-prim.js';
import type { Model, ModelRequest } from './model.js';
import { Namer } from './names.js';
import { controlRig } from './retargeting.js';
import { ShapeChannels } from './shape-channels.js';
import { SkelAnimation } from './skel-animation.js';
import { Skeleton, type JointChoice } from './skeleton.js';
import type { Surface } from './surface.js';
import { list, matrix, strings, type Prim } from './text.js';

/** Changes the meshes before they are written. It is told which joint each bone is. */
export type Reshape = (surfaces: Surface[], skeleton: Skeleton, bones: HumanBones) => Surface[];

const SKELETON = 'Skeleton';
const ANIMATION = 'Animation';

/** Skins' joints, human bones and what moves; in a file without skins, every node. */
function chooseJoints(rig: Rig, avatar: Avatar | undefined, bones: HumanBones, moving: readonly number[]): JointChoice {
  const skinned = avatar?.meshes.flatMap((mesh) => (mesh.skinned ? mesh.skin.nodes : [])) ?? [];
  const fixed = new Set([...Object.values(bones), ...moving]);
  const needed = new Set([...fixed, ...(skinned.length > 0 ? skinned : rig.parents.keys())]);
  const lineOf = (node: number): number[] => {
    const line: number[] = [];
    for (let at = node; at >= 0; at = rig.parents[at]) if (needed.has(at)) line.push(at);
    return line;
  };
  // The file's own root is the top joint above the hips or, without hips, a top joint of that name.
  const named = [...needed].find((node) => /root/i.test(rig.names[node]) && lineOf(node).length === 1);
  const root = bones.hips === undefined ? named : lineOf(bones.hips).at(-1);
  return { needed, root: root === undefined || fixed.has(root) ? undefined : root };
}

function skeletonEntries(skeleton: Skeleton, bindPose: BindPose): string[] {
  const { joints } = skeleton;
  const renamed = joints.some(({ path, label }) => path.slice(path.lastIndexOf('/') + 1) !== label);
  return [
    `uniform token[] joints = ${strings(joints.map(({ path }) => path))}`,
    `uniform matrix4d[] bindTransforms = ${list(joints.map((_, joint) => matrix(bindPose.transformOf(joint))))}`,
    `uniform matrix4d[] restTransforms = ${list(joints.map(({ rest }) => matrix(composeMatrix(rest))))}`,
    ...(renamed ? [`custom uniform string[] standin:sourceNames = ${strings(joints.map(({ label }) => label))}`] : []),
  ];
}

/** An avatar or a bare skeleton as a SkelRoot. */
export async function skelModel(request: ModelRequest, reshape?: Reshape): Promise<Model> {
  const { character, path, library, channels, warn } = request;
  const { rig, looks } = character;
  const declared = request.bones ?? character.declaredBones;
  const humanoid = findHumanoid(rig, declared);
  const bones = humanoid?.bones ?? declared ?? {};
  const tracks = nodeTracks(rig, channels);

  const avatar = looks.kind === 'gltf' ? await openAvatar(character) : undefined;
  const skeleton = new Skeleton(rig, chooseJoints(rig, avatar, bones, [...tracks.keys()]));
  const bindPose = new BindPose(skeleton);
  const shapes = avatar && new ShapeChannels(avatar);
  const surfaces =
    avatar && shapes && looks.kind === 'gltf'
      ? await avatarSurfaces(avatar, looks.gltfNodes, bindPose, shapes, warn)
      : [];
  const names = new Namer(SKELETON, MaterialLibrary.SCOPE);
  const meshes = (reshape?.(surfaces, skeleton, bones) ?? surfaces).map((surface) =>
    meshPrim(names.take(surface.name, 'mesh'), surface, library, `${path}/${SKELETON}`),
  );
  const movers = [...tracks].map(
    ([node, track]) => [skeleton.anchors[node].joint, track.translations !== undefined] as const,
  );
  const animation = new SkelAnimation(skeleton, new Map([[0, true], ...movers]), shapes);

  return {
    type: 'SkelRoot',
    licence: avatar ? licenceOf(avatar) : {},
    record: (pose) => animation.record(pose),
    body(timeCodes) {
      const motion = animation.entries(timeCodes);
      const prim: Prim = {
        type: 'Skeleton',
        name: SKELETON,
        schemas: humanoid ? ['SkelBindingAPI', 'ControlRigAPI'] : ['SkelBindingAPI'],
        body: [
          ...skeletonEntries(skeleton, bindPose),
          ...(humanoid ? controlRig(skeleton, humanoid) : []),
          motion.length > 0 && `rel skel:animationSource = <${path}/${SKELETON}/${ANIMATION}>`,
          motion.length > 0 && { type: 'SkelAnimation', name: ANIMATION, body: motion },
        ],
      };
      return [prim, ...meshes];
    },
  };
}
