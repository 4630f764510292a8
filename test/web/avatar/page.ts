// Runs in the browser: gives tests the avatar view and the libraries that users play our exports with.
import * as VRM from '@pixiv/three-vrm';
import * as VRMA from '@pixiv/three-vrm-animation';
import * as THREE from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { loadAvatarView } from '../../../web/avatar/view.js';

const PROBE_SIDE = 256;
const renderer = new THREE.WebGLRenderer({ antialias: true, preserveDrawingBuffer: true });
const bytesOf = async (path) => (await fetch(path)).arrayBuffer();

async function loadGltf(path) {
  const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder);
  loader.register((parser) => new VRM.VRMLoaderPlugin(parser));
  loader.register((parser) => new VRMA.VRMAnimationLoaderPlugin(parser));
  return loader.parseAsync(await bytesOf(path), '');
}

/** The world normal that a mesh's own shader gives each vertex, read back by drawing each vertex on its own pixel. */
function probeNormals(top, mesh) {
  const material = [mesh.material].flat()[0];
  if (!material.userData.probed) {
    const [compile, key] = [material.onBeforeCompile, material.customProgramCacheKey()];
    const append = (source, lines) => `varying vec3 probe;\n${source.replace(/}\s*$/, `${lines}}`)}`;
    material.customProgramCacheKey = () => `${key},probe`;
    material.onBeforeCompile = (shader, ...rest) => {
      compile(shader, ...rest);
      shader.vertexShader = append(
        shader.vertexShader,
        `probe = normalize(transformedNormal);
        vec2 pixel = vec2(gl_VertexID % ${PROBE_SIDE}, gl_VertexID / ${PROBE_SIDE}) + 0.5;
        gl_Position = vec4(pixel * 2.0 / ${PROBE_SIDE}.0 - 1.0, 0.0, 1.0);
        gl_PointSize = 1.0;`,
      );
      shader.fragmentShader = 'varying vec3 probe; void main() { gl_FragColor = vec4(probe, 1.0); }';
    };
    Object.assign(material, { blending: THREE.NoBlending, needsUpdate: true, userData: { probed: true } });
  }
  Object.assign(mesh, { isMesh: false, isPoints: true, material });
  top.traverse((node) => node.layers.set(node === mesh ? 0 : 1));
  const target = new THREE.WebGLRenderTarget(PROBE_SIDE, PROBE_SIDE, { type: THREE.FloatType });
  renderer.setRenderTarget(target);
  renderer.render(top, new THREE.OrthographicCamera());
  const pixels = new Float32Array(PROBE_SIDE ** 2 * 4);
  renderer.readRenderTargetPixels(target, 0, 0, PROBE_SIDE, PROBE_SIDE, pixels);
  renderer.setRenderTarget(null);
  return [...pixels.subarray(0, mesh.geometry.attributes.position.count * 4)].filter((_, at) => at % 4 < 3);
}

/** Maps do not cross into the page. */
const revive = (pose) => ({ ...pose, expressions: new Map(pose.expressions) });

Object.assign(globalThis, { kit: { THREE, VRMA, renderer, bytesOf, loadGltf, loadAvatarView, probeNormals, revive } });
