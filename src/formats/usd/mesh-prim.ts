import { newMat4 } from '../../math/matrices.js';
import { boundsOf, pick, remembered } from '../mesh/mesh.js';
import { uvName, type Material, type MaterialLibrary } from './material.js';
import { Namer } from './names.js';
import type { Surface } from './surface.js';
import { array, list, matrix, strings, withMetadata, type Entry, type Prim } from './text.js';

/** Offsets below these round to zero in the text. */
const LEAST_OFFSET = 5e-7;
const LEAST_NORMAL_OFFSET = 5e-5;

/** `vertices` has the vertex of each point. */
function shapePrim(shape: Surface['shapes'][number], vertices: readonly number[], withNormals: boolean): Prim {
  const normals = withNormals ? shape.normals : undefined;
  const exceeds = (offsets: Float32Array, vertex: number, least: number): boolean =>
    Math.abs(offsets[vertex * 3]) + Math.abs(offsets[vertex * 3 + 1]) + Math.abs(offsets[vertex * 3 + 2]) > least;
  const points: number[] = [];
  vertices.forEach((vertex, point) => {
    if (exceeds(shape.positions, vertex, LEAST_OFFSET) || (normals && exceeds(normals, vertex, LEAST_NORMAL_OFFSET)))
      points.push(point);
  });
  // With no indices at all, USD would expect an offset for every point.
  if (points.length === 0) points.push(0);
  const moved = points.map((point) => vertices[point]);
  return {
    type: 'BlendShape',
    name: shape.name,
    label: shape.label,
    body: [
      `uniform int[] pointIndices = ${array(points)}`,
      `uniform vector3f[] offsets = ${array(pick(shape.positions, 3, moved), 3)}`,
      normals && `uniform vector3f[] normalOffsets = ${array(pick(normals, 3, moved), 3, 4)}`,
    ],
  };
}

function skinEntries(surface: Surface, vertices: readonly number[], skeleton: string): Entry[] {
  const { influences, joints, weights, shapes, normals, leaders } = surface;
  const each = [`elementSize = ${influences}`, 'interpolation = "vertex"'];
  const names = shapes.map(({ name }) => name);
  return [
    `rel skel:skeleton = <${skeleton}>`,
    `matrix4d primvars:skel:geomBindTransform = ${matrix(newMat4())}`,
    withMetadata(`int[] primvars:skel:jointIndices = ${array(pick(joints, influences, vertices))}`, ...each),
    withMetadata(`float[] primvars:skel:jointWeights = ${array(pick(weights, influences, vertices), 1, 7)}`, ...each),
    names.length > 0 && `uniform token[] skel:blendShapes = ${strings(names)}`,
    names.length > 0 && `rel skel:blendShapeTargets = ${list(names.map((name) => `<${name}>`))}`,
    // UsdSkel has offsets only for normals that belong to points.
    ...shapes.map((shape) => shapePrim(shape, vertices, !leaders && normals !== undefined)),
  ];
}

function materialEntries({ materials, shapes }: Surface, library: MaterialLibrary): Entry[] {
  const faces = new Map<Material, number[]>();
  materials.forEach((material, face) => remembered(faces, material, () => []).push(face));
  const names = new Namer(...shapes.map(({ name }) => name));
  const subsets = [...(faces.size > 1 ? faces : [])].map(([material, own]): Prim => {
    const { name, binding } = library.use(material);
    const family = ['uniform token elementType = "face"', 'uniform token familyName = "materialBind"'];
    const body = [...family, `int[] indices = ${array(own)}`, binding];
    return { type: 'GeomSubset', name: names.take(name, 'subset'), schemas: ['MaterialBindingAPI'], body };
  });
  return [
    // Readers that know no subsets use this for every face.
    library.use(materials[0]).binding,
    materials.some(({ doubleSided }) => doubleSided) && 'uniform bool doubleSided = 1',
    subsets.length > 0 && 'uniform token subsetFamily:materialBind:familyType = "partition"',
    ...subsets,
  ];
}

/** `skeleton` is the path of the Skeleton that deforms it. */
export function meshPrim(name: string, surface: Surface, library: MaterialLibrary, skeleton?: string): Prim {
  const { positions, normals, colors, indices, leaders } = surface;
  const corners = leaders ? indices.map((vertex) => leaders[vertex]) : indices;
  const vertices = leaders ? [...new Set(corners.toSorted())] : [...new Array<void>(positions.length / 3).keys()];
  const pointOf = new Uint32Array(positions.length / 3);
  vertices.forEach((vertex, point) => (pointOf[vertex] = point));
  const points = pick(positions, 3, vertices);

  const varying = (declaration: string, values: Float32Array, width: number, decimals: number): Entry =>
    withMetadata(
      `${declaration} = ${array(leaders ? pick(values, width, indices) : values, width, decimals)}`,
      `interpolation = "${leaders ? 'faceVarying' : 'vertex'}"`,
    );
  const upright = (uvs: Float32Array): Float32Array => uvs.map((value, at) => (at % 2 === 0 ? value : 1 - value));
  const entries = [
    `float3[] extent = ${array(Object.values(boundsOf(points, 3)).flat(), 3)}`,
    'uniform token subdivisionScheme = "none"',
    `int[] faceVertexCounts = ${list(new Array<string>(indices.length / 3).fill('3'))}`,
    `int[] faceVertexIndices = ${array(corners.map((vertex) => pointOf[vertex]))}`,
    `point3f[] points = ${array(points, 3)}`,
    normals && varying('normal3f[] normals', normals, 3, 4),
    colors && varying('color3f[] primvars:displayColor', colors, 3, 4),
    ...surface.uvs.map((uvs, set) => varying(`texCoord2f[] primvars:${uvName(set)}`, upright(uvs), 2, 6)),
    ...materialEntries(surface, library),
    ...(skeleton ? skinEntries(surface, vertices, skeleton) : []),
  ];
  return {
    type: 'Mesh',
    name,
    label: surface.name,
    schemas: skeleton ? ['SkelBindingAPI', 'MaterialBindingAPI'] : ['MaterialBindingAPI'],
    body: entries.toSorted((a, b) => Number(typeof a === 'object') - Number(typeof b === 'object')),
  };
}
