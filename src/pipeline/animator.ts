import type { RobotState } from '../body/body.js';
import { AT_EASE, poseFigure } from '../body/figure.js';
import { createMappers } from '../mapping/create-mappers.js';
import { Finish } from '../mapping/finish/finish.js';
import type { Mapper, MapperOptions } from '../mapping/mapper.js';
import { copyWeights, createPose, type Pose } from '../rig/pose.js';
import { Measures } from '../tracking/measures.js';
import type { Cast } from './cast.js';
import { Replay } from './replay.js';

/** One copy of a character: from one performer's Measures, through its Mappers and its Finish, to its Pose. */
export class Animator {
  readonly pose: Pose;
  /** Those of the last `move`. */
  time = 0;
  isReplaying = false;
  /** A Mapper may read its last Pose back, so the Finish works on a copy. */
  private readonly mapped: Pose;
  private readonly mappers: readonly Mapper[];
  private readonly finish: Finish;
  private readonly replay: Replay;
  private started = false;

  constructor(
    readonly cast: Cast,
    readonly measures: Measures,
    options: MapperOptions,
  ) {
    const { character, plan, path } = cast;
    this.mapped = createPose(character.rig);
    this.mappers = createMappers(character.rig, plan, measures, options);
    this.finish = new Finish(character, plan, path, options);
    this.replay = new Replay(character.rig);
    this.pose = this.finish.pose;
  }

  /** `time` is the seconds since the source began. A `robot`'s own joints pass the Mappers by. */
  move(time: number, robot?: RobotState): void {
    const { mapped, measures } = this;
    this.time = time;
    this.isReplaying = robot !== undefined && this.replay.pose(mapped, robot);
    if (!this.isReplaying) for (const mapper of this.mappers) mapper.map(mapped);
    copyWeights(mapped.expressions, measures.body.expressions);
    const isTimed = this.started && (!measures.isFirst || measures.step > 0);
    this.finish.finish(mapped, isTimed ? measures.step : undefined, time);
    this.started = true;
  }
}

/** The character's pose for someone who stands at ease. */
export function restingPose(cast: Cast): Pose {
  const animator = new Animator(cast, new Measures().update(poseFigure(AT_EASE), 0), { raw: true });
  animator.move(0);
  return animator.pose;
}
