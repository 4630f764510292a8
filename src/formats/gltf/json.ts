import { z } from 'zod';
import { InputError } from '../../errors.js';

const whole = z.int().nonnegative();
/** Early VRM exporters write −1 for "none". */
const reference = z.preprocess((value) => (value === -1 ? undefined : value), whole.optional()).optional();
const numbers = (length: number): z.ZodOptional<z.ZodArray<z.ZodNumber>> =>
  z.array(z.number()).length(length).optional();
const list = <Item extends z.ZodType>(item: Item): z.ZodDefault<z.ZodArray<Item>> => z.array(item).default(() => []);
const name = z.string().optional().catch(undefined);
const extensions = z.record(z.string(), z.unknown()).optional();
const attributes = z
  .record(z.string(), z.unknown())
  .transform((all) =>
    Object.fromEntries(Object.entries(all).filter(([key, at]) => at !== -1 && !key.startsWith('extra'))),
  )
  .pipe(z.record(z.string(), whole));

const meshopt = z.looseObject({
  buffer: whole,
  byteOffset: whole.optional(),
  byteLength: whole,
  byteStride: whole,
  count: whole,
  mode: z.string(),
  filter: z.string().optional(),
});
const componentType = z.literal([5120, 5121, 5122, 5123, 5125, 5126]);
const sparsePart = { bufferView: whole, byteOffset: whole.optional() };

/** The parts of glTF that we read or change. All else passes through, so no extension is lost. */
const gltfSchema = z.looseObject({
  asset: z.looseObject({ version: z.string() }),
  extensionsUsed: list(z.string()),
  extensionsRequired: list(z.string()),
  extensions,
  scene: reference,
  scenes: list(z.looseObject({ nodes: z.array(whole).optional() })),
  nodes: list(
    z.looseObject({
      name,
      children: z.array(whole).optional(),
      translation: numbers(3),
      rotation: numbers(4),
      scale: numbers(3),
      matrix: numbers(16),
      mesh: reference,
      skin: reference,
      weights: z.array(z.number()).optional(),
    }),
  ),
  skins: list(z.looseObject({ joints: z.array(whole), inverseBindMatrices: reference, skeleton: reference })),
  meshes: list(
    z.looseObject({
      name,
      weights: z.array(z.number()).optional(),
      primitives: z.array(
        z.looseObject({ attributes, indices: reference, material: reference, targets: z.array(attributes).optional() }),
      ),
    }),
  ),
  materials: list(z.looseObject({})),
  images: list(z.looseObject({ uri: z.string().optional(), bufferView: reference, mimeType: z.string().optional() })),
  animations: list(
    z.looseObject({
      name,
      channels: z.array(
        z.looseObject({ sampler: whole, target: z.looseObject({ node: reference, path: z.string() }) }),
      ),
      samplers: z.array(z.looseObject({ input: whole, output: whole })),
    }),
  ),
  accessors: list(
    z.looseObject({
      bufferView: reference,
      byteOffset: whole.optional(),
      componentType,
      count: whole,
      type: z.enum(['SCALAR', 'VEC2', 'VEC3', 'VEC4', 'MAT2', 'MAT3', 'MAT4']),
      sparse: z
        .looseObject({
          count: whole,
          indices: z.looseObject({ ...sparsePart, componentType }),
          values: z.looseObject(sparsePart),
        })
        .optional(),
    }),
  ),
  bufferViews: list(
    z.looseObject({
      buffer: whole,
      byteOffset: whole.optional(),
      byteLength: whole,
      byteStride: z.preprocess((value) => (value === 0 ? undefined : value), whole.optional()).optional(),
      extensions: z
        .looseObject({ EXT_meshopt_compression: meshopt.optional(), KHR_meshopt_compression: meshopt.optional() })
        .optional(),
    }),
  ),
  buffers: list(z.looseObject({ uri: z.string().optional(), byteLength: whole, extensions })),
});

export type GltfJson = z.output<typeof gltfSchema>;
export type NodeJson = GltfJson['nodes'][number];
export type AccessorJson = GltfJson['accessors'][number];

export function damaged(file: string, place: string | undefined, cause: string): InputError {
  return new InputError({ file, place, cause, remedy: 'The file is damaged: export or copy it again.' });
}

export function parseGltfJson(value: unknown, file: string): GltfJson {
  const version = z.object({ asset: z.object({ version: z.string() }) }).safeParse(value).data?.asset.version;
  if (version !== undefined && !version.startsWith('2')) throw unsupportedVersion(file, version);
  const { data, error } = gltfSchema.safeParse(value);
  if (data) return data;
  const [{ path, message }] = error.issues;
  throw damaged(file, z.core.toDotPath(path), `it is not valid glTF (${message.replace(/^Invalid input: /, '')})`);
}

export function unsupportedVersion(file: string, version: string): InputError {
  const cause = `it is glTF version ${version.slice(0, 20)}, and Standin reads version 2`;
  return new InputError({ file, cause, remedy: 'Export it as glTF 2.0.' });
}

/** The compressed bytes behind a buffer view, if it has any. */
export function meshoptOf(view: GltfJson['bufferViews'][number]): z.output<typeof meshopt> | undefined {
  return view.extensions?.EXT_meshopt_compression ?? view.extensions?.KHR_meshopt_compression;
}
