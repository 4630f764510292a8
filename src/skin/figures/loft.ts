import { lerp, smoothstep } from '../../math/scalars.js';
import { unitNormals, type SkinMesh } from '../mesh.js';

export type Triple = readonly [x: number, y: number, z: number];

/** A cross-section: its centre, and its radii along the two other axes, in the order x, y, z. */
export type Section = readonly [x: number, y: number, z: number, first: number, second: number];

/** A joint takes over from the one before it around `at` on the loft's axis, across `width`. */
export interface Handover {
  readonly joint: string;
  readonly at: number;
  readonly width: number;
}

/** A closed, smooth tube through cross-sections. */
export interface Loft {
  /** 0, 1 or 2 for x, y or z. The sections come in rising order along it. */
  readonly axis: number;
  readonly sections: readonly Section[];
  /** How far each rounded end reaches beyond its section. */
  readonly caps: readonly [number, number];
  readonly joint: string;
  readonly handovers?: readonly Handover[];
  /** Vertices in a ring. */
  readonly sides?: number;
  /** The most distance between rings. */
  readonly step?: number;
  /** 2 gives ellipses, and more gives rounded boxes. */
  readonly squareness?: number;
}

const SIDES = 24;

export function ball(joint: string, centre: Triple, [x, y, z]: Triple, sides = 20): Loft {
  return { axis: 1, sections: [[...centre, x, z]], caps: [y, y], joint, sides };
}

/** A cubic through the sections, level at both ends so that it meets the caps smoothly. */
function rings({ axis, sections, caps, sides = SIDES, step = 0.015 }: Loft): number[][] {
  const slope = (index: number, part: number): number => {
    const [before, after] = [sections[index - 1], sections[index + 1]] as (Section | undefined)[];
    return before && after ? (after[part] - before[part]) / (after[axis] - before[axis]) : 0;
  };
  const body: number[][] = [[...sections[0]]];
  for (let index = 0; index + 1 < sections.length; index++) {
    const [from, to] = [sections[index], sections[index + 1]];
    const length = to[axis] - from[axis];
    const count = Math.ceil(length / step);
    for (let ring = 1; ring <= count; ring++) {
      const t = ring / count;
      const bulge = (part: number): number =>
        length * t * (1 - t) * lerp(slope(index, part), -slope(index + 1, part), t);
      body.push(
        from.map((value, part) =>
          part === axis ? value + length * t : lerp(value, to[part], smoothstep(0, 1, t)) + bulge(part),
        ),
      );
    }
  }
  const capRings = Math.ceil(sides / 3);
  const cap = (end: readonly number[], reach: number): number[][] =>
    Array.from({ length: capRings }, (_, ring) => {
      const angle = ((ring + 1) / capRings) * (Math.PI / 2);
      return end.map((value, part) =>
        part > 2 ? value * Math.cos(angle) : value + (part === axis ? reach * Math.sin(angle) : 0),
      );
    });
  return [...cap(body[0], -caps[0]).reverse(), ...body, ...cap(body[body.length - 1], caps[1])];
}

/** The four heaviest joints at a place on the axis. */
function weightsAt({ joint, handovers = [] }: Loft, place: number): (readonly [string, number])[] {
  let shares: (readonly [string, number])[] = [[joint, 1]];
  for (const { joint: next, at, width } of handovers) {
    const share = smoothstep(at - width / 2, at + width / 2, place);
    shares = [...shares.map(([name, weight]) => [name, weight * (1 - share)] as const), [next, share]];
  }
  const heaviest = shares
    .filter(([, weight]) => weight > 1e-4)
    .sort((a, b) => b[1] - a[1])
    .slice(0, 4);
  const sum = heaviest.reduce((total, [, weight]) => total + weight, 0);
  return heaviest.map(([name, weight]) => [name, weight / sum]);
}

/** One mesh from lofts. One that is `mirrored` is reflected in x, and its "Left" joints become "Right". */
export function buildLofts(lofts: readonly (Loft & { mirrored?: boolean })[], jointNames: readonly string[]): SkinMesh {
  const [points, faces, joints, weights]: number[][] = [[], [], [], []];
  for (const loft of lofts) {
    const { axis, sides = SIDES, squareness = 2, mirrored = false } = loft;
    const across = [0, 1, 2].filter((other) => other !== axis);
    const start = points.length / 3;
    const all = rings(loft);
    all.forEach((ring, row) => {
      const shares = weightsAt(loft, ring[axis]);
      // Each end is one vertex.
      for (let side = 0; side < (row === 0 || row === all.length - 1 ? 1 : sides); side++) {
        const circle = [Math.cos((2 * Math.PI * side) / sides), Math.sin((2 * Math.PI * side) / sides)];
        const reach = (Math.abs(circle[0]) ** squareness + Math.abs(circle[1]) ** squareness) ** (-1 / squareness);
        const point = ring.slice(0, 3);
        across.forEach((other, index) => (point[other] += ring[3 + index] * circle[index] * reach));
        points.push(mirrored ? -point[0] : point[0], point[1], point[2]);
        for (let slot = 0; slot < 4; slot++) {
          const share = shares.at(slot);
          joints.push(share ? jointNames.indexOf(mirrored ? share[0].replace('Left', 'Right') : share[0]) : 0);
          weights.push(share ? share[1] : 0);
        }
      }
    });
    const vertex = (row: number, side: number): number =>
      start + (row === 0 ? 0 : 1 + (row - 1) * sides + (row === all.length - 1 ? 0 : side % sides));
    // x, z, y is left-handed, and so is a reflection.
    const clockwise = (axis === 1) !== mirrored;
    for (let row = 0; row + 1 < all.length; row++) {
      for (let side = 0; side < sides; side++) {
        const [a, b, c, d] = [
          vertex(row, side),
          vertex(row, side + 1),
          vertex(row + 1, side + 1),
          vertex(row + 1, side),
        ];
        if (a !== b) faces.push(...(clockwise ? [a, c, b] : [a, b, c]));
        if (c !== d) faces.push(...(clockwise ? [a, d, c] : [a, c, d]));
      }
    }
  }
  const [positions, triangles] = [Float32Array.from(points), Uint32Array.from(faces)];
  return {
    positions,
    normals: unitNormals(undefined, positions, triangles),
    triangles,
    influences: 4,
    joints: Uint16Array.from(joints),
    weights: Float32Array.from(weights),
    blendShapes: [],
  };
}
