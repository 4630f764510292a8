import * as THREE from 'three';

const BACKDROP = new THREE.Color('#12151d');
/** The floor's half width, in multiples of the scene's size. */
const REACH = 14;

function gridTexture(): THREE.Texture {
  const pixels = 256;
  const canvas = Object.assign(document.createElement('canvas'), { width: pixels, height: pixels });
  const context = canvas.getContext('2d');
  if (context) {
    context.fillStyle = '#6f7585';
    context.fillRect(0, 0, pixels, pixels);
    context.fillStyle = '#585d6b';
    context.fillRect(2, 2, pixels - 4, pixels - 4);
  }
  const texture = new THREE.CanvasTexture(canvas);
  texture.wrapS = texture.wrapT = THREE.RepeatWrapping;
  texture.colorSpace = THREE.SRGBColorSpace;
  texture.anisotropy = 8;
  return texture;
}

/** The floor, the lights and the backdrop. They keep up with the character, so that it never walks out of them. */
export class FloorAndLights {
  private readonly key = new THREE.DirectionalLight('#fff4e4', 3);
  private readonly grid = gridTexture();
  private readonly tiles = new THREE.MeshLambertMaterial({ map: this.grid });
  private readonly shadowOnly = new THREE.ShadowMaterial({ opacity: 0.3 });
  private readonly floor = new THREE.Mesh<THREE.PlaneGeometry, THREE.Material>(
    new THREE.PlaneGeometry(2, 2),
    this.tiles,
  );
  private readonly fog = new THREE.Fog(BACKDROP);

  constructor(private readonly scene: THREE.Scene) {
    const sky = new THREE.HemisphereLight('#eef2ff', '#6a6058', 1.3);
    sky.position.set(0, 0, 1);
    const rim = new THREE.DirectionalLight('#8fb8ff', 1.3);
    rim.position.set(-3, -2, 1.2);
    this.key.castShadow = true;
    this.key.shadow.mapSize.setScalar(2048);
    this.key.shadow.radius = 3;
    this.floor.receiveShadow = true;
    scene.add(sky, rim, this.key, this.key.target, this.floor);
  }

  /** A character's `size`, the `radius` within which all stand, and the camera's `distance` are in metres. */
  update(
    centre: THREE.Vector3,
    size: number,
    radius: number,
    distance: number,
    ground: 'tiles' | 'shadow' | 'none',
  ): void {
    const { key, floor, scene } = this;
    const transparent = ground !== 'tiles';
    const lit = size + radius / 2;
    key.target.position.set(centre.x, centre.y, 0);
    key.position.set(3.2, 1.5, 3.6).multiplyScalar(lit).add(key.target.position);
    key.shadow.normalBias = 0.006 * lit;
    Object.assign(key.shadow.camera, {
      left: -2 * lit,
      right: 2 * lit,
      bottom: -2 * lit,
      top: 2 * lit,
      near: lit,
      far: 9 * lit,
    });
    key.shadow.camera.updateProjectionMatrix();

    // The floor moves in whole cells, so that its lines stand still. A cell is half a metre beside a person.
    const cell = 2 ** Math.round(Math.log2(size / 3.4));
    const cells = Math.ceil((REACH * Math.max(size, distance / 3)) / cell);
    floor.position.set(Math.round(centre.x / cell) * cell, Math.round(centre.y / cell) * cell, 0);
    floor.scale.setScalar(cells * cell);
    this.grid.repeat.setScalar(2 * cells);
    floor.visible = ground !== 'none';
    floor.material = transparent ? this.shadowOnly : this.tiles;
    Object.assign(this.fog, { near: distance + radius + 0.4 * size, far: distance + radius + 4.5 * size });
    scene.fog = transparent ? null : this.fog;
    scene.background = transparent ? null : BACKDROP;
  }
}
