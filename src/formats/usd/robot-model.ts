import { quat, vec3 } from 'gl-matrix';
import { uprightRig } from '../../recognise/humanoid/upright.js';
import type { Transform } from '../../math/matrices.js';
import type { RobotLooks } from '../../rig/character.js';
import { localTransform } from '../../rig/kinematics.js';
import { createPose, type Pose } from '../../rig/pose.js';
import { NodeKind } from '../../rig/rig.js';
import { Track } from '../gltf/tracks.js';
import type { MeshMaterial } from '../mesh/mesh.js';
import { readRobotMeshes, type LinkMesh } from '../mesh/robot.js';
import { MaterialLibrary, type Material } from './material.js';
import { meshPrim } from './mesh-prim.js';
import type { Model, ModelRequest } from './model.js';
import { Namer } from './names.js';
import { identityTransform } from './skeleton.js';
import { basisRotation, rootTransform } from './space.js';
import type { Surface } from './surface.js';
import { quaternion, timeSamples, tuple, type Entry } from './text.js';

/** A prim's translation and rotation, with time samples for whichever moves. */
class Placement {
  private readonly placed = identityTransform();
  private readonly translations: Track | undefined;
  private readonly rotations: Track | undefined;

  constructor(
    private readonly place: (out: Transform, pose: Pose) => void,
    shifts: boolean,
    turns: boolean,
  ) {
    this.translations = shifts ? new Track() : undefined;
    this.rotations = turns ? new Track() : undefined;
  }

  record(pose: Pose): void {
    if (this.translations || this.rotations) this.place(this.placed, pose);
    this.translations?.addVector(this.placed.translation);
    this.rotations?.addRotation(this.placed.rotation);
  }

  entries(rest: Pose, codes: readonly string[]): Entry[] {
    this.place(this.placed, rest);
    const [translations, rotations] = codes.length > 0 ? [this.translations?.values, this.rotations?.values] : [];
    return [
      `double3 xformOp:translate = ${tuple(this.placed.translation)}`,
      translations && timeSamples('double3 xformOp:translate', codes, (frame) => tuple(translations, frame * 3, 3)),
      `quatf xformOp:orient = ${quaternion(this.placed.rotation)}`,
      rotations && timeSamples('quatf xformOp:orient', codes, (frame) => quaternion(rotations, frame * 4)),
      'uniform token[] xformOpOrder = ["xformOp:translate", "xformOp:orient"]',
    ];
  }
}

function previewMaterial({ name, color, texture }: MeshMaterial): Material {
  return {
    name,
    values: { diffuseColor: color.slice(0, 3), opacity: color[3], roughness: 0.6 },
    maps: texture ? [{ image: texture, feeds: { diffuseColor: 'rgb' }, scale: color }] : [],
  };
}

function rigidSurface({ name, positions, normals, indices, uvs }: LinkMesh, material: Material): Surface {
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
  const root = identityTransform();
  const placements = rig.names.map((_name, node) => {
    const isTop = rig.parents[node] < 0;
    const place = ({ translation, rotation }: Transform, pose: Pose): void => {
      localTransform(translation, rotation, rig, pose, node);
      if (!isTop) return;
      rootTransform(root, pose);
      quat.multiply(root.rotation, root.rotation, toUsd);
      vec3.add(translation, vec3.transformQuat(translation, translation, root.rotation), root.translation);
      quat.multiply(rotation, root.rotation, rotation);
    };
    const carried = isTop && channels?.root === true;
    const shifts = carried || rig.kinds[node] === NodeKind.slider || channels?.translations.includes(node) === true;
    const turns = carried || rig.kinds[node] === NodeKind.hinge || channels?.rotations.includes(node) === true;
    return new Placement(place, shifts, turns);
  });
  const meshes = await readRobotMeshes(looks, warn);

  return {
    type: 'Xform',
    licence: {},
    record(pose) {
      for (const placement of placements) placement.record(pose);
    },
    body(timeCodes) {
      const rest = createPose(rig);
      const top = { names: new Namer(MaterialLibrary.SCOPE), body: [] as Entry[] };
      const links = placements.map((placement) => ({ names: new Namer(), body: placement.entries(rest, timeCodes) }));
      rig.names.forEach((label, node) => {
        const { names, body } = links[rig.parents[node]] ?? top;
        body.push({ type: 'Xform', name: names.take(label, 'link'), label, body: links[node].body });
      });
      const materials = new Map<MeshMaterial, Material>();
      for (const mesh of meshes) {
        const material = materials.get(mesh.material) ?? previewMaterial(mesh.material);
        materials.set(mesh.material, material);
        const { names, body } = links[mesh.node];
        body.push(meshPrim(names.take(mesh.name, 'mesh'), rigidSurface(mesh, material), library));
      }
      return top.body;
    },
  };
}
