import { parse } from 'node:path';
import type { Document } from '@gltf-transform/core';
import { uprightRig } from '../../recognise/humanoid/upright.js';
import type { Character, Patch } from '../../rig/character.js';
import { freeNodesOf } from '../../rig/rig.js';
import { readVrm } from '../../skin/vrm.js';
import type { ByteSource } from '../bytes.js';
import { findBindPose } from './bind-pose.js';
import { encodeGlb, type Asset } from './container.js';
import { toDocument } from './document.js';
import { bodyNodesOf, fleshOf, type Flesh } from './flesh.js';
import { doubtAbout, isWholeHumanoid, joinBody, sidesByFeet } from './game-rig.js';
import { withMissingJoints } from './missing-joints.js';
import { readPatches } from './patches.js';
import { readAsset } from './read-asset.js';
import { readTree, type NodeTree } from './tree.js';

interface Rigged {
  readonly asset: Asset;
  readonly document: Document;
  readonly flesh: Flesh;
  /** As the file has it, and with any loose limbs joined to the body. */
  readonly tree: NodeTree;
  readonly whole: NodeTree;
  readonly format: string;
}

async function readJoined(asset: Asset, file: string): Promise<Rigged> {
  const [{ json }, document] = [asset, await toDocument(asset, file)];
  const [vrm, flesh] = [readVrm(json), fleshOf(document)];
  // A VRM's nodes are its T-pose by definition, whatever pose its mesh was bound in.
  const tree = readTree(json, file, vrm, vrm ? undefined : findBindPose(document));
  const format = vrm?.format ?? asset.convertedFrom ?? 'glTF';
  return { asset, document, flesh, tree, whole: vrm ? tree : joinBody(tree, json, flesh), format };
}

/** What a character and a recording have in common. Joints are added to the asset if that makes it a humanoid. */
export async function readRigged(asset: Asset, file: string): Promise<Rigged> {
  const first = await readJoined(asset, file);
  let rigged = first;
  // Hips can be told to be missing only once the limbs are whole, which takes a second round.
  for (let round = 0; !isWholeHumanoid(rigged.whole); round++) {
    const {
      asset: { json },
      document,
      flesh,
      whole,
    } = rigged;
    const surface = (): Patch[] => readPatches(document, whole.rig, whole.gltfNodes);
    const completed = round < 2 ? withMissingJoints(json, whole, bodyNodesOf(whole, flesh), surface) : json;
    if (completed === json) return first;
    rigged = await readJoined({ ...asset, json: completed }, file);
  }
  return rigged;
}

/** Reads a glTF, GLB or VRM, or whatever `read` makes one of. Other files are looked for around `path`. */
export async function readGltfCharacter(source: ByteSource, path: string, read = readAsset): Promise<Character> {
  const warnings: string[] = [];
  const original = await read(source, path, (message) => warnings.push(message));
  const { asset, document, flesh, whole, format } = await readRigged(original, source.name);
  const [doubt, isBody] = [doubtAbout(whole, asset.json), bodyNodesOf(whole, flesh)];
  if (doubt) warnings.push(`${source.name}: ${doubt}`);
  const { rig, gltfNodes } = whole;
  const surface = readPatches(document, rig, gltfNodes);
  const declaredBones = whole.declaredBones ?? sidesByFeet(whole, surface);
  const skinned = new Set(asset.json.skins.flatMap(({ joints }) => joints));
  return {
    name: parse(source.name).name,
    format,
    rig: uprightRig(rig, declaredBones),
    bones: freeNodesOf(rig).filter((node) => skinned.size === 0 || (skinned.has(gltfNodes[node]) && isBody[node])),
    surface,
    collision: [],
    masses: [],
    looks: { kind: 'gltf', glb: encodeGlb(asset), gltfNodes },
    declaredBones,
    warnings,
  };
}
