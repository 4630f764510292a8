import * as THREE from 'three';
import { openAvatar } from '../src/formats/gltf/avatar.js';
import { buildNormalWeights } from '../src/skin/normal-weights.js';
import { skinNormals } from '../src/skin/normals.js';
import { skinMatrices, skinPositions } from '../src/skin/skinning.js';
import { normalErrors, ownAnimation } from '../test/skin/normal-error.js';
import { bentPose, loadInThree, mannequin } from '../test/support/gltf.js';
import { report, sharedOrSkip } from './report.js';

function milliseconds(work: () => void) {
  const runs = Array.from({ length: 30 }, () => {
    const start = performance.now();
    work();
    return performance.now() - start;
  });
  return Math.min(...runs);
}

const [{ mesh, skin }] = (await openAvatar(mannequin)).meshes;
const matrices = skinMatrices(
  new Float64Array(skin.inverseBinds.length),
  skin,
  mannequin.rig,
  bentPose(mannequin.rig, 1),
);
const out = new Float32Array(mesh.positions.length);
const [normalWeights] = buildNormalWeights([mesh]);
const theirs = (await loadInThree(mannequin.looks.glb)).gltf.scene.getObjectByName('Shell');
const point = new THREE.Vector3();
const ours = milliseconds(() => skinPositions(out, mesh, matrices));
const three = milliseconds(() => {
  for (let vertex = 0; vertex < out.length / 3; vertex++) theirs.getVertexPosition(vertex, point);
});
report(`positions of ${out.length / 3} vertices`, ours, 'ms');
report("three.js's getVertexPosition over ours", three / ours, '×');
report(
  'corrected normals',
  milliseconds(() => skinNormals(out, mesh, matrices, { normalWeights })),
  'ms',
);

const cesium = await ownAnimation(sharedOrSkip('data/characters/gltf/CesiumMan.glb'));
for (const authored of [false, true]) {
  const errors = normalErrors(cesium.mesh, cesium.frames, { authored });
  const which = `CesiumMan, rest normals ${authored ? 'as authored' : 'from the faces'}`;
  for (const [treatment, error] of Object.entries(errors)) report(`${which}, ${treatment}`, error, '°');
  if (!authored) report(`${which}, gradient over plain`, errors.gradient / errors.plain, '', { atMost: 1 / 3 });
}
const unmoved = cesium.frames[0].map((_, at) => Number((at % 16) % 5 === 0));
report(
  'CesiumMan, the authored normals in the bind pose',
  normalErrors(cesium.mesh, [unmoved], { authored: true }).plain,
  '°',
);
