import type { Geometry } from '../../rig/character.js';
import { MeshBuilder, type Corner } from './builder.js';
import type { Triangles } from './mesh.js';

const SEGMENTS = 24;
const RINGS_PER_QUARTER = 6;

/** A point of an outline that is spun about z, with how far its normal is tilted up from level. */
type Ring = readonly [radius: number, z: number, tilt: number];

function addBox(builder: MeshBuilder, size: readonly number[]): void {
  for (let axis = 0; axis < 3; axis++) {
    for (const side of [-1, 1]) {
      const turned = (vector: number[]): number[] => vector.map((_value, at) => vector[(at + 3 - axis) % 3]);
      const corner = (u: number, v: number): Corner => ({
        position: turned([side, u * side, v]).map((sign, at) => (sign * Math.abs(size[at])) / 2),
        normal: turned([side, 0, 0]),
      });
      builder.addPolygon([corner(-1, -1), corner(1, -1), corner(1, 1), corner(-1, 1)]);
    }
  }
}

/** The outline runs from the bottom to the top. */
function addSpun(builder: MeshBuilder, outline: readonly Ring[]): void {
  const corner = ([radius, z, tilt]: Ring, segment: number): Corner => {
    const angle = (segment / SEGMENTS) * 2 * Math.PI;
    const [x, y, level] = [Math.cos(angle), Math.sin(angle), levelPart(tilt)];
    return { position: [radius * x, radius * y, z], normal: [level * x, level * y, Math.sin(tilt)] };
  };
  const rings = outline.map((ring) => Array.from({ length: SEGMENTS }, (_, at) => builder.vertexOf(corner(ring, at))));
  for (let ring = 1; ring < outline.length; ring++) {
    const [low, high] = [outline[ring - 1], outline[ring]];
    if (low[0] === high[0] && low[1] === high[1]) continue;
    for (let at = 0; at < SEGMENTS; at++) {
      const next = (at + 1) % SEGMENTS;
      builder.addFace([rings[ring - 1][at], rings[ring - 1][next], rings[ring][next], rings[ring][at]]);
    }
  }
}

/** The cosine, but exactly 0 at the poles, so that each is one vertex. */
function levelPart(tilt: number): number {
  return Math.sin(Math.PI / 2 - Math.abs(tilt));
}

export function primitiveTriangles(geometry: Exclude<Geometry, { kind: 'mesh' }>): Triangles {
  const builder = new MeshBuilder();
  if (geometry.kind === 'box') {
    addBox(builder, geometry.size);
    return builder.build();
  }
  const radius = Math.abs(geometry.radius);
  const half = geometry.kind === 'sphere' ? 0 : Math.abs(geometry.length) / 2;
  const quarter = Math.PI / 2;
  const dome = Array.from({ length: RINGS_PER_QUARTER + 1 }, (_, ring): Ring => {
    const tilt = (ring / RINGS_PER_QUARTER) * quarter;
    return [radius * levelPart(tilt), half + radius * Math.sin(tilt), tilt];
  });
  const top: Ring[] = geometry.kind === 'cylinder' ? [dome[0], [radius, half, quarter], [0, half, quarter]] : dome;
  addSpun(builder, [...top.map(([width, z, tilt]): Ring => [width, -z, -tilt]).reverse(), ...top]);
  return builder.build();
}
