import { posix } from 'node:path';
import type { ByteSource } from '../bytes.js';
import { readText } from '../text.js';
import { MeshBuilder, numbersIn } from './builder.js';
import { linearColor, remembered, type Companions, type MeshMaterial, type MeshPart } from './mesh.js';

function* statements(text: string): Generator<[keyword: string, rest: string]> {
  for (const line of text.replaceAll('\\\n', ' ').split('\n')) {
    const match = /^\s*(\w+)\s+(.*)/.exec(line);
    if (match) yield [match[1].toLowerCase(), match[2].replace(/\s#.*/, '').trim()];
  }
}

async function readLibrary(file: string, companions: Companions): Promise<MeshMaterial[]> {
  const entries: Map<string, string>[] = [];
  for (const [keyword, rest] of statements((await companions.text(file)) ?? '')) {
    if (keyword === 'newmtl') entries.push(new Map());
    entries.at(-1)?.set(keyword, rest);
  }
  const materials: MeshMaterial[] = [];
  for (const entry of entries) {
    // Options may come before the image's name.
    const image = entry.get('map_kd')?.split(/\s+/).at(-1);
    const texture = image ? await companions.image(posix.join(posix.dirname(file), image)) : undefined;
    const [red = 1, green = red, blue = red] = texture ? [] : numbersIn(entry.get('kd'));
    const color = linearColor([red, green, blue, ...numbersIn(entry.get('d')).slice(-1)]);
    materials.push({ name: entry.get('newmtl') ?? '', color, texture });
  }
  return materials;
}

/** Reads a Wavefront OBJ's faces, with the colours and textures of its MTL files. */
export async function readObj(source: ByteSource, companions: Companions): Promise<MeshPart[]> {
  const lists: Record<'v' | 'vt' | 'vn', number[][]> = { v: [], vt: [], vn: [] };
  const materials: MeshMaterial[] = [];
  const builders = new Map<string, MeshBuilder>();
  let current = '';
  // Indices count from 1, or back from the end.
  const pick = (list: number[][], index?: string): number[] | undefined =>
    Number(index) > 0 ? list[Number(index) - 1] : list[list.length + Number(index)];

  for (const [keyword, rest] of statements(await readText(source))) {
    if (keyword === 'v' || keyword === 'vt' || keyword === 'vn') lists[keyword].push(numbersIn(rest));
    else if (keyword === 'mtllib') materials.push(...(await readLibrary(rest.replaceAll('\\', '/'), companions)));
    else if (keyword === 'usemtl') current = rest;
    else if (keyword === 'f') {
      remembered(builders, current, () => new MeshBuilder()).addPolygon(
        rest.split(/\s+/).map((corner) => {
          const [position, uv, normal] = corner.split('/');
          return { position: pick(lists.v, position) ?? [], uv: pick(lists.vt, uv), normal: pick(lists.vn, normal) };
        }),
      );
    }
  }
  return [...builders].map(([used, builder]) => ({
    ...builder.build(),
    material: materials.find(({ name }) => name === used),
  }));
}
