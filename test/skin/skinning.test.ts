import * as THREE from 'three';
import { expect, test } from 'vitest';
import { openAvatar } from '../../src/formats/gltf/avatar.js';
import { openCharacter } from '../../src/formats/open-character.js';
import { skinMatrices, skinPositions } from '../../src/skin/skinning.js';
import { bentPose, largestGap, loadInThree, mannequin } from '../support/gltf.js';
import { needShared } from '../support/needs.js';

async function expectToSkinAsThreeDoes(character) {
  const { rig, looks } = character;
  const pose = bentPose(rig, 1);
  const { gltf, nodes } = await loadInThree(looks.glb);
  looks.gltfNodes.forEach((index, node) => {
    nodes[index].position.fromArray(pose.translations, node * 3);
    nodes[index].quaternion.fromArray(pose.rotations, node * 4);
  });
  gltf.scene.position.fromArray(pose.rootPosition);
  gltf.scene.quaternion.fromArray(pose.rootRotation).multiply(new THREE.Quaternion(...rig.basis.rotation));
  gltf.scene.updateMatrixWorld(true);
  const { meshes } = await openAvatar(character);
  expect(meshes.length).toBeGreaterThan(0);
  for (const { node, mesh, skin, primitive } of meshes) {
    const holder = nodes[looks.gltfNodes[node]];
    const theirs = holder.isMesh
      ? holder
      : holder.children[
          primitive
            .listParents()
            .find((one) => one.listPrimitives)
            .listPrimitives()
            .indexOf(primitive)
        ];
    const shapeWeights = mesh.blendShapes.map((_, shape) => (shape % 10 === 0 ? 0.7 : 0));
    theirs.morphTargetInfluences = shapeWeights;
    const matrices = skinMatrices(new Float64Array(skin.inverseBinds.length), skin, rig, pose);
    const ours = skinPositions(new Float32Array(mesh.positions.length), mesh, matrices, shapeWeights);
    const vertices = Array.from({ length: Math.ceil(ours.length / 21) }, (_, step) => step * 7);
    const wanted = vertices.flatMap((vertex) =>
      theirs.getVertexPosition(vertex, new THREE.Vector3()).applyMatrix4(theirs.matrixWorld).toArray(),
    );
    expect(
      largestGap(
        vertices.flatMap((vertex) => [...ours.subarray(vertex * 3, vertex * 3 + 3)]),
        wanted,
      ),
    ).toBeLessThan(1e-5);
  }
}

test("the mannequin's skinned positions, blend shapes included, are those of three.js", () =>
  expectToSkinAsThreeDoes(mannequin));

test.for([
  'gltf/CesiumMan.glb',
  'gltf/vroid-talkinghead.glb',
  'vrm/cool_loops.vrm',
  'vrm/VRMC_vrm_expressions_isBinary_Overrides.vrm',
])("%s's skinned positions are those of three.js", async (name, context) =>
  expectToSkinAsThreeDoes(await openCharacter(needShared(context, `data/characters/${name}`))),
);
