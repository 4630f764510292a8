import type { Triangles } from './mesh.js';

/** A corner of a face. Its `uv` has v running up the image, as OBJ and COLLADA do. */
export interface Corner {
  readonly position: readonly number[];
  readonly normal?: readonly number[];
  readonly uv?: readonly number[];
}

/** Gathers polygons into indexed triangles. Corners that are equal become one vertex. */
export class MeshBuilder {
  private readonly vertices = new Map<string, number>();
  private readonly positions: number[] = [];
  private readonly normals: number[] = [];
  private readonly uvs: number[] = [];
  private readonly indices: number[] = [];
  private hasUvs = false;

  /** Polygons are taken to be convex. Throws if a corner has no position. */
  addPolygon(corners: readonly Corner[]): void {
    this.addFace(corners.map((corner) => this.vertexOf(corner)));
  }

  addFace(vertices: readonly number[]): void {
    for (let last = 2; last < vertices.length; last++) {
      const [a, b, c] = [vertices[0], vertices[last - 1], vertices[last]];
      if (a !== b && b !== c && c !== a) this.indices.push(a, b, c);
    }
  }

  build(): Triangles {
    return {
      positions: Float32Array.from(this.positions),
      normals: this.normals.length === this.positions.length ? Float32Array.from(this.normals) : undefined,
      uvs: this.hasUvs ? Float32Array.from(this.uvs) : undefined,
      indices: Uint32Array.from(this.indices),
    };
  }

  vertexOf({ position, normal, uv }: Corner): number {
    const key = `${position.join()} ${normal?.join()} ${uv?.join()}`;
    const known = this.vertices.get(key);
    if (known !== undefined) return known;
    const [x, y, z] = position;
    if (!Number.isFinite(Math.fround(x + y + z))) throw new Error('a face has a corner that is not three numbers');
    this.positions.push(x, y, z);
    const length = normal ? Math.hypot(normal[0], normal[1], normal[2]) : 0;
    if (normal && length > 0) this.normals.push(normal[0] / length, normal[1] / length, normal[2] / length);
    this.uvs.push(uv?.[0] || 0, 1 - (uv?.[1] || 0));
    this.hasUvs ||= uv !== undefined;
    this.vertices.set(key, this.vertices.size);
    return this.vertices.size - 1;
  }
}

export function numbersIn(text: string | null | undefined): number[] {
  return text?.trim() ? text.trim().split(/\s+/).map(Number) : [];
}
