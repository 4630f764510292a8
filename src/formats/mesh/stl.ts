import { readWhole, type ByteSource } from '../bytes.js';
import { readText } from '../text.js';
import { MeshBuilder, numbersIn } from './builder.js';
import type { MeshPart } from './mesh.js';

const HEADER_BYTES = 84;
const FACET_BYTES = 50;

/** Reads binary or text STL. Its normals are often wrong or zero, so they are left out. */
export async function readStl(source: ByteSource): Promise<MeshPart[]> {
  const bytes = await readWhole(source);
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const builder = new MeshBuilder();
  // Binary files too may open with "solid". Text there would be a count of more facets than the file has room for.
  const end = HEADER_BYTES + FACET_BYTES * (bytes.length < HEADER_BYTES ? 0 : view.getUint32(80, true));
  if (end <= bytes.length) {
    const vectorAt = (at: number): number[] => [0, 4, 8].map((axis) => view.getFloat32(at + axis, true));
    for (let facet = HEADER_BYTES; facet < end; facet += FACET_BYTES)
      builder.addPolygon([12, 24, 36].map((corner) => ({ position: vectorAt(facet + corner) })));
  } else {
    const facets = (await readText(source)).split(/endloop/i).slice(0, -1);
    if (facets.length === 0) throw new Error('it is cut short, or is not STL');
    for (const facet of facets) {
      const corners = [...facet.matchAll(/\bvertex((?:\s+\S+){3})/gi)];
      builder.addPolygon(corners.map(([, numbers]) => ({ position: numbersIn(numbers) })));
    }
  }
  return [builder.build()];
}
