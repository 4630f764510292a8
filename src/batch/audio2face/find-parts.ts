import { best } from '../../math/lists.js';
import type { Surface } from '../../formats/usd/surface.js';
import { Axis, crossings, meanOver, measure, widthOf, type Island } from './island.js';
import { findLeaders, piecesOf, weightOn } from './weld.js';

export const FACE_PARTS = ['Head', 'LeftEye', 'RightEye', 'LowerTeeth', 'Tongue'] as const;
export type FacePart = (typeof FACE_PARTS)[number];

/** Tests on the skeleton's joints. Each takes in the joints below the bone too. */
export type FaceJoints = Readonly<Record<'head' | 'eye' | 'jaw', (joint: number) => boolean>>;

const SKIN = /\b(face|head|skin)\b|顔|肌/;
const WORN = /hair|\b(hat|cap|glasses|helmet|beard|headwear|facewear)\b|髪/;
const EYE = /\b(eyes?|eyeballs?|iris|pupils?|cornea|sclera)\b|瞳|目|眼/;
/** These stay still when the eye turns. VRoid's white of the eye is a hollow behind the iris. */
const AROUND_EYE = /lash|brow|line|\b(lids?|white|extra|shadow|occlusion|wear|glasses|patch)\b|白目|眼鏡/;
const MOUTH = /teeth|tooth|tongue|mouth|\bgums?\b|歯|舌|口/;
const TEETH = /teeth|tooth|歯/;
const TONGUE = /tongue|舌/;
const OPEN_MOUTH = /(jaw_?open|mouth_?open|MTH_A|(^|_)aa?)(_\d+)?$/i;

function shareOn(island: Island, joints: (joint: number) => boolean): number {
  return meanOver(island, (vertex) => weightOn(island.surface, vertex, joints));
}

/** The islands that the head carries. One that is mostly body is cut where the head's weight falls below half. */
function islandsOf(surface: Surface, leaders: Uint32Array, joints: FaceJoints): Island[] {
  const all = [...surface.materials.keys()];
  const onHead = (face: number): boolean =>
    surface.indices.subarray(face * 3, face * 3 + 3).every((vertex) => weightOn(surface, vertex, joints.head) >= 0.5);
  return [...new Set(surface.materials)]
    .flatMap((material) =>
      piecesOf({ surface, faces: all.filter((face) => surface.materials[face] === material) }, leaders),
    )
    .flatMap((piece) => {
      const faces = piece.faces.filter(onHead);
      return faces.length > 0.6 * piece.faces.length ? [piece] : piecesOf({ surface, faces }, leaders);
    })
    .map(measure);
}

function headScore(island: Island): number {
  const isShaped = island.surface.shapes.some(({ positions }) =>
    island.vertices.some((at) => positions[at * 3 + 1] !== 0),
  );
  return island.area * (isShaped ? 10 : 1) * (SKIN.test(island.label) ? 10 : 1);
}

/** For avatars whose names say nothing: a small piece in the middle of the head's lower half, and hidden in it. */
function liesInMouth(island: Island, head: Island): boolean {
  const { centre } = island;
  const isEnclosed = (axis: number): boolean => {
    const sides = crossings(head, centre, axis).map(({ at }) => at > 0);
    return sides.includes(true) && (axis === Axis.up || sides.includes(false));
  };
  return (
    widthOf(island) < 0.6 * widthOf(head) &&
    Math.abs(centre[Axis.left] - head.centre[Axis.left]) < 0.05 * widthOf(head) &&
    centre[Axis.up] < head.centre[Axis.up] &&
    centre[Axis.forward] > head.centre[Axis.forward] &&
    isEnclosed(Axis.left) &&
    isEnclosed(Axis.up)
  );
}

/** The teeth that the jaw takes down or, if none move, those that lie lower. */
function lowerTeeth(teeth: readonly Island[], joints: FaceJoints): Island[] {
  const named = teeth.filter(({ label }) => /\b(lower|low|bottom|down)\b|下/.test(label));
  if (named.length > 0) return named;
  const drop = (island: Island): number =>
    island.surface.shapes
      .filter(({ name }) => OPEN_MOUTH.test(name))
      .reduce((sum, { positions }) => sum - meanOver(island, (vertex) => positions[vertex * 3 + Axis.up]), 0);
  for (const lowness of [
    (island: Island) => shareOn(island, joints.jaw),
    drop,
    ({ centre }: Island) => -centre[Axis.up],
  ]) {
    const values = teeth.map(lowness);
    const [least, most] = [Math.min(...values), Math.max(...values)];
    if (most - least > 0.002) return teeth.filter((_, at) => values[at] > (least + most) / 2);
  }
  return [];
}

/**
 * VRoid has one material for the whole mouth, so shape tells its pieces apart. Seen from above, teeth are an arch
 * around the mouth's middle. The tongue and the mouth's lining both cover it, and the lining's top looks down.
 */
function sortMouth(
  mouth: readonly Island[],
  joints: FaceJoints,
): Pick<Record<FacePart, Island[]>, 'LowerTeeth' | 'Tongue'> {
  const middle = [0, 1, 2].map(
    (axis) =>
      (Math.min(...mouth.map(({ least }) => least[axis])) + Math.max(...mouth.map(({ most }) => most[axis]))) / 2,
  );
  const topOf = (island: Island): { along: boolean } | undefined =>
    crossings(island, middle, Axis.up).sort((a, b) => b.at - a.at)[0];
  const named = mouth.filter(({ label }) => TONGUE.test(label) && !TEETH.test(label));
  const others = mouth.filter((island) => !named.includes(island));
  const covering = others.filter((island) => topOf(island)?.along && !/\bgums?\b/.test(island.label));
  const tongue = best(covering, ({ centre }) => -Math.abs(centre[Axis.up] - middle[Axis.up]));
  const Tongue = named.length > 0 || !tongue ? named : [tongue];
  const teeth = others.filter((island) => !Tongue.includes(island) && (!topOf(island) || TEETH.test(island.label)));
  return { LowerTeeth: lowerTeeth(teeth, joints), Tongue };
}

/** Recognises the parts by their bones, their names and their shapes. A part that is not there has no islands. */
export function findParts(surfaces: readonly Surface[], joints: FaceJoints): Record<FacePart, Island[]> {
  const leaders = new Map(
    surfaces.filter((surface) => surface.joints.some(joints.head)).map((surface) => [surface, findLeaders(surface)]),
  );
  const islands = [...leaders].flatMap(([surface, own]) => islandsOf(surface, own, joints));
  const isEye = (island: Island): boolean =>
    shareOn(island, joints.eye) > 0.5 || (EYE.test(island.label) && !AROUND_EYE.test(island.label));
  const [eyes, bare] = [islands.filter(isEye), islands.filter((island) => !isEye(island) && !WORN.test(island.label))];
  const plain = bare.filter(({ label }) => !MOUTH.test(label) && !EYE.test(label) && !AROUND_EYE.test(label));
  const head = best(plain.length > 0 ? plain : bare, headScore);

  // Lips, ears or a scalp may be sewn to the face under a material of their own.
  const own = head && leaders.get(head.surface);
  const seam = new Set(head?.vertices.map((vertex) => own?.[vertex]));
  const skin = plain.filter(
    ({ surface, vertices }) => surface === head?.surface && vertices.some((at) => seam.has(own?.[at])),
  );
  const Head = head ? [...new Set([head, ...skin])] : [];
  const rest = bare.filter((island) => !Head.includes(island));
  const named = rest.filter(({ label }) => MOUTH.test(label));
  const side = ({ least, most }: Island): number => {
    const middle = head?.centre[Axis.left] ?? 0;
    return Number(least[Axis.left] > middle) - Number(most[Axis.left] < middle);
  };
  return {
    Head,
    LeftEye: eyes.filter((island) => side(island) > 0),
    RightEye: eyes.filter((island) => side(island) < 0),
    ...sortMouth(named.length > 0 || !head ? named : rest.filter((island) => liesInMouth(island, head)), joints),
  };
}
