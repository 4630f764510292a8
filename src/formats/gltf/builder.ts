import { unitNormals, type SkinMesh } from '../../skin/mesh.js';
import { boundsOf, remembered, type Image, type MeshMaterial, type Triangles } from '../mesh/mesh.js';
import { WIDTHS } from './check.js';
import { padded, type Asset } from './container.js';
import { parseGltfJson, type AccessorJson, type GltfJson, type NodeJson } from './json.js';

const VERTEX_DATA = 34962;
const INDEX_DATA = 34963;
const USUAL_ROUGHNESS = 0.6;

/** Triangles with a material, and perhaps four joints and weights a vertex and blend shapes. */
type Part = Triangles & Partial<Pick<SkinMesh, 'joints' | 'weights' | 'blendShapes'>> & { material: MeshMaterial };

/** Adds data to a glTF. What is there already keeps its indices, which VRM and other extensions rely on. */
export class AssetBuilder {
  readonly json: GltfJson;
  private readonly pieces: { readonly offset: number; readonly bytes: Uint8Array }[] = [];
  private readonly indices = new Map<Image | MeshMaterial, number>();
  private length = 0;

  /** Takes over `start`, whose JSON it changes. */
  constructor(start?: Asset) {
    this.json = start?.json ?? parseGltfJson({ asset: { version: '2.0', generator: 'Standin' } }, 'a new glTF');
    if (start) this.addBytes(start.binary);
  }

  /** Returns their offset in the first buffer. */
  addBytes(bytes: Uint8Array): number {
    const offset = padded(this.length);
    this.pieces.push({ offset, bytes });
    this.length = offset + bytes.length;
    return offset;
  }

  addView(data: ArrayBufferView, target?: number): number {
    const byteOffset = this.addBytes(new Uint8Array(data.buffer, data.byteOffset, data.byteLength));
    return this.json.bufferViews.push({ buffer: 0, byteOffset, byteLength: data.byteLength, target }) - 1;
  }

  /** glTF wants `bounds` on positions and key times. */
  addAccessor(
    values: Float32Array | Uint16Array | Uint32Array,
    type: AccessorJson['type'],
    { target, bounds = false }: { target?: number; bounds?: boolean } = {},
  ): number {
    const width = WIDTHS[type];
    const accessor: AccessorJson = {
      bufferView: this.addView(values, target),
      componentType: values instanceof Float32Array ? 5126 : values instanceof Uint16Array ? 5123 : 5125,
      count: values.length / width,
      type,
    };
    return this.json.accessors.push(bounds ? { ...accessor, ...boundsOf(values, width) } : accessor) - 1;
  }

  /** A node with no parent joins the first scene. */
  addNode(node: NodeJson, parent = -1): number {
    const { nodes, scenes } = this.json;
    this.json.scene ??= 0;
    (parent < 0 ? (scenes[0].nodes ??= []) : (nodes[parent].children ??= [])).push(nodes.length);
    return nodes.push(node) - 1;
  }

  /** Adds a primitive to a node's mesh. */
  addPart(node: number, { positions, normals, uvs, indices, joints, weights, blendShapes = [], material }: Part): void {
    const { nodes, meshes } = this.json;
    const target = VERTEX_DATA;
    const points = (values: Float32Array): number => this.addAccessor(values, 'VEC3', { target, bounds: true });
    const attributes: Record<string, number> = { POSITION: points(positions) };
    if (normals) attributes.NORMAL = this.addAccessor(unitNormals(normals, positions, indices), 'VEC3', { target });
    if (uvs && material.texture) attributes.TEXCOORD_0 = this.addAccessor(uvs, 'VEC2', { target });
    if (joints) attributes.JOINTS_0 = this.addAccessor(joints, 'VEC4', { target });
    if (weights) attributes.WEIGHTS_0 = this.addAccessor(weights, 'VEC4', { target });
    const shapes = blendShapes.length > 0 ? blendShapes : undefined;
    const extras = shapes && { targetNames: shapes.map(({ name }) => name) };
    meshes[(nodes[node].mesh ??= meshes.push({ name: nodes[node].name, primitives: [], extras }) - 1)].primitives.push({
      attributes,
      indices: this.addAccessor(indices, 'SCALAR', { target: INDEX_DATA }),
      material: remembered(this.indices, material, () => this.addMaterial(material)),
      targets: shapes?.map((shape) => ({ POSITION: points(shape.positions) })),
    });
  }

  private addMaterial({ name, color, texture, isCutOut, roughness = USUAL_ROUGHNESS }: MeshMaterial): number {
    const { materials, images } = this.json;
    const addTexture = ({ name: label, mimeType, bytes }: Image): number => {
      const source = images.push({ name: label, mimeType, bufferView: this.addView(bytes) }) - 1;
      return ((this.json.textures ??= []) as object[]).push({ source }) - 1;
    };
    const baseColorTexture = texture && { index: remembered(this.indices, texture, () => addTexture(texture)) };
    const surface = { baseColorFactor: color, baseColorTexture, metallicFactor: 0, roughnessFactor: roughness };
    const alphaMode = color[3] < 1 ? 'BLEND' : isCutOut ? 'MASK' : 'OPAQUE';
    return materials.push({ name, pbrMetallicRoughness: surface, alphaMode }) - 1;
  }

  finish(): Asset {
    const binary = new Uint8Array(this.length);
    for (const { offset, bytes } of this.pieces) binary.set(bytes, offset);
    if (this.length > 0) this.json.buffers[0] = { byteLength: this.length };
    return { json: this.json, binary };
  }
}
