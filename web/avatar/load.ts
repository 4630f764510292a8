import { VRMLoaderPlugin, type VRM } from '@pixiv/three-vrm';
import * as THREE from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { DRACOLoader } from 'three/addons/loaders/DRACOLoader.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { KTX2Loader } from 'three/addons/loaders/KTX2Loader.js';
import type { ShapedGltf } from '../../src/skin/vrm.js';

export interface LoadedAvatar {
  readonly scene: THREE.Object3D;
  /** By glTF index. */
  readonly nodes: readonly THREE.Object3D[];
  readonly json: ShapedGltf;
  readonly vrm?: VRM;
}

/** Runs `use` with a loader that unpacks meshopt, Draco and KTX2, and then ends the decoders' workers. */
export async function withGltfLoader<Result>(use: (loader: GLTFLoader) => Promise<Result>): Promise<Result> {
  const [draco, ktx2] = [new DRACOLoader(), new KTX2Loader()];
  // Told of no compressed format, it unpacks to plain pixels, which any renderer takes.
  ktx2.workerConfig = {} as KTX2Loader['workerConfig'];
  try {
    return await use(new GLTFLoader().setMeshoptDecoder(MeshoptDecoder).setDRACOLoader(draco).setKTX2Loader(ktx2));
  } finally {
    draco.dispose();
    ktx2.dispose();
  }
}

async function parse(loader: GLTFLoader, glb: ArrayBuffer, asVrm: boolean): Promise<LoadedAvatar> {
  // The Pose drives the file's own bones, not three-vrm's normalised copies.
  if (asVrm) loader.register((parser) => new VRMLoaderPlugin(parser, { autoUpdateHumanBones: false }));
  const { scene, parser, userData } = await loader.parseAsync(glb, '');
  const nodes = (await parser.getDependencies('node')) as THREE.Object3D[];
  // A file need not have a scene.
  const top = (scene as THREE.Group | undefined) ?? new THREE.Group();
  return { scene: top, nodes, json: parser.json as ShapedGltf, vrm: (userData.vrm as VRM | null) ?? undefined };
}

/** A VRM that three-vrm refuses, as for a missing bone or an unknown licence, is still shown, as plain glTF. */
export function loadAvatar(glb: ArrayBuffer): Promise<LoadedAvatar> {
  const load = (asVrm: boolean): Promise<LoadedAvatar> => withGltfLoader((loader) => parse(loader, glb, asVrm));
  return load(true).catch(() => load(false));
}
