import { parse } from 'node:path';
import type { Character } from '../../rig/character.js';
import { readVrm } from '../../skin/vrm.js';
import type { ByteSource } from '../bytes.js';
import { findBindPose } from './bind-pose.js';
import { encodeGlb } from './container.js';
import { toDocument } from './document.js';
import { readAsset } from './read-asset.js';
import { readTree } from './tree.js';

/** Reads a glTF, GLB or VRM. Buffers and textures are looked for only in the folder of `path`. */
export async function readGltfCharacter(source: ByteSource, path: string): Promise<Character> {
  const file = source.name;
  const warnings: string[] = [];
  const asset = await readAsset(source, path, (message) => warnings.push(message));
  const document = await toDocument(asset, file);
  const vrm = readVrm(asset.json);
  // A VRM's nodes are its T-pose by definition, whatever pose its mesh was bound in.
  const { rig, gltfNodes, declaredBones } = readTree(asset.json, file, vrm, vrm ? undefined : findBindPose(document));
  return {
    name: parse(file).name,
    format: vrm?.format ?? 'glTF',
    rig,
    looks: { kind: 'gltf', glb: encodeGlb(asset), gltfNodes },
    declaredBones,
    warnings,
  };
}
