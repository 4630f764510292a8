import { parse } from 'node:path';
import type { Document } from '@gltf-transform/core';
import { uprightRig } from '../../recognise/humanoid/upright.js';
import type { Character } from '../../rig/character.js';
import { freeNodesOf } from '../../rig/rig.js';
import { readVrm } from '../../skin/vrm.js';
import type { ByteSource } from '../bytes.js';
import { findBindPose } from './bind-pose.js';
import { encodeGlb, type Asset } from './container.js';
import { toDocument } from './document.js';
import { graftLooseLimbs } from './graft.js';
import { readPatches } from './patches.js';
import { readAsset } from './read-asset.js';
import { readTree, type NodeTree } from './tree.js';

interface Rigged {
  readonly asset: Asset;
  readonly document: Document;
  /** As the file has it, and with any loose limbs joined to the body. */
  readonly tree: NodeTree;
  readonly whole: NodeTree;
  readonly format: string;
}

/** What a character and a recording have in common. */
export async function readRigged(asset: Asset, file: string): Promise<Rigged> {
  const document = await toDocument(asset, file);
  const vrm = readVrm(asset.json);
  // A VRM's nodes are its T-pose by definition, whatever pose its mesh was bound in.
  const tree = readTree(asset.json, file, vrm, vrm ? undefined : findBindPose(document));
  return {
    asset,
    document,
    tree,
    whole: vrm ? tree : graftLooseLimbs(tree, asset.json),
    format: vrm?.format ?? asset.convertedFrom ?? 'glTF',
  };
}

/** Reads a glTF, GLB or VRM, or whatever `read` makes one of. Other files are looked for around `path`. */
export async function readGltfCharacter(source: ByteSource, path: string, read = readAsset): Promise<Character> {
  const warnings: string[] = [];
  const asset = await read(source, path, (message) => warnings.push(message));
  const { document, whole, format } = await readRigged(asset, source.name);
  const { rig, gltfNodes, declaredBones } = whole;
  const skinned = new Set(asset.json.skins.flatMap(({ joints }) => joints));
  return {
    name: parse(source.name).name,
    format,
    rig: uprightRig(rig, declaredBones),
    bones: freeNodesOf(rig).filter((node) => skinned.size === 0 || skinned.has(gltfNodes[node])),
    surface: readPatches(document, rig, gltfNodes),
    collision: [],
    masses: [],
    looks: { kind: 'gltf', glb: encodeGlb(asset), gltfNodes },
    declaredBones,
    warnings,
  };
}
