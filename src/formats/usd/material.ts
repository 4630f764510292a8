import { decimal } from '../decimal.js';
import { remembered, type Image } from '../mesh/mesh.js';
import { Namer } from './names.js';
import { tuple, type Prim } from './text.js';

type Wrap = 'repeat' | 'clamp' | 'mirror';
type Input = 'diffuseColor' | 'emissiveColor' | 'normal' | 'metallic' | 'roughness' | 'opacity' | 'occlusion';

export interface TextureMap {
  readonly image: Image;
  /** Which of its channels feed which inputs of the surface. */
  readonly feeds: Readonly<Partial<Record<Input, 'rgb' | 'r' | 'g' | 'b' | 'a'>>>;
  readonly scale?: readonly number[];
  readonly bias?: readonly number[];
  readonly uvSet?: number;
  readonly wrap?: readonly [Wrap, Wrap];
  /** Of USD's texture coordinates: scale, then degrees anticlockwise, then translation. */
  readonly transform?: { readonly scale: readonly number[]; rotation: number; readonly translation: readonly number[] };
}

/** A UsdPreviewSurface. Colours are linear. */
export interface Material {
  readonly name: string;
  readonly doubleSided?: boolean;
  /** A map overrides the value of the input that it feeds. */
  readonly values: Readonly<Partial<Record<Input | 'opacityThreshold' | 'ior', number | readonly number[]>>>;
  readonly maps: readonly TextureMap[];
  /** Whether the diffuse colour is the mesh's `displayColor`. */
  readonly vertexColors?: boolean;
}

export function uvName(set: number): string {
  return set === 0 ? 'st' : `st${set}`;
}

const typeOf = (input: string): string =>
  input.endsWith('Color') ? 'color3f' : input === 'normal' ? 'normal3f' : 'float';

function shader(name: string, id: string, body: Prim['body']): Prim {
  return { type: 'Shader', name, body: [`uniform token info:id = "${id}"`, ...body] };
}

function primvarReader(name: string, type: string, primvar: string): Prim {
  return shader(name, `UsdPrimvarReader_${type}`, [`string inputs:varname = "${primvar}"`, `${type} outputs:result`]);
}

function textureShaders(path: string, name: string, file: string, map: TextureMap): Prim[] {
  const { feeds, scale, bias, uvSet = 0, wrap = ['repeat', 'repeat'], transform } = map;
  const [reader, mover] = [`${name}_uv`, `${name}_transform`];
  const texture = shader(name, 'UsdUVTexture', [
    `asset inputs:file = @${file}@`,
    `token inputs:sourceColorSpace = "${feeds.diffuseColor || feeds.emissiveColor ? 'sRGB' : 'raw'}"`,
    `float2 inputs:st.connect = <${path}/${transform ? mover : reader}.outputs:result>`,
    `token inputs:wrapS = "${wrap[0]}"`,
    `token inputs:wrapT = "${wrap[1]}"`,
    scale && `float4 inputs:scale = ${tuple(scale)}`,
    bias && `float4 inputs:bias = ${tuple(bias)}`,
    ...Object.values(feeds).map((channel) => `${channel === 'rgb' ? 'float3' : 'float'} outputs:${channel}`),
  ]);
  const shaders = [texture, primvarReader(reader, 'float2', uvName(uvSet))];
  if (!transform) return shaders;
  return shaders.concat(
    shader(mover, 'UsdTransform2d', [
      `float2 inputs:in.connect = <${path}/${reader}.outputs:result>`,
      `float2 inputs:scale = ${tuple(transform.scale)}`,
      `float inputs:rotation = ${decimal(transform.rotation)}`,
      `float2 inputs:translation = ${tuple(transform.translation)}`,
      'float2 outputs:result',
    ]),
  );
}

/** The materials and images that meshes have asked for, each once. */
export class MaterialLibrary {
  static readonly SCOPE = 'Materials';
  /** Each image's path from the layer. */
  readonly files = new Map<Image, string>();
  private readonly prims = new Map<Material, Prim>();
  private readonly materialNames = new Namer();
  private readonly fileNames = new Namer();

  constructor(
    /** The path of the prim that holds the library's scope. */
    private readonly parent: string,
    private readonly textureFolder: string,
  ) {}

  get scope(): Prim | false {
    return this.prims.size > 0 && { type: 'Scope', name: MaterialLibrary.SCOPE, body: [...this.prims.values()] };
  }

  /** The material's identifier, and the line that binds a prim to it. */
  use(material: Material): { name: string; binding: string } {
    const prim = remembered(this.prims, material, () => this.define(material));
    return { name: prim.name, binding: `rel material:binding = <${this.pathOf(prim.name)}>` };
  }

  private pathOf(name: string): string {
    return `${this.parent}/${MaterialLibrary.SCOPE}/${name}`;
  }

  private fileOf(image: Image): string {
    const extension = image.mimeType === 'image/png' ? 'png' : 'jpg';
    const name = (): string => `${this.textureFolder}/${this.fileNames.take(image.name, 'image')}.${extension}`;
    return remembered(this.files, image, name);
  }

  private define({ name: label, values, maps, vertexColors }: Material): Prim {
    const name = this.materialNames.take(label, 'material');
    const path = this.pathOf(name);
    const inputs = Object.entries(values).map(
      ([input, value]) =>
        `${typeOf(input)} inputs:${input} = ${typeof value === 'number' ? decimal(value) : tuple(value)}`,
    );
    const sources = maps.flatMap((map) => {
      const texture = `${Object.keys(map.feeds)[0]}_map`;
      for (const [input, channel] of Object.entries(map.feeds))
        inputs.push(`${typeOf(input)} inputs:${input}.connect = <${path}/${texture}.outputs:${channel}>`);
      return textureShaders(path, texture, `./${this.fileOf(map.image)}`, map);
    });
    if (vertexColors) {
      inputs.push(`color3f inputs:diffuseColor.connect = <${path}/vertex_color.outputs:result>`);
      sources.push(primvarReader('vertex_color', 'float3', 'displayColor'));
    }
    const surface = shader('surface', 'UsdPreviewSurface', [...inputs, 'token outputs:surface']);
    const output = `token outputs:surface.connect = <${path}/surface.outputs:surface>`;
    return { type: 'Material', name, label, body: [output, surface, ...sources] };
  }
}
