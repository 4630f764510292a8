import type { HumanBone } from '../../rig/human-bones.js';
import type { SkinMesh } from '../mesh.js';
import type { Triple } from './loft.js';

export interface FigureJoint {
  readonly name: string;
  readonly parent?: string;
  /** In the figure's frame. No joint is turned at rest. */
  readonly position: Triple;
  readonly bone?: HumanBone;
  /** Makes it a hinge, which turns about `axis` as far as `range` radians each way. */
  readonly hinge?: { readonly axis: Triple; readonly range: number };
}

export interface FigurePart {
  readonly name: string;
  /** Its joints are indices into the figure's. */
  readonly mesh: SkinMesh;
  /** Linear red, green and blue. */
  readonly color: Triple;
  readonly roughness: number;
}

/** A character that our code generates, in glTF's axes: metres, y up, facing +z, its left along +x. */
export interface Figure {
  /** Parents first. */
  readonly joints: readonly FigureJoint[];
  readonly parts: readonly FigurePart[];
}

export const IVORY: Triple = [0.72, 0.69, 0.64];
export const GRAPHITE: Triple = [0.035, 0.04, 0.05];
export const AMBER: Triple = [0.9, 0.33, 0.04];
