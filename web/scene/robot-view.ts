import * as THREE from 'three';
import { ColladaLoader } from 'three/addons/loaders/ColladaLoader.js';
import { MTLLoader } from 'three/addons/loaders/MTLLoader.js';
import { OBJLoader } from 'three/addons/loaders/OBJLoader.js';
import { STLLoader } from 'three/addons/loaders/STLLoader.js';
import URDFLoader from 'urdf-loader';
import { NodeKind, type Rig } from '../../src/rig/rig.js';
import { discard, isMesh, type CharacterView } from './view.js';

/** urdf-loader makes Phong materials, and reads a URDF's sRGB colours as linear. */
function restyle(material: THREE.Material): THREE.Material {
  const { color, opacity } = material as THREE.MeshPhongMaterial;
  return new THREE.MeshStandardMaterial({
    color: color.clone().convertSRGBToLinear(),
    opacity,
    transparent: opacity < 1,
    roughness: 0.42,
    metalness: 0.15,
  });
}

async function loadObj(url: string, material: THREE.Material): Promise<THREE.Object3D> {
  const text = await (await fetch(url)).text();
  const library = /^mtllib[ \t]+(.+?)\s*$/m.exec(text)?.[1];
  const materials =
    library &&
    (await new MTLLoader().loadAsync(new URL(library, new URL(url, location.href)).href).catch(() => undefined));
  if (materials) return new OBJLoader().setMaterials(materials).parse(text);
  const object = new OBJLoader().parse(text);
  object.traverse((part) => isMesh(part) && (part.material = material));
  return object;
}

async function loadMesh(url: string, material: THREE.Material): Promise<THREE.Object3D> {
  if (/\.obj$/i.test(url)) return loadObj(url, material);
  if (/\.glb$/i.test(url)) {
    const { withGltfLoader } = await import('../avatar/load.js');
    return new THREE.Group().add((await withGltfLoader((loader) => loader.loadAsync(url))).scene.rotateX(Math.PI / 2));
  }
  if (/\.dae$/i.test(url))
    return (await new ColladaLoader().loadAsync(url))?.scene ?? Promise.reject(new Error('not COLLADA'));
  const geometry = await new STLLoader().loadAsync(url);
  // Some exporters write zeros for the normals.
  geometry.computeVertexNormals();
  return new THREE.Mesh(geometry, material);
}

/** Shows a URDF character. Its link `n3` and joint `j3` are node 3 of the Rig. */
export async function loadRobotView(url: string, rig: Rig, warn: (message: string) => void): Promise<CharacterView> {
  const loader = new URDFLoader();
  const loading: Promise<void>[] = [];
  loader.workingPath = THREE.LoaderUtils.extractUrlBase(url);
  loader.loadMeshCb = (path, _manager, material, done) => {
    const name = decodeURIComponent(path.split('/').pop() ?? '');
    loading.push(
      loadMesh(path, restyle(material)).then(done, () => warn(`The mesh "${name}" is damaged, so it is not drawn.`)),
    );
  };
  const robot = loader.parse(await (await fetch(url)).text());
  robot.traverse((part) => isMesh(part) && (part.material = restyle(part.material as THREE.Material)));
  await Promise.all(loading);
  robot.traverse((part) => {
    part.castShadow = part.receiveShadow = isMesh(part);
    if (part instanceof THREE.Light) part.visible = false;
  });
  for (const joint of Object.values(robot.joints)) joint.ignoreLimits = true;
  const free = rig.names.flatMap((_name, node) => (rig.kinds[node] === NodeKind.free ? [node] : []));

  // A URDF cannot say how its root link is mounted.
  robot.position.fromArray(rig.restTranslations);
  robot.quaternion.fromArray(rig.restRotations);
  const root = new THREE.Group().add(robot);
  const object = new THREE.Group().add(root);

  return {
    object,
    setPose(pose) {
      root.position.fromArray(pose.rootPosition);
      root.quaternion.fromArray(pose.rootRotation);
      rig.joints.forEach(({ node }, index) => robot.joints[`j${node}`].setJointValue(pose.values[index]));
      for (const node of free) {
        robot.joints[`j${node}`].position.fromArray(pose.translations, node * 3);
        robot.joints[`j${node}`].quaternion.fromArray(pose.rotations, node * 4);
      }
    },
    dispose: () => discard(object),
  };
}
