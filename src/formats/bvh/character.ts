import { parse } from 'node:path';
import { vec3 } from 'gl-matrix';
import { InputError } from '../../errors.js';
import { soleHeight } from '../../recognise/humanoid/sole.js';
import { legLengthOf } from '../../recognise/humanoid/stance.js';
import { surveyMotion } from '../../recognise/humanoid/survey.js';
import { Tree } from '../../recognise/humanoid/tree.js';
import { unitsOfLeg } from '../../recognise/humanoid/units.js';
import { uprightRig } from '../../recognise/humanoid/upright.js';
import { writeVec3 } from '../../math/flat.js';
import { unrotate } from '../../math/rotations.js';
import { newVec3 } from '../../math/vectors.js';
import type { Character } from '../../rig/character.js';
import { freeNodesOf, type Rig } from '../../rig/rig.js';
import type { ByteSource } from '../bytes.js';
import { openBvhClip, type BvhClip } from './clip.js';

/** The unit of a skeleton that is not human, whose size tells nothing. */
const CENTIMETRE = 0.01;

/** The Rig upright, in metres and over the origin. Where its rest pose is no human pose, its T-pose takes that place. */
function standingRig({ rig, samples }: BvhClip, file: string): Rig {
  const tree = new Tree(rig);
  const survey = surveyMotion(tree, samples);
  if (typeof survey === 'string') return { ...rig, basis: { ...rig.basis, scale: CENTIMETRE } };
  const { humanoid } = survey;
  if (!humanoid.standsAtRest && samples.length === 0) {
    const cause = 'its rest pose is no human pose, and it has no motion that shows one';
    throw new InputError({ file, cause, remedy: 'Use a file of this skeleton that has some frames, such as a walk.' });
  }
  const upright = uprightRig({
    ...rig,
    restRotations: humanoid.standsAtRest ? rig.restRotations : humanoid.tPose.rotations,
    basis: { ...rig.basis, scale: unitsOfLeg(legLengthOf(tree.rest.positions, humanoid.limbs)).metres },
  });
  const standing = new Tree(upright);
  const { positions } = standing.rest;
  const [top] = tree.path(-1, humanoid.hips);
  const place = vec3.subtract(newVec3(), positions[top], positions[humanoid.hips]);
  place[2] = positions[top][2] - soleHeight(standing, humanoid);
  const restTranslations = rig.restTranslations.slice();
  writeVec3(
    restTranslations,
    top,
    vec3.scale(place, unrotate(place, place, upright.basis.rotation), 1 / upright.basis.scale),
  );
  return { ...upright, restTranslations };
}

/** A BVH file's skeleton as a character. It needs no motion, unless its rest pose is no human pose. */
export async function readBvhCharacter(source: ByteSource): Promise<Character> {
  const rig = standingRig(await openBvhClip(source), source.name);
  const body = { bones: freeNodesOf(rig), surface: [], collision: [], masses: [] };
  return { name: parse(source.name).name, format: 'BVH', rig, ...body, looks: { kind: 'skeleton' }, warnings: [] };
}
