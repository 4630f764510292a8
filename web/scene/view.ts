import * as THREE from 'three';
import type { Pose } from '../../src/rig/pose.js';

/** One copy of a character in the scene. */
export interface CharacterView {
  /** In the world's frame: metres, z up. */
  readonly object: THREE.Object3D;
  setPose(pose: Pose): void;
  /** The objects that are a node's own meshes, without those of the nodes below it. */
  meshesOf?(node: number): THREE.Object3D[];
  update?(seconds: number): void;
  setCorrectNormals?(on: boolean): void;
  dispose(): void;
}

export function isMesh(object: THREE.Object3D): object is THREE.Mesh {
  return object instanceof THREE.Mesh;
}

/** Takes an object out of the scene, and frees what the GPU holds for it. */
export function discard(object: THREE.Object3D): void {
  object.removeFromParent();
  object.traverse((part) => {
    if (!isMesh(part)) return;
    part.geometry.dispose();
    for (const material of [part.material].flat()) {
      for (const value of Object.values(material)) if (value instanceof THREE.Texture) value.dispose();
      material.dispose();
    }
  });
}
