import type { HumanBone, HumanBones } from '../../rig/human-bones.js';
import type { Skeleton } from '../../formats/usd/skeleton.js';
import { assemble, wholeOf, type Patch, type Surface } from '../../formats/usd/surface.js';
import { connect } from './connect.js';
import { FACE_PARTS, findParts, type FaceJoints, type FacePart } from './find-parts.js';
import { widthOf } from './island.js';

/** The widest gap that is bridged, as a share of the head's width. */
const REACH = 0.05;
const USUAL_HEAD_WIDTH = 0.18;

export interface PartReport {
  readonly part: FacePart;
  /** Missing where the part was not found. */
  readonly found?: {
    /** The names of the materials that it was taken from. */
    readonly materials: readonly string[];
    readonly points: number;
    readonly welded: number;
    /** Metres. */
    readonly gaps: readonly number[];
    readonly loosePieces: number;
  };
}

function faceJoints({ joints }: Skeleton, bones: HumanBones): FaceJoints {
  const below = (wanted: readonly HumanBone[], name: RegExp): Set<number> => {
    const nodes = wanted.flatMap((bone) => bones[bone] ?? []);
    const found = new Set<number>();
    joints.forEach(({ source, label, parent }, joint) => {
      const matches = nodes.length > 0 ? source && nodes.includes(source.node) : name.test(label);
      if (matches || found.has(parent)) found.add(joint);
    });
    return found;
  };
  const head = below(['head'], /head|頭/i);
  const eye = below(['leftEye', 'rightEye'], /eye(?!_?(lid|brow|lash))|目/i);
  const jaw = below(['jaw'], /jaw/i);
  return {
    // A file with no head bone may be a head alone.
    head: (joint) => head.size === 0 || head.has(joint) || eye.has(joint) || jaw.has(joint),
    eye: (joint) => eye.has(joint),
    jaw: (joint) => jaw.has(joint),
  };
}

/** Takes the parts that Audio2Face wants out of their meshes, each as one connected mesh. No face is lost. */
export function splitFace(
  surfaces: readonly Surface[],
  skeleton: Skeleton,
  bones: HumanBones,
): { surfaces: Surface[]; reports: PartReport[] } {
  const islands = findParts(surfaces, faceJoints(skeleton, bones));
  const reach = REACH * (islands.Head.length > 0 ? widthOf(islands.Head[0]) : USUAL_HEAD_WIDTH);
  const parts: Surface[] = [];
  const strays: Patch[] = [];
  const reports = FACE_PARTS.map((part): PartReport => {
    if (islands[part].length === 0) return { part };
    const { surface, welded, gaps, loose } = connect(part, islands[part], reach);
    parts.push(surface);
    strays.push(...loose);
    const materials = [...new Set(islands[part].map((island) => island.surface.materials[island.faces[0]].name))];
    const points = new Set(surface.indices.map((vertex) => surface.leaders?.[vertex] ?? vertex)).size;
    return { part, found: { materials, points, welded, gaps, loosePieces: loose.length } };
  });

  const remains = surfaces.flatMap((surface) => {
    const own = FACE_PARTS.flatMap((part) => islands[part]).filter((island) => island.surface === surface);
    if (own.length === 0) return [surface];
    const taken = new Set(own.flatMap(({ faces }) => faces));
    const faces = wholeOf(surface).faces.filter((face) => !taken.has(face));
    return faces.length > 0 ? [assemble(surface.name, [{ surface, faces }])] : [];
  });
  return { surfaces: [...parts, ...remains, ...(strays.length > 0 ? [assemble('LoosePieces', strays)] : [])], reports };
}
