import * as THREE from 'three';

const ALONG = new THREE.Vector3(0, 1, 0);

const placer = new THREE.Object3D();
const bone = new THREE.Vector3();

/** Balls joined by rods, each to its parent. */
export class Sticks extends THREE.Group {
  private readonly balls: THREE.InstancedMesh;
  private readonly rods: THREE.InstancedMesh;

  constructor(
    private readonly parents: ArrayLike<number>,
    material: THREE.Material = new THREE.MeshStandardMaterial({ roughness: 0.5 }),
  ) {
    super();
    this.balls = new THREE.InstancedMesh(new THREE.SphereGeometry(1, 20, 14), material, parents.length);
    this.rods = new THREE.InstancedMesh(new THREE.CylinderGeometry(1, 1, 1, 10), material, parents.length);
    for (const mesh of [this.balls, this.rods]) {
      mesh.castShadow = true;
      mesh.frustumCulled = false;
      this.add(mesh);
    }
  }

  /** Places one joint, and the rod to its parent. */
  place(
    index: number,
    points: readonly THREE.Vector3[],
    ballRadius: number,
    rodRadius: number,
    color: THREE.Color,
  ): void {
    const point = points[index];
    placer.position.copy(point);
    placer.scale.setScalar(ballRadius);
    placer.updateMatrix();
    this.balls.setMatrixAt(index, placer.matrix);

    bone.subVectors(point, points[this.parents[index]] ?? point);
    placer.position.addScaledVector(bone, -0.5);
    placer.scale.set(rodRadius, bone.length(), rodRadius);
    placer.quaternion.setFromUnitVectors(ALONG, bone.normalize());
    placer.updateMatrix();
    this.rods.setMatrixAt(index, placer.matrix);
    for (const mesh of [this.balls, this.rods]) {
      mesh.setColorAt(index, color);
      mesh.instanceMatrix.needsUpdate = true;
      if (mesh.instanceColor) mesh.instanceColor.needsUpdate = true;
    }
  }
}
