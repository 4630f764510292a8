import type { Body, RobotState } from '../body/body.js';
import { AT_EASE, poseFigure } from '../body/figure.js';
import { createMapper } from '../mapping/create-mapper.js';
import { JointGuard } from '../mapping/joint-guard.js';
import type { Mapper, MapperOptions } from '../mapping/mapper.js';
import { createPath, type Path } from '../mapping/path/index.js';
import { copyPose, createPose, type Pose } from '../rig/pose.js';
import type { Cast } from './cast.js';
import { Replay } from './replay.js';

/** One copy of a character: its Mapper, its path and its Pose. */
export class Animator {
  readonly pose: Pose;
  readonly mapper: Required<Mapper>;
  private readonly path: Path | undefined;
  /** A Mapper may read its last Pose back, so a path carries a copy. */
  private readonly mapped: Pose;
  private readonly replay: Replay;
  private readonly replayGuard: JointGuard;

  constructor({ character, plan, path }: Cast, options: MapperOptions) {
    this.mapper = createMapper(character.rig, plan, options);
    this.replay = new Replay(character.rig);
    this.replayGuard = new JointGuard(character.rig, plan.channels, options);
    this.path = path && createPath(path);
    this.mapped = createPose(character.rig);
    this.pose = path ? createPose(character.rig) : this.mapped;
  }

  /** `time` is the seconds since the source began. */
  move(body: Body, step: number, time: number, robot?: RobotState): void {
    const isReplayed = robot && this.replay.pose(this.mapped, robot);
    (isReplayed ? this.replayGuard : this.mapper).map(this.mapped, body, step);
    this.path?.carry(copyPose(this.pose, this.mapped), time);
  }
}

/** The character's pose for someone who stands at ease. */
export function restingPose(cast: Cast): Pose {
  const animator = new Animator(cast, { raw: true });
  animator.move(poseFigure(AT_EASE), 0, 0);
  return animator.pose;
}
