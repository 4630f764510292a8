import { quat, vec3 } from 'gl-matrix';
import { uprightRig } from '../../recognise/humanoid/upright.js';
import type { Transform } from '../../math/matrices.js';
import type { RobotLooks } from '../../rig/character.js';
import { localTransform } from '../../rig/kinematics.js';
import { createPose, type Pose } from '../../rig/pose.js';
import { nodeTracks, type NodeTrack } from '../gltf/node-track.js';
import { remembered, type MeshMaterial } from '../mesh/mesh.js';
import { readRobotMeshes, type LinkMesh } from '../mesh/robot.js';
import { MaterialLibrary, type Material } from './material.js';
import { meshPrim } from './mesh-prim.js';
import type { Model, ModelRequest } from './model.js';
import { Namer } from './names.js';
import { identityTransform } from './skeleton.js';
import { basisRotation, rootTransform } from './space.js';
import type { Surface } from './surface.js';
import { quaternion, timeSamples, tuple, type Entry } from './text.js';

/** A prim's translation and rotation at rest, with time samples for whichever moves. */
function transformEntries(rest: Transform, track: NodeTrack | undefined, codes: readonly string[]): Entry[] {
  const [translations, rotations] = codes.length > 0 ? [track?.translations?.values, track?.rotations?.values] : [];
  return [
    `double3 xformOp:translate = ${tuple(rest.translation)}`,
    translations && timeSamples('double3 xformOp:translate', codes, (frame) => tuple(translations, frame * 3, 3)),
    `quatf xformOp:orient = ${quaternion(rest.rotation)}`,
    rotations && timeSamples('quatf xformOp:orient', codes, (frame) => quaternion(rotations, frame * 4)),
    'uniform token[] xformOpOrder = ["xformOp:translate", "xformOp:orient"]',
  ];
}

export function previewMaterial({ name, color, texture }: MeshMaterial): Material {
  return {
    name,
    values: { diffuseColor: color.slice(0, 3), opacity: color[3], roughness: 0.6 },
    maps: texture ? [{ image: texture, feeds: { diffuseColor: 'rgb' }, scale: color }] : [],
  };
}

export function rigidSurface({ name, positions, normals, indices, uvs }: LinkMesh, material: Material): Surface {
  const unskinned = { influences: 0, joints: new Float32Array(), weights: new Float32Array(), shapes: [] };
  const materials = new Array<Material>(indices.length / 3).fill(material);
  return { name, positions, normals, indices, uvs: uvs ? [uvs] : [], materials, ...unskinned };
}

/** A robot as nested transforms, one for each link. The top link carries the turn into USD's axes, and the root. */
export async function robotModel(
  { character, library, channels, warn }: ModelRequest,
  looks: RobotLooks,
): Promise<Model> {
  const { rig } = character;
  // A mapping that moves the root has already turned the robot to face forward.
  const toUsd = basisRotation(channels?.root ? rig.basis : uprightRig(rig).basis);
  const [root, placed] = [identityTransform(), identityTransform()];
  const place = (node: number, pose: Pose): Transform => {
    const { translation, rotation } = placed;
    localTransform(translation, rotation, rig, pose, node);
    if (rig.parents[node] >= 0) return placed;
    rootTransform(root, pose);
    quat.multiply(root.rotation, root.rotation, toUsd);
    vec3.add(translation, vec3.transformQuat(translation, translation, root.rotation), root.translation);
    quat.multiply(rotation, root.rotation, rotation);
    return placed;
  };
  const tracks = nodeTracks(rig, channels, channels?.root ? [0] : []);
  const meshes = await readRobotMeshes(looks, warn);

  return {
    type: 'Xform',
    licence: {},
    record(pose) {
      for (const [node, track] of tracks) track.add(place(node, pose));
    },
    body(timeCodes) {
      const rest = createPose(rig);
      const top = { names: new Namer(MaterialLibrary.SCOPE), body: [] as Entry[] };
      const links: (typeof top)[] = [];
      rig.names.forEach((label, node) => {
        const { names, body } = links[rig.parents[node]] ?? top;
        links.push({ names: new Namer(), body: transformEntries(place(node, rest), tracks.get(node), timeCodes) });
        body.push({ type: 'Xform', name: names.take(label, 'link'), label, body: links[node].body });
      });
      const materials = new Map<MeshMaterial, Material>();
      for (const mesh of meshes) {
        const material = remembered(materials, mesh.material, () => previewMaterial(mesh.material));
        const { names, body } = links[mesh.node];
        body.push(meshPrim(names.take(mesh.name, 'mesh'), rigidSurface(mesh, material), library));
      }
      return top.body;
    },
  };
}
