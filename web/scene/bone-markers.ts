import * as THREE from 'three';
import type { WorldPose } from '../../src/rig/kinematics.js';
import type { Rig } from '../../src/rig/rig.js';
import { Sticks } from './sticks.js';

const BONE = new THREE.Color('#5cc8ff');
const MARKED = new THREE.Color('#ffd23f');
/** Of a ball, as a share of the character's size. */
const RADIUS = 0.008;

/** An avatar's bones, drawn through its skin, so that a person can see and pick one. */
export class BoneMarkers extends Sticks {
  private readonly points: THREE.Vector3[];

  constructor(
    rig: Rig,
    private readonly bones: readonly number[],
    private readonly size: number,
  ) {
    super(
      bones.map((node) => bones.indexOf(rig.parents[node])),
      new THREE.MeshBasicMaterial({ depthTest: false, transparent: true }),
    );
    this.points = bones.map(() => new THREE.Vector3());
    for (const mesh of this.children) [mesh.castShadow, mesh.renderOrder] = [false, 1000];
  }

  show({ positions }: WorldPose, marked: number | undefined): void {
    this.bones.forEach((node, index) => this.points[index].fromArray(positions[node]));
    this.bones.forEach((node, index) => {
      const radius = RADIUS * this.size;
      this.place(
        index,
        this.points,
        node === marked ? 2.5 * radius : radius,
        radius / 4,
        node === marked ? MARKED : BONE,
      );
    });
  }

  /** The node of the bone that is drawn nearest to a ray. */
  nearestTo(ray: THREE.Ray): number {
    const distances = this.points.map((point) => ray.distanceToPoint(this.localToWorld(point.clone())));
    return this.bones[distances.indexOf(Math.min(...distances))];
  }
}
