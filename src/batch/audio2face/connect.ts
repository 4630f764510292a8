import type { Material } from '../../formats/usd/material.js';
import { assemble, type Patch, type Surface } from '../../formats/usd/surface.js';
import { measure, type Island } from './island.js';
import { findLeaders, piecesOf } from './weld.js';

/** Bridges are there for the topology alone, and must not show. */
const BRIDGE: Material = { name: 'Bridge', values: { opacity: 0, opacityThreshold: 0.5, ior: 1 }, maps: [] };

export interface Connected {
  /** One connected piece. */
  readonly surface: Surface;
  readonly welded: number;
  /** The width of each gap that was bridged, in metres. */
  readonly gaps: readonly number[];
  /** Pieces that lie beyond reach. */
  readonly loose: readonly Patch[];
}

interface Link {
  readonly gap: number;
  readonly ends: readonly [vertex: number, vertex: number];
  readonly pieces: readonly [Island, Island];
}

/** The nearest vertices of two pieces, if they are less than `reach` apart. */
function nearest(a: Island, b: Island, reach: number): Link | undefined {
  const { positions } = a.surface;
  const near = ({ vertices }: Island, { least, most }: Island): number[] =>
    vertices.filter((vertex) =>
      least.every(
        (low, axis) => positions[vertex * 3 + axis] > low - reach && positions[vertex * 3 + axis] < most[axis] + reach,
      ),
    );
  const others = near(b, a);
  let link: Link | undefined;
  let least = reach ** 2;
  for (const from of others.length > 0 ? near(a, b) : []) {
    for (const to of others) {
      let squared = 0;
      for (let axis = 0; axis < 3; axis++) squared += (positions[from * 3 + axis] - positions[to * 3 + axis]) ** 2;
      if (squared < least) [least, link] = [squared, { gap: Math.sqrt(squared), ends: [from, to], pieces: [a, b] }];
    }
  }
  return link;
}

/** Two triangles from an edge of one piece to an edge of the other. */
function bridgeFaces({ ends, pieces }: Link): number[] {
  const [[a, afterA], [b, afterB]] = pieces.map(({ surface: { indices }, faces }, side) => {
    const corner =
      faces.flatMap((face) => [face * 3, face * 3 + 1, face * 3 + 2]).find((at) => indices[at] === ends[side]) ?? 0;
    return [ends[side], indices[corner - (corner % 3) + ((corner + 1) % 3)]];
  });
  return [afterA, a, b, a, afterB, b];
}

/** Makes patches one piece: welds their seams, then bridges gaps of up to `reach` metres. A bridge moves no vertex. */
export function connect(name: string, patches: readonly Patch[], reach: number): Connected {
  const surface = assemble(name, patches);
  const leaders = findLeaders(surface);
  const cornersOf = (face: number): number[] => [...surface.indices.subarray(face * 3, face * 3 + 3)];
  const hasArea = (face: number): boolean => new Set(cornersOf(face).map((vertex) => leaders[vertex])).size === 3;
  const all = [...surface.materials.keys()];
  const loose = piecesOf({ surface, faces: all.some(hasArea) ? all.filter(hasArea) : all }, leaders).map(measure);

  // The shortest links that join them all, growing from the largest piece.
  const joined = loose.splice(0, 1);
  const links: Link[] = [];
  let offers: Link[] = [];
  for (const newest of joined) {
    offers = offers
      .filter(({ pieces }) => pieces[1] !== newest)
      .concat(loose.flatMap((piece) => nearest(newest, piece, reach) ?? []));
    if (offers.length === 0) break;
    const link = offers.reduce((shortest, offer) => (offer.gap < shortest.gap ? offer : shortest));
    links.push(link);
    joined.push(...loose.splice(loose.indexOf(link.pieces[1]), 1));
  }

  const faces = joined.flatMap((piece) => piece.faces).sort((a, b) => a - b);
  const indices = Uint32Array.from([...faces.flatMap(cornersOf), ...links.flatMap(bridgeFaces)]);
  const materials = [...faces.map((face) => surface.materials[face]), ...links.flatMap(() => [BRIDGE, BRIDGE])];
  return {
    surface: { ...surface, indices, materials, leaders },
    welded: leaders.filter((leader, vertex) => leader !== vertex).length,
    gaps: links.map(({ gap }) => gap),
    loose,
  };
}
