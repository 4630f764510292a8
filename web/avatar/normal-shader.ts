import * as THREE from 'three';
import { unitNormals, type SkinMesh } from '../../src/skin/mesh.js';
import { buildNormalWeights } from '../../src/skin/normal-weights.js';

/** The least that WebGL 2 guarantees. */
const TEXTURE_WIDTH = 2048;
/** Two texels an entry: the gradient with the weight, and the joint. */
const ENTRY_FLOATS = 8;

const DECLARATIONS = /* glsl */ `
#include <skinning_pars_vertex>
#ifdef USE_SKINNING
  attribute vec2 normalEntries;
  uniform highp sampler2D normalWeights;
  uniform bool correctNormals;

  vec4 normalTexel(int at) {
    return texelFetch(normalWeights, ivec2(at % ${TEXTURE_WIDTH}, at / ${TEXTURE_WIDTH}), 0);
  }

  // As followSurface in src/skin/normals.ts.
  vec3 followSurface(vec3 unskinned, vec3 plain) {
    mat3 blend = mat3(0.0);
    mat3 slope = mat3(0.0);
    vec3 origin = vec3(0.0);
    int first = int(normalEntries.x);
    for (int entry = first; entry < int(normalEntries.y); entry++) {
      vec4 weight = normalTexel(2 * entry);
      mat4 joint = getBoneMatrix(normalTexel(2 * entry + 1).x) * bindMatrix;
      vec3 moved = (joint * vec4(position, 1.0)).xyz;
      // The gradients add up to zero, so any origin will do, and a near one keeps the precision.
      if (entry == first) origin = moved;
      blend += weight.w * mat3(joint);
      slope += outerProduct(moved - origin, weight.xyz);
    }
    mat3 jacobian = mat3(bindMatrixInverse) * (blend + slope);
    vec3 along = cross(unskinned, abs(unskinned.z) > abs(unskinned.x) + abs(unskinned.y) ? vec3(1, 0, 0) : vec3(0, 0, 1));
    vec3 turned = cross(jacobian * along, jacobian * cross(unskinned, along));
    if (dot(turned, turned) == 0.0) return plain;
    return normalize(determinant(mat3(bindMatrixInverse) * blend) < 0.0 ? -turned : turned);
  }
#endif`;

const SKIN_NORMAL = /* glsl */ `
vec3 unskinnedNormal = objectNormal;
#include <skinnormal_vertex>
#ifdef USE_SKINNING
  if (correctNormals) objectNormal = followSurface(unskinnedNormal, objectNormal);
#endif`;

export interface NormalCorrection {
  readonly enabled: { value: boolean };
  readonly texture: THREE.DataTexture;
}

type Attribute = THREE.BufferAttribute | THREE.InterleavedBufferAttribute;

function toSkinMesh(geometry: THREE.BufferGeometry, unpacked: Map<Attribute, Float32Array>): SkinMesh {
  // The primitives of one mesh often share their attributes.
  const floats = (name: string): Float32Array => {
    const attribute = geometry.getAttribute(name);
    const { count, itemSize } = attribute;
    const values =
      unpacked.get(attribute) ??
      new Float32Array(count * itemSize).map((_, at) =>
        attribute.getComponent(Math.floor(at / itemSize), at % itemSize),
      );
    unpacked.set(attribute, values);
    return values;
  };
  const positions = floats('position');
  const triangles = Uint32Array.from(geometry.index?.array ?? new Array(positions.length / 3).keys());
  const normals = unitNormals(floats('normal'), positions, triangles);
  const joints = Uint16Array.from(floats('skinIndex'));
  return { positions, normals, triangles, influences: 4, joints, weights: floats('skinWeight'), blendShapes: [] };
}

function patchMaterial(material: THREE.Material, { enabled, texture }: NormalCorrection): void {
  const compile = material.onBeforeCompile.bind(material);
  const keyOf = material.customProgramCacheKey.bind(material);
  material.customProgramCacheKey = () => `${keyOf()},normals`;
  material.onBeforeCompile = (shader, renderer) => {
    compile(shader, renderer);
    shader.uniforms.correctNormals = enabled;
    shader.uniforms.normalWeights = { value: texture };
    shader.vertexShader = shader.vertexShader
      .replace('#include <skinning_pars_vertex>', DECLARATIONS)
      .replace('#include <skinnormal_vertex>', SKIN_NORMAL);
  };
}

/** Gives skinned meshes the normals of src/skin. One without normals is shaded flat, which is right as it is. */
export function correctNormals(meshes: readonly THREE.SkinnedMesh[]): NormalCorrection {
  const smooth = meshes.filter(({ geometry }) =>
    ['normal', 'skinIndex', 'skinWeight'].every((name) => geometry.hasAttribute(name)),
  );
  const unpacked = new Map<Attribute, Float32Array>();
  const parts = [...new Set(smooth.map((mesh) => mesh.skeleton))].flatMap((skeleton) => {
    const geometries = [...new Set(smooth.filter((mesh) => mesh.skeleton === skeleton).map((mesh) => mesh.geometry))];
    const weights = buildNormalWeights(geometries.map((geometry) => toSkinMesh(geometry, unpacked)));
    return geometries.map((geometry, index) => ({ geometry, ...weights[index] }));
  });

  const entries = parts.reduce((sum, part) => sum + part.joints.length, 1);
  const height = Math.ceil((2 * entries) / TEXTURE_WIDTH);
  const data = new Float32Array(TEXTURE_WIDTH * height * 4);
  let offset = 0;
  for (const { geometry, starts, joints, weights, gradients } of parts) {
    const ranges = new Float32Array(2 * (starts.length - 1)).map((_, at) => offset + starts[(at + 1) >> 1]);
    geometry.setAttribute('normalEntries', new THREE.BufferAttribute(ranges, 2));
    joints.forEach((joint, entry) => {
      data.set([...gradients.subarray(entry * 3, entry * 3 + 3), weights[entry], joint], offset++ * ENTRY_FLOATS);
    });
  }
  const texture = new THREE.DataTexture(data, TEXTURE_WIDTH, height, THREE.RGBAFormat, THREE.FloatType);
  texture.needsUpdate = true;

  const correction = { enabled: { value: true }, texture };
  for (const material of new Set(smooth.flatMap((mesh) => mesh.material))) {
    // An outline is pushed out along the normals, and would tear where a joint folds the surface over.
    if (!('isOutline' in material && material.isOutline)) patchMaterial(material, correction);
  }
  return correction;
}
