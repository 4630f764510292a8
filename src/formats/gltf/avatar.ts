import type { Document, Node, Primitive } from '@gltf-transform/core';
import { InputError } from '../../errors.js';
import { newMat4 } from '../../math/matrices.js';
import type { Character } from '../../rig/character.js';
import { expressionBinder, type ExpressionBinder } from '../../skin/expressions.js';
import type { Skin, SkinMesh } from '../../skin/mesh.js';
import { readVrm, shapeNamesOf, type Vrm } from '../../skin/vrm.js';
import { decodeGlb } from './container.js';
import { floatsOf, toDocument } from './document.js';
import { damaged, type GltfJson } from './json.js';
import { readSkinMesh } from './skin-mesh.js';

/** One triangle primitive on one node. */
export interface AvatarMesh {
  readonly name: string;
  /** The Rig's node that holds it. */
  readonly node: number;
  /** For its material and its other attributes. */
  readonly primitive: Primitive;
  /** A mesh that the file does not skin is bound to its own node alone. */
  readonly skinned: boolean;
  readonly skin: Skin;
  readonly mesh: SkinMesh;
}

export interface Avatar {
  readonly document: Document;
  readonly json: GltfJson;
  /** By the Rig's nodes. Their transforms are the file's, which need not be the Rig's rest pose. */
  readonly nodes: readonly Node[];
  readonly vrm?: Vrm;
  readonly meshes: readonly AvatarMesh[];
  readonly expressions: ExpressionBinder;
}

function readSkin(nodes: readonly Node[], holder: number): Skin {
  const skin = nodes[holder].getSkin();
  const joints = skin ? skin.listJoints().map((joint) => nodes.indexOf(joint)) : [holder];
  const matrices = skin?.getInverseBindMatrices();
  const inverseBinds = matrices
    ? floatsOf(matrices).subarray(0, joints.length * 16)
    : joints.flatMap(() => [...newMat4()]);
  return { nodes: joints, inverseBinds: Float64Array.from(inverseBinds) };
}

/** Unpacks the meshes of a glTF or VRM character. */
export async function openAvatar({ name: file, looks, rig }: Character): Promise<Avatar> {
  if (looks.kind !== 'gltf')
    throw new InputError({ file, cause: 'it is not an avatar', remedy: 'Name a glTF or VRM file.' });
  const asset = decodeGlb(looks.glb, file);
  const { json } = asset;
  const document = await toDocument(asset, file);
  const all = document.getRoot().listNodes();
  const nodes = looks.gltfNodes.map((index) => all[index]);
  const meshes = nodes.flatMap((holder, node) => {
    const index = json.nodes[looks.gltfNodes[node]].mesh;
    if (index === undefined) return [];
    const refuse = (cause: string): never => {
      throw damaged(file, `meshes[${index}]`, cause);
    };
    const skin = readSkin(nodes, node);
    if (skin.nodes.includes(-1)) refuse('a joint of its skin is in another scene');
    return (holder.getMesh()?.listPrimitives() ?? []).flatMap((primitive): AvatarMesh[] => {
      const skinned = holder.getSkin() !== null && primitive.getAttribute('JOINTS_0') !== null;
      const own = skinned ? skin : { nodes: [node], inverseBinds: Float64Array.from(newMat4()) };
      const mesh = readSkinMesh(primitive, skinned ? skin.nodes.length : 0, shapeNamesOf(json.meshes[index]), refuse);
      return mesh ? [{ name: rig.names[node], node, primitive, skinned, skin: own, mesh }] : [];
    });
  });
  return { document, json, nodes, vrm: readVrm(json), meshes, expressions: expressionBinder(json) };
}
