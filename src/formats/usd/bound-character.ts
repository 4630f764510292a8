// A character as USD and FBX both want it: one skeleton in metres under one root, and meshes in one bind pose.
import { findHumanoid, type Humanoid } from '../../recognise/humanoid/humanoid.js';
import type { HumanBones } from '../../rig/human-bones.js';
import type { Rig } from '../../rig/rig.js';
import { openAvatar, type Avatar } from '../gltf/avatar.js';
import { nodeTracks } from '../gltf/node-track.js';
import { avatarSurfaces } from './avatar-surfaces.js';
import { BindPose } from './binding.js';
import type { ModelRequest } from './model.js';
import { ShapeChannels } from './shape-channels.js';
import { Skeleton, type JointChoice } from './skeleton.js';
import type { Surface } from './surface.js';

export interface BoundCharacter {
  readonly avatar?: Avatar;
  readonly humanoid?: Humanoid;
  readonly bones: HumanBones;
  readonly skeleton: Skeleton;
  readonly bindPose: BindPose;
  readonly shapes?: ShapeChannels;
  /** None for a robot or a bare skeleton. */
  readonly surfaces: Surface[];
  /** The joints that move, and whether each also shifts. */
  readonly moving: ReadonlyMap<number, boolean>;
}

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

/** The file's own root becomes the root joint, at the origin, if `mayBeRoot` allows it. */
export async function bindCharacter(
  { character, channels, bones: mapped, warn }: Omit<ModelRequest, 'path' | 'library'>,
  mayBeRoot: (node: number) => boolean = () => true,
): Promise<BoundCharacter> {
  const { rig, looks } = character;
  const declared = mapped ?? character.declaredBones;
  const humanoid = looks.kind === 'urdf' ? undefined : findHumanoid(rig, declared);
  const bones = humanoid?.bones ?? declared ?? {};
  const tracks = nodeTracks(rig, channels);
  const avatar = looks.kind === 'gltf' ? await openAvatar(character) : undefined;
  const { needed, root } = chooseJoints(rig, avatar, bones, [...tracks.keys()]);
  const skeleton = new Skeleton(rig, { needed, root: root !== undefined && mayBeRoot(root) ? root : undefined });
  const bindPose = new BindPose(skeleton);
  const shapes = avatar && new ShapeChannels(avatar);
  const surfaces =
    avatar && shapes && looks.kind === 'gltf'
      ? await avatarSurfaces(avatar, looks.gltfNodes, bindPose, shapes, warn)
      : [];
  const moving = new Map([[0, true]]);
  for (const [node, { translations }] of tracks) moving.set(skeleton.anchors[node].joint, translations !== undefined);
  return { avatar, humanoid, bones, skeleton, bindPose, shapes, surfaces, moving };
}
