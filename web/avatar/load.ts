import { VRMLoaderPlugin, type VRM } from '@pixiv/three-vrm';
import * as THREE from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { DRACOLoader } from 'three/addons/loaders/DRACOLoader.js';
import { GLTFLoader, type GLTFLoaderPlugin, type GLTFParser } from 'three/addons/loaders/GLTFLoader.js';
import type { ShapedGltf } from '../../src/skin/vrm.js';

export interface LoadedAvatar {
  readonly scene: THREE.Object3D;
  /** By glTF index. */
  readonly nodes: readonly THREE.Object3D[];
  readonly json: ShapedGltf;
  readonly vrm?: VRM;
}

/** Replaces three.js's own plugin, which refuses the whole file unless it is given a transcoder. */
function withoutKtx2(parser: GLTFParser): GLTFLoaderPlugin {
  const name = 'KHR_texture_basisu';
  const { textures = [] } = parser.json as { textures?: { source?: number; extensions?: object }[] };
  const isKtx2Alone = (index: number): boolean =>
    textures[index].source === undefined && name in (textures[index].extensions ?? {});
  const white = new THREE.DataTexture(Uint8Array.of(255, 255, 255, 255));
  white.needsUpdate = true;
  return { name, loadTexture: (index) => (isKtx2Alone(index) ? Promise.resolve(white) : null) };
}

async function parse(glb: ArrayBuffer, asVrm: boolean): Promise<LoadedAvatar> {
  const draco = new DRACOLoader();
  const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder).setDRACOLoader(draco);
  loader.register(withoutKtx2);
  // The Pose drives the file's own bones, not three-vrm's normalised copies.
  if (asVrm) loader.register((parser) => new VRMLoaderPlugin(parser, { autoUpdateHumanBones: false }));
  try {
    const { scene, parser, userData } = await loader.parseAsync(glb, '');
    const nodes = (await parser.getDependencies('node')) as THREE.Object3D[];
    // A file need not have a scene.
    const top = (scene as THREE.Group | undefined) ?? new THREE.Group();
    return { scene: top, nodes, json: parser.json as ShapedGltf, vrm: (userData.vrm as VRM | null) ?? undefined };
  } finally {
    draco.dispose();
  }
}

/** A VRM that three-vrm refuses, as for a missing bone or an unknown licence, is still shown, as plain glTF. */
export function loadAvatar(glb: ArrayBuffer): Promise<LoadedAvatar> {
  return parse(glb, true).catch(() => parse(glb, false));
}
