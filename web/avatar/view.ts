import { MToonMaterial, VRMUtils } from '@pixiv/three-vrm';
import * as THREE from 'three';
import { newQuat } from '../../src/math/rotations.js';
import { newVec3 } from '../../src/math/vectors.js';
import { localTransform } from '../../src/rig/kinematics.js';
import { createPose, type Pose } from '../../src/rig/pose.js';
import type { Rig } from '../../src/rig/rig.js';
import { createFace } from './face.js';
import { loadAvatar } from './load.js';
import { correctNormals } from './normal-shader.js';

/** Seconds. Spring bones fly apart on a longer step, as after the page was hidden. */
const LONGEST_STEP = 1 / 20;

export interface AvatarView {
  /** In the world's frame: metres, z up. The caller may move it. */
  readonly object: THREE.Object3D;
  setPose(pose: Pose): void;
  /** The objects that are a node's own meshes, without those of the nodes below it. */
  meshesOf(node: number): THREE.Object3D[];
  /** Advances spring bones and animated materials by that many seconds. Call it before each render. */
  update(seconds: number): void;
  /** Off, normals are skinned as three.js does it. */
  setCorrectNormals(on: boolean): void;
  dispose(): void;
}

const translation = newVec3();
const rotation = newQuat();

/** Shows a glTF or VRM character. `gltfNodes` gives each of the Rig's nodes its index in the GLB. */
export async function loadAvatarView(glb: ArrayBuffer, rig: Rig, gltfNodes: readonly number[]): Promise<AvatarView> {
  const avatar = await loadAvatar(glb);
  const { scene, vrm } = avatar;
  const nodes = gltfNodes.map((index) => avatar.nodes[index]);
  const root = new THREE.Group().add(scene);
  const object = new THREE.Group().add(root);
  scene.quaternion.fromArray([...rig.basis.rotation]);
  scene.scale.setScalar(rig.basis.scale);
  nodes.forEach((node, index) => {
    node.scale.fromArray(rig.restScales, index * 3);
    // A loose limb hangs elsewhere in the Rig than in the file.
    const parent = nodes[rig.parents[index]] ?? scene;
    if (node.parent !== parent) parent.add(node);
  });

  const skinned: THREE.SkinnedMesh[] = [];
  scene.traverse((node) => {
    node.castShadow = node instanceof THREE.Mesh;
    // A skinned mesh's bounds are those of the pose in which they were first computed.
    node.frustumCulled = false;
    if (node instanceof THREE.Light) node.visible = false;
    if (node instanceof THREE.SkinnedMesh) skinned.push(node as THREE.SkinnedMesh);
  });
  const normals = correctNormals(skinned);
  const showExpressions = createFace(avatar);

  const springs = vrm?.springBoneManager;
  const sprung = new Set<THREE.Object3D>();
  for (const { bone, settings } of springs?.joints ?? []) {
    sprung.add(bone);
    // The file gives gravity in its own axes, and three-vrm applies it in the world's.
    settings.gravityDir = settings.gravityDir.clone().applyQuaternion(scene.quaternion);
  }
  let settled = false;

  const setPose = (pose: Pose): void => {
    root.position.fromArray(pose.rootPosition);
    root.quaternion.fromArray(pose.rootRotation);
    for (let node = 0; node < nodes.length; node++) {
      localTransform(translation, rotation, rig, pose, node);
      nodes[node].position.fromArray(translation);
      if (!sprung.has(nodes[node])) nodes[node].quaternion.fromArray(rotation);
    }
    showExpressions(pose.expressions);
  };
  setPose(createPose(rig));

  return {
    object,
    setPose,
    // A mesh of several primitives is a group, with a child for each.
    meshesOf: (node) => [nodes[node], ...nodes[node].children.filter((child) => !avatar.nodes.includes(child))],
    update(seconds) {
      if (!vrm) return;
      vrm.nodeConstraintManager?.update();
      object.updateWorldMatrix(true, true);
      if (!settled || seconds > 10 * LONGEST_STEP) springs?.reset();
      settled = true;
      springs?.update(Math.min(seconds, LONGEST_STEP));
      for (const material of vrm.materials ?? []) if (material instanceof MToonMaterial) material.update(seconds);
    },
    setCorrectNormals(on) {
      normals.enabled.value = on;
    },
    dispose() {
      object.removeFromParent();
      normals.texture.dispose();
      VRMUtils.deepDispose(object);
    },
  };
}
