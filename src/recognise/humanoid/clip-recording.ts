import { vec3, type ReadonlyVec3 } from 'gl-matrix';
import type { Frame } from '../../body/body.js';
import type { Recording } from '../../body/recording.js';
import { InputError } from '../../errors.js';
import { best } from '../../math/lists.js';
import { unrotate } from '../../math/rotations.js';
import { FORWARD, newVec3, UP } from '../../math/vectors.js';
import type { Clip } from '../../rig/clip.js';
import type { HumanBones } from '../../rig/human-bones.js';
import { copyPose, createPose, type Pose } from '../../rig/pose.js';
import { BodyReader } from './body-reader.js';
import { findClipToWorld } from './clip-to-world.js';
import { AXES } from './stance.js';
import { surveyMotion } from './survey.js';
import { Tree } from './tree.js';

export interface ClipDescription {
  /** The file's name, for messages. */
  readonly name: string;
  readonly format: string;
  readonly declaredBones?: HumanBones;
  readonly warnings?: readonly string[];
  readonly assumed?: Readonly<Record<string, string>>;
  /** Poses from all through the clip, in order, from a reader that has been through it already. */
  readonly samples?: readonly Pose[];
}

/** About how many poses the first pass looks at. */
export const SAMPLE_COUNT = 64;

async function sampleClip(clip: Clip): Promise<Pose[]> {
  const stride = Math.ceil(clip.frameCount / SAMPLE_COUNT);
  const samples = [];
  let index = 0;
  for await (const { pose } of clip.keys()) {
    if (index === 1 || index % stride === 0) samples.push(copyPose(createPose(clip.rig), pose));
    index++;
  }
  return samples;
}

/**
 * The motion of any humanoid Rig as Bodies: in metres, on the floor, starting at the origin. The Rig's basis is only
 * a first guess at its up axis.
 */
export async function recordingFromClip(clip: Clip, description: ClipDescription): Promise<Recording> {
  const { rig } = clip;
  const { name, format } = description;
  const tree = new Tree(rig);
  const survey = surveyMotion(tree, description.samples ?? (await sampleClip(clip)), description.declaredBones);
  if (typeof survey === 'string') {
    const remedy = 'Use a recording of a person, with a spine, two arms and two legs.';
    throw new InputError({ file: name, cause: `its skeleton is not human: ${survey}`, remedy });
  }
  const { humanoid, up, samples } = survey;
  const places = samples.map(({ positions }) => positions);
  const toWorld = findClipToWorld(places, humanoid, up);
  const reader = new BodyReader(tree, humanoid, toWorld);
  const axisName = (direction: ReadonlyVec3): string => {
    const inFile = unrotate(newVec3(), unrotate(newVec3(), direction, toWorld.rotation), rig.basis.rotation);
    return ['+X', '+Y', '+Z', '-X', '-Y', '-Z'][best(AXES.keys(), (axis) => vec3.dot(AXES[axis], inFile)) ?? 0];
  };
  const used = new Set(reader.nodes);
  return {
    name,
    format,
    kind: 'clip',
    frameCount: clip.frameCount,
    duration: clip.duration,
    assumed: {
      units: toWorld.units.name,
      axes: `${axisName(UP)} up, facing ${axisName(FORWARD)} at the start`,
      'reference pose': humanoid.standsAtRest ? 'from the rest pose' : 'recovered from the motion',
      ...description.assumed,
    },
    unusedJoints: rig.names.filter((_name, node) => !used.has(node) && !tree.isTip(node)),
    warnings: description.warnings ?? [],
    async *frames(from = 0): AsyncGenerator<Frame> {
      for await (const { time, pose } of clip.keys(from)) {
        const body = reader.read(pose);
        yield { time, bodies: body ? [body] : [] };
      }
    },
  };
}
