import * as THREE from 'three';
import { ConvexGeometry } from 'three/addons/geometries/ConvexGeometry.js';
import type { CharacterMessage } from '../../src/protocol/character.js';
import type { WorldPose } from '../../src/rig/kinematics.js';

const COLOR = '#5cc8ff';

/** The convex shapes that keep a character out of itself and the floor. */
export class SolidsView extends THREE.Group {
  private readonly nodes: number[] = [];

  constructor(solids: CharacterMessage['solids']) {
    super();
    const skin = new THREE.MeshBasicMaterial({ color: COLOR, transparent: true, opacity: 0.18, depthWrite: false });
    const edges = new THREE.MeshBasicMaterial({ color: COLOR, wireframe: true });
    // Fewer points enclose nothing.
    for (const { node, points } of solids.filter((solid) => solid.points.length >= 4)) {
      const geometry = new ConvexGeometry(points.map((point) => new THREE.Vector3().fromArray(point)));
      this.add(new THREE.Mesh(geometry, skin).add(new THREE.Mesh(geometry, edges)));
      this.nodes.push(node);
    }
  }

  show({ positions, rotations, scales }: WorldPose): void {
    this.children.forEach((shape, index) => {
      const node = this.nodes[index];
      shape.position.fromArray(positions[node]);
      shape.quaternion.fromArray(rotations[node]);
      shape.scale.fromArray(scales[node]);
    });
  }
}
