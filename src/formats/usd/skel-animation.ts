import { writeVec3 } from '../../math/flat.js';
import type { Pose } from '../../rig/pose.js';
import { ExpressionTracks, Track } from '../gltf/tracks.js';
import type { ShapeChannels } from './shape-channels.js';
import { identityTransform, type Skeleton } from './skeleton.js';
import { array, list, quaternion, strings, timeSamples, tuple, type Entry } from './text.js';

/** The motion of some joints and of all blend shapes. UsdSkel keeps the other joints at rest. */
export class SkelAnimation {
  private readonly tracks: { joint: number; rotations: Track; translations?: Track }[];
  private readonly expressions = new ExpressionTracks();
  private readonly placed = identityTransform();

  /** `moving` says of each joint that moves whether it also shifts. */
  constructor(
    private readonly skeleton: Skeleton,
    moving: ReadonlyMap<number, boolean>,
    private readonly shapes: ShapeChannels | undefined,
  ) {
    this.tracks = [...moving]
      .sort(([a], [b]) => a - b)
      .map(([joint, shifts]) => ({ joint, rotations: new Track(), translations: shifts ? new Track() : undefined }));
  }

  record(pose: Pose): void {
    this.expressions.add(pose.expressions);
    for (const { joint, rotations, translations } of this.tracks) {
      this.skeleton.place(this.placed, joint, pose);
      rotations.addRotation(this.placed.rotation);
      translations?.addVector(this.placed.translation);
    }
  }

  /** Empty if the rest pose says it all. */
  entries(codes: readonly string[]): Entry[] {
    const channels = this.shapes?.all ?? [];
    if (codes.length === 0 && channels.every(({ rest }) => rest === 0)) return [];
    const joints = codes.length > 0 ? this.jointEntries(codes) : [];
    if (channels.length === 0) return joints;
    const weightsAt = this.shapes?.animate(this.expressions);
    return [
      ...joints,
      `uniform token[] blendShapes = ${strings(channels.map(({ name }) => name))}`,
      weightsAt
        ? timeSamples('float[] blendShapeWeights', codes, (frame) => array(weightsAt(frame), 1, 5))
        : `float[] blendShapeWeights = ${array(channels.map(({ rest }) => rest))}`,
    ];
  }

  private jointEntries(codes: readonly string[]): Entry[] {
    const joints = this.tracks.map(({ joint }) => this.skeleton.joints[joint]);
    const rotations = this.tracks.map((track) => track.rotations.values);
    const shifts = this.tracks.map((track) => track.translations?.values);
    const rests = joints.map(({ rest }) => tuple(rest.translation));
    const scales = new Float64Array(joints.length * 3);
    joints.forEach(({ rest }, at) => writeVec3(scales, at, rest.scale));
    return [
      `uniform token[] joints = ${strings(joints.map(({ path }) => path))}`,
      timeSamples('quatf[] rotations', codes, (frame) => list(rotations.map((track) => quaternion(track, frame * 4)))),
      timeSamples('float3[] translations', codes, (frame) =>
        list(shifts.map((track, at) => (track ? tuple(track, frame * 3, 3) : rests[at]))),
      ),
      // Without scales, UsdSkel ignores the whole animation.
      `half3[] scales = ${array(scales, 3, 9)}`,
    ];
  }
}
