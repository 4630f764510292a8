import { InputError } from '../../errors.js';
import { LIMITS } from '../../limits.js';
import { damaged, meshoptOf, type AccessorJson, type GltfJson } from './json.js';

export const WIDTHS = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT2: 4, MAT3: 9, MAT4: 16 } as const;
const COMPONENT_BYTES = { 5120: 1, 5121: 1, 5122: 2, 5123: 2, 5125: 4, 5126: 4 } as const;

const bytesEach = (accessor: AccessorJson): number => WIDTHS[accessor.type] * COMPONENT_BYTES[accessor.componentType];

type Table = 'nodes' | 'meshes' | 'skins' | 'accessors' | 'bufferViews' | 'buffers' | 'materials' | 'scenes';

/** Refuses references to nothing, data that lies outside its buffer, and nodes that do not form trees. */
export function checkGltf(json: GltfJson, file: string): void {
  const refer = (place: string, table: Table, ...indices: (number | undefined)[]): void => {
    const missing = indices.find((index) => index !== undefined && index >= json[table].length);
    if (missing !== undefined) throw damaged(file, place, `it refers to ${table}[${missing}], which does not exist`);
  };
  const fit = (place: string, table: 'buffers' | 'bufferViews', index: number, end: number): void => {
    refer(place, table, index);
    if (end > json[table][index].byteLength) throw damaged(file, place, `it runs past the end of ${table}[${index}]`);
  };

  let expanded = 0;
  json.bufferViews.forEach((view, index) => {
    const packed = meshoptOf(view);
    for (const part of packed ? [view, packed] : [view])
      fit(`bufferViews[${index}]`, 'buffers', part.buffer, (part.byteOffset ?? 0) + part.byteLength);
    if (packed) expanded += packed.count * packed.byteStride;
  });
  json.accessors.forEach((accessor, index) => {
    const [place, size] = [`accessors[${index}]`, bytesEach(accessor)];
    const { bufferView, byteOffset = 0, count, sparse } = accessor;
    expanded += count * size;
    if (bufferView !== undefined) {
      const stride = json.bufferViews.at(bufferView)?.byteStride ?? size;
      fit(place, 'bufferViews', bufferView, byteOffset + stride * (count - 1) + size);
    }
    if (!sparse) return;
    const { indices, values } = sparse;
    const indexBytes = sparse.count * COMPONENT_BYTES[indices.componentType];
    fit(place, 'bufferViews', indices.bufferView, (indices.byteOffset ?? 0) + indexBytes);
    fit(place, 'bufferViews', values.bufferView, (values.byteOffset ?? 0) + sparse.count * size);
  });
  if (expanded > LIMITS.gltfUnpackedBytes) {
    const cause = `its meshes and animations unpack to more than the limit of ${LIMITS.gltfUnpackedBytes / 2 ** 20} MiB`;
    throw new InputError({ file, cause, remedy: 'Simplify it, or remove blend shapes that it does not need.' });
  }

  refer('scene', 'scenes', json.scene);
  json.scenes.forEach(({ nodes }, index) => nodes?.forEach((node) => refer(`scenes[${index}]`, 'nodes', node)));
  json.images.forEach((image, index) => refer(`images[${index}]`, 'bufferViews', image.bufferView));
  json.nodes.forEach((node, index) => {
    node.children?.forEach((child) => refer(`nodes[${index}]`, 'nodes', child));
    refer(`nodes[${index}]`, 'meshes', node.mesh);
    refer(`nodes[${index}]`, 'skins', node.skin);
  });
  json.skins.forEach(({ joints, skeleton, inverseBindMatrices }, index) => {
    for (const node of [skeleton, ...joints]) refer(`skins[${index}]`, 'nodes', node);
    refer(`skins[${index}]`, 'accessors', inverseBindMatrices);
    const matrices = inverseBindMatrices === undefined ? undefined : json.accessors[inverseBindMatrices];
    if (matrices && (matrices.type !== 'MAT4' || matrices.count < joints.length))
      throw damaged(file, `skins[${index}]`, 'it does not have an inverse bind matrix for each joint');
  });
  json.meshes.forEach(({ primitives }, index) => {
    for (const { attributes, targets = [], indices, material } of primitives) {
      const perVertex = [attributes, ...targets].flatMap((set) => Object.values(set));
      for (const accessor of [indices, ...perVertex]) refer(`meshes[${index}]`, 'accessors', accessor);
      refer(`meshes[${index}]`, 'materials', material);
      if (new Set(perVertex.map((accessor) => json.accessors[accessor].count)).size > 1)
        throw damaged(file, `meshes[${index}]`, 'its attributes disagree on the number of vertices');
    }
  });
  json.animations.forEach(({ channels, samplers }, index) => {
    for (const { input, output } of samplers) refer(`animations[${index}]`, 'accessors', input, output);
    for (const { sampler, target } of channels) {
      refer(`animations[${index}]`, 'nodes', target.node);
      if (sampler >= samplers.length) throw damaged(file, `animations[${index}]`, `it has no sampler ${sampler}`);
    }
  });
  checkTrees(json, file);
}

function checkTrees({ nodes }: GltfJson, file: string): void {
  if (nodes.length > LIMITS.rigNodes) {
    const cause = `it has ${nodes.length} nodes, and the limit is ${LIMITS.rigNodes}`;
    throw new InputError({ file, cause, remedy: 'Export the character alone.' });
  }
  const parents = new Map<number, number>();
  nodes.forEach((node, parent) => {
    for (const child of node.children ?? []) {
      if (parents.has(child)) throw damaged(file, `nodes[${child}]`, 'it has two parents');
      parents.set(child, parent);
    }
  });
  for (const start of parents.keys()) {
    for (let node = parents.get(start), depth = 1; node !== undefined; node = parents.get(node), depth++) {
      if (node === start) throw damaged(file, `nodes[${start}]`, 'it is its own ancestor');
      if (depth > LIMITS.nestingDepth)
        throw damaged(file, `nodes[${start}]`, `it lies in a loop, or more than ${LIMITS.nestingDepth} nodes deep`);
    }
  }
}
