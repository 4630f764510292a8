import { vec3 } from 'gl-matrix';
import type { Body } from '../../body/body.js';
import { ANKLE_HEIGHT } from '../../body/figure.js';
import { JOINT } from '../../body/joints.js';
import type { Recording, RecordingOptions } from '../../body/recording.js';
import { readVec3, writeQuat, writeVec3 } from '../../math/flat.js';
import { newQuat } from '../../math/rotations.js';
import { median } from '../../math/scalars.js';
import { newVec3 } from '../../math/vectors.js';
import { recordingFromClip } from '../../recognise/humanoid/clip-recording.js';
import type { Clip } from '../../rig/clip.js';
import { createPose } from '../../rig/pose.js';
import { createRig, NodeKind, Y_UP_BASIS } from '../../rig/rig.js';
import { firstFrameAt, rateOf } from '../numpy/rate.js';
import type { NumpyArrays } from '../numpy/read.js';
import type { Numbers } from '../numpy/values.js';
import { shapedJoints, type Person } from './body-model.js';
import { readParameters, type SmplParameters } from './parameters.js';
import { bonesOf, SMPL_JOINTS, type SmplJoint } from './skeleton.js';

/** In metres. Over a floor at z = 0, as in AMASS, the pelvis is mostly lower than this. */
const HIGHEST_PELVIS = 1.5;

/** Only a first guess, which matters for someone who lies throughout: the way that the body stands counts for more. */
function seemsZUp(translations: Numbers | undefined): boolean {
  const height = median(translations?.filter((_, at) => at % 3 === 2) ?? []);
  return height > 0 && height < HIGHEST_PELVIS;
}

function clipOf({ frameCount, turns, translations }: SmplParameters, joints: readonly SmplJoint[], fps: number): Clip {
  const isZUp = seemsZUp(translations);
  const nodes = joints.map(({ bone: name, parent, offset: translation }) => {
    const rotation = parent < 0 && isZUp ? Y_UP_BASIS.rotation : undefined;
    return { name, parent, kind: NodeKind.free, translation, rotation };
  });
  const rig = createRig(nodes, [], isZUp ? undefined : Y_UP_BASIS);
  return {
    rig,
    frameCount,
    duration: (frameCount - 1) / fps,
    *keys(from = 0) {
      const [pose, turn, place] = [createPose(rig), newQuat(), newVec3()];
      for (let frame = firstFrameAt(from, fps); frame < frameCount; frame++) {
        for (let node = 0; node < turns.length; node++) writeQuat(pose.rotations, node, turns[node](turn, frame));
        if (translations)
          writeVec3(pose.translations, 0, vec3.add(place, readVec3(place, translations, frame), joints[0].offset));
        yield { time: frame / fps, pose };
      }
    },
  };
}

function personOf(arrays: NumpyArrays, model: string): Person {
  const [gender, betas] = [arrays.get('gender'), arrays.get('betas')];
  return {
    model,
    // Some of AMASS has the text b'male'.
    gender: /female|male/.exec(gender?.holds === 'text' ? gender.texts()[0].toLowerCase() : '')?.[0] ?? 'neutral',
    // Estimators give a row for each frame.
    betas: betas?.numbers().subarray(0, betas.shape.at(-1)) ?? [],
  };
}

function standOnFloor({ joints }: Body): void {
  const lift = ANKLE_HEIGHT - Math.min(joints[JOINT.left_ankle].position[2], joints[JOINT.right_ankle].position[2]);
  for (const { position } of joints) position[2] += lift;
}

export async function openSmplRecording(
  name: string,
  arrays: NumpyArrays,
  options: RecordingOptions,
): Promise<Recording> {
  const parameters = readParameters(arrays, name);
  const { model, turns, translations } = parameters;
  const rate = rateOf(arrays, name, options);
  const shaped =
    options.bodyModel === undefined ? undefined : await shapedJoints(options.bodyModel, personOf(arrays, model));
  const joints = (shaped?.joints ?? SMPL_JOINTS).slice(0, turns.length);
  const isPinned = !translations?.some((value) => value !== 0);
  const warnings = [...parameters.warnings, ...rate.warnings];
  if (isPinned) warnings.push(`${name}: it has no translation, so the performer stays in place with a foot down.`);
  if (shaped && shaped.model !== model)
    warnings.push(`${name}: it is ${model} motion and the body model is ${shaped.model}, so the shape is not exact.`);
  const recording = await recordingFromClip(clipOf(parameters, joints, rate.fps), {
    name,
    format: model,
    declaredBones: bonesOf(joints),
    warnings,
    assumed: { rate: rate.text, shape: shaped ? `from ${options.bodyModel}` : "an average adult's" },
  });
  if (!isPinned) return recording;
  return {
    ...recording,
    async *frames(from) {
      for await (const frame of recording.frames(from)) {
        frame.bodies.forEach(standOnFloor);
        yield frame;
      }
    },
  };
}
