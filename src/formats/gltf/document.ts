import { GLB_BUFFER, Logger, NodeIO, type Accessor, type Document, type GLTF } from '@gltf-transform/core';
import { messageOf } from '../../errors.js';
import type { Asset } from './container.js';
import { AssetBuilder } from './builder.js';
import { damaged, meshoptOf } from './json.js';

const DRACO = 'KHR_draco_mesh_compression';

async function unpackMeshopt({ json, binary }: Asset): Promise<Asset> {
  if (!json.bufferViews.some(meshoptOf)) return { json, binary };
  const { MeshoptDecoder } = await import('meshoptimizer/decoder');
  await MeshoptDecoder.ready;
  const builder = new AssetBuilder({ json: { ...json, buffers: [] }, binary });
  builder.json.bufferViews = json.bufferViews.map((view) => {
    const packed = meshoptOf(view);
    if (!packed) return view;
    const { count, byteStride, byteOffset = 0, byteLength, mode, filter } = packed;
    const bytes = new Uint8Array(count * byteStride);
    const source = binary.subarray(byteOffset, byteOffset + byteLength);
    MeshoptDecoder.decodeGltfBuffer(bytes, count, byteStride, source, mode, filter);
    return { buffer: 0, byteOffset: builder.addBytes(bytes), byteLength: bytes.length, byteStride: view.byteStride };
  });
  return builder.finish();
}

/** The asset as a gltf-transform Document, for reading: it lacks the VRM data. */
export async function toDocument(asset: Asset, file: string): Promise<Document> {
  const { ALL_EXTENSIONS } = await import('@gltf-transform/extensions');
  const readable = ALL_EXTENSIONS.filter(({ EXTENSION_NAME }) => !EXTENSION_NAME.endsWith('meshopt_compression'));
  const io = new NodeIO().setLogger(new Logger(Logger.Verbosity.SILENT)).registerExtensions(readable);
  const isPacked = asset.json.extensionsUsed.includes(DRACO);
  if (isPacked)
    io.registerDependencies({ 'draco3d.decoder': await (await import('draco3dgltf')).createDecoderModule() });
  try {
    const { json, binary } = await unpackMeshopt(asset);
    // The reader rewrites textures' sources in place.
    const copy = structuredClone({ ...json, asset: { ...json.asset, version: '2.0' }, extensionsRequired: [] });
    return await io.readJSON({
      json: copy as GLTF.IGLTF,
      resources: { [GLB_BUFFER]: binary as Uint8Array<ArrayBuffer> },
    });
  } catch (error) {
    throw damaged(file, undefined, `its meshes, materials or animations cannot be read (${messageOf(error)})`);
  }
}

type Numbers = Float32Array | Uint32Array | Uint16Array | Uint8Array | Int16Array | Int8Array;

/** The library's own type for this names Float16Array, which Node 20 lacks. */
export function numbersOf(accessor: Accessor): Numbers {
  return (accessor.getArray() as Numbers | null) ?? new Float32Array();
}

/** An accessor's numbers, with normalised integers brought to the range that they stand for. */
export function floatsOf(accessor: Accessor): Float32Array {
  const array = numbersOf(accessor);
  if (array instanceof Float32Array) return array;
  const floats = new Float32Array(array);
  if (!accessor.getNormalized()) return floats;
  const signed = array instanceof Int8Array || array instanceof Int16Array;
  const largest = 2 ** (8 * array.BYTES_PER_ELEMENT - Number(signed)) - 1;
  return floats.map((value) => Math.max(-1, value / largest));
}
