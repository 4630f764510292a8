import { vec3 } from 'gl-matrix';
import { newVec3 } from '../../math/vectors.js';
import type { Character } from '../../rig/character.js';
import { copyPose, createPose, type Pose } from '../../rig/pose.js';
import type { MapperOptions } from '../mapper.js';
import type { Plan } from '../plan.js';
import { FloorRest } from './floor-rest.js';
import { JointGuard } from './guard.js';
import type { PathFile } from './path-schema.js';
import { createPath, type Path } from './path.js';

const shift = newVec3();

/** What a character may do, whichever Mappers drove it: the guard, the floor, its own travel or else a path. */
export class Finish {
  readonly pose: Pose;
  private readonly guard: JointGuard;
  private readonly floor: FloorRest | undefined;
  private readonly path: Path | undefined;

  constructor(
    character: Character,
    private readonly plan: Plan,
    path: PathFile | undefined,
    options: MapperOptions,
  ) {
    this.pose = createPose(character.rig);
    this.guard = new JointGuard(character.rig, plan.channels, options);
    this.floor = plan.root && (options.raw || !plan.root.legs) ? new FloorRest(character) : undefined;
    this.path = path && createPath(path);
  }

  /** `step` is the seconds since the last Pose, and undefined if none counts. `time` is those since the source began. */
  finish(mapped: Pose, step: number | undefined, time: number): void {
    const { pose, path } = this;
    const { humanoid } = this.plan;
    this.guard.guard(copyPose(pose, mapped), step);
    // After the guard, so that the joints that are published are the ones that rest on the floor.
    this.floor?.rest(pose);
    if (path || humanoid?.travel === false) pose.rootPosition[0] = pose.rootPosition[1] = 0;
    path?.carry(pose, time);
    if (path || !humanoid) return;
    // An avatar's own travel goes into its hips, where other tools expect it.
    const { fromWorld, scale } = humanoid.build.top;
    vec3.divide(shift, vec3.transformQuat(shift, pose.rootPosition, fromWorld), scale);
    for (let axis = 0; axis < 3; axis++) pose.translations[3 * humanoid.driven[0].node + axis] += shift[axis];
    vec3.zero(pose.rootPosition);
  }
}
