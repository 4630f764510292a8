import type { HumanBones } from './human-bones.js';
import type { Rig } from './rig.js';

type Triple = readonly [number, number, number];

/** Metres. A cylinder or capsule lies along z; a capsule's length leaves out its caps. */
export type Geometry =
  | { readonly kind: 'box'; readonly size: Triple }
  | { readonly kind: 'sphere'; readonly radius: number }
  | { readonly kind: 'cylinder' | 'capsule'; readonly radius: number; readonly length: number }
  /** `file` is a key of `RobotLooks.files`. */
  | { readonly kind: 'mesh'; readonly file: string; readonly scale: Triple };

export interface Shape {
  readonly node: number;
  /** In the node's frame. */
  readonly position: Triple;
  readonly rotation: readonly [number, number, number, number];
  readonly geometry: Geometry;
  /** Red, green, blue (sRGB) and alpha, from 0 to 1. */
  readonly color?: readonly [number, number, number, number];
  /** Made up by us, in place of a mesh that is missing. */
  readonly standIn?: boolean;
}

export interface RobotLooks {
  readonly kind: 'urdf';
  /** The URDF, with any xacro expanded and its mesh names as written. */
  readonly xml: string;
  /** Every mesh here was found. */
  readonly visuals: readonly Shape[];
  /** The meshes and their textures, from a relative name with forward slashes to the path on disk. */
  readonly files: Readonly<Record<string, string>>;
  /** From each mesh name in `xml` that was found to its key in `files`. */
  readonly meshFiles: Readonly<Record<string, string>>;
}

export interface AvatarLooks {
  readonly kind: 'gltf';
  /** A GLB that needs no other file, VRM data included. */
  readonly glb: Uint8Array;
  /** For each node of the Rig, its index among the GLB's nodes. */
  readonly gltfNodes: readonly number[];
}

/** Bones alone, as in a BVH file. */
export interface SkeletonLooks {
  readonly kind: 'skeleton';
}

/** The part of one mesh or shape that one node carries. Points are 3 numbers each, in the node's frame and units. */
export interface Patch {
  /** The mesh's name; for a robot, its link's. */
  readonly mesh: string;
  readonly node: number;
  readonly isSkinned: boolean;
  /** The outermost vertices. */
  readonly hull: Float64Array;
  /** Points spread evenly over it, and the area that each stands for. */
  readonly samples: Float32Array;
  readonly sampleArea: number;
}

/** In kilograms, with its centre in the node's frame. */
export interface Mass {
  readonly node: number;
  readonly mass: number;
  readonly centre: Triple;
}

/** A Rig with its body, in one form whatever file it came from. Plain data, so it can cross threads. */
export interface Character {
  readonly name: string;
  /** Such as "URDF" or "VRM 1.0". */
  readonly format: string;
  readonly rig: Rig;
  /** The free nodes that a mapping may turn: a skin's joints, or with no skin all of them. A robot has none. */
  readonly bones: readonly number[];
  /** What is seen. Empty for bare bones, and without the meshes that are missing. */
  readonly surface: readonly Patch[];
  /** The collision shapes and masses that the file declares, if any. */
  readonly collision: readonly Patch[];
  readonly masses: readonly Mass[];
  /** What drawing and exporting need. Only `formats` looks inside. */
  readonly looks: RobotLooks | AvatarLooks | SkeletonLooks;
  /** The bones that the file itself declares, as VRM does. */
  readonly declaredBones?: HumanBones;
  readonly warnings: readonly string[];
}
