import type { Frame } from '../body/body.js';
import type { SourceKind } from '../body/recording.js';
import type { Cast } from '../pipeline/cast.js';
import type { Character } from '../rig/character.js';
import type { HumanBones } from '../rig/human-bones.js';
import type { Channels, Pose } from '../rig/pose.js';
import type { Placement } from '../tracking/placement.js';
import type { ByteSink } from './bytes.js';
import type { Order } from './training/order.js';

/** What is about to be written. */
export interface Motion {
  /** The output's path, for messages and for its extension. */
  readonly file: string;
  /** A name for the animation. */
  readonly name: string;
  readonly character: Character;
  readonly channels: Channels;
  /** The bones that the mapping drives, where it is a humanoid one. */
  readonly bones?: HumanBones;
  /** The kind of the source. */
  readonly kind: SourceKind;
  readonly frameCount: number;
  /** The last frame's time. */
  readonly duration: number;
  readonly warn: (message: string) => void;
  /** For training files: what moves the character, the order of its joints and bodies, and where to tell that order. */
  readonly cast?: Cast;
  readonly order?: Order;
  readonly inform?: (message: string) => void;
}

/** Where a tracker stands on the stage. A clip's frame is the stage's own. */
export type SensorPlace = Pick<Placement, 'turn' | 'shift'>;

export interface MotionWriter {
  /** `time` starts at 0 and never falls. `pose` is reused for the next frame; `source` is the frame it came from. */
  write(time: number, pose: Pose, source: Frame, sensor?: SensorPlace): Promise<void> | void;
  finish(): Promise<void> | void;
}

/** Throws an InputError if the format cannot hold the character. */
export type OpenMotionWriter = (sink: ByteSink, motion: Motion) => Promise<MotionWriter>;
