import { readWhole, viewOf, type ByteSource } from '../bytes.js';
import { readText } from '../text.js';
import { MeshBuilder, numbersIn } from './builder.js';
import type { MeshPart } from './mesh.js';

const HEADER_BYTES = 84;
const FACET_BYTES = 50;
const NORMAL_BYTES = 12;

/** Reads binary or text STL. Its normals are often wrong or zero, so they are left out. */
export async function readStl(source: ByteSource): Promise<MeshPart[]> {
  const bytes = await readWhole(source);
  const view = viewOf(bytes);
  // Binary files too may open with "solid". Text there would be a count of more facets than the file has room for.
  const end = HEADER_BYTES + FACET_BYTES * (bytes.length < HEADER_BYTES ? 0 : view.getUint32(80, true));
  if (end <= bytes.length) {
    const corners = new Float32Array((9 * (end - HEADER_BYTES)) / FACET_BYTES);
    for (let at = 0; at < corners.length; at++)
      corners[at] = view.getFloat32(
        HEADER_BYTES + FACET_BYTES * Math.floor(at / 9) + NORMAL_BYTES + 4 * (at % 9),
        true,
      );
    return [await weld(corners)];
  }
  const builder = new MeshBuilder();
  const facets = (await readText(source)).split(/endloop/i).slice(0, -1);
  if (facets.length === 0) throw new Error('it is cut short, or is not STL');
  for (const facet of facets) {
    const corners = [...facet.matchAll(/\bvertex((?:\s+\S+){3})/gi)];
    builder.addPolygon(corners.map(([, numbers]) => ({ position: numbersIn(numbers) })));
  }
  return [builder.build()];
}

/** Makes equal corners one vertex. A robot's meshes have millions, which MeshBuilder would take seconds over. */
async function weld(corners: Float32Array): Promise<MeshPart> {
  if (!corners.every(Number.isFinite)) throw new Error('a face has a corner that is not three numbers');
  const { MeshoptSimplifier: meshopt } = await import('meshoptimizer/simplifier');
  await meshopt.ready;
  const indices = meshopt.generatePositionRemap(corners, 3);
  const [places, count] = meshopt.compactMesh(indices);
  const positions = new Float32Array(3 * count);
  places.forEach(
    (place, corner) => place < count && positions.set(corners.subarray(3 * corner, 3 * corner + 3), 3 * place),
  );
  return { positions, indices };
}
