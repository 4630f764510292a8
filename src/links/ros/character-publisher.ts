import { CharacterMessages, performerPrefix, WORLD_FRAME } from '../../formats/ros/character-messages.js';
import {
  JOINT_STATE_TYPE,
  STRING_TYPE,
  TF_TYPE,
  type JointState,
  type TfMessage,
} from '../../recognise/ros/messages.js';
import { describeForViewers } from '../../formats/ros/description.js';
import { controlsOf } from '../../rig/controls.js';
import type { GestureEvent, StagedFrame } from '../../live/events.js';
import { clock as wallClock } from '../../live/meter.js';
import type { Stage } from '../../live/stage.js';
import type { RosClock } from './clock.js';
import { NODE_NAME, type RosNode } from './node.js';

/** How often the pose is repeated under `publish_idle`. */
const IDLE_MILLISECONDS = 500;

interface Copy {
  /** Of its topics and its frames. */
  readonly prefix: string;
  readonly sendJoints: (message: JointState) => void;
  readonly sendDescription: (message: { data: string }) => void;
}

/** Publishes what robot_state_publisher and RViz need, for each copy of the character. */
export class CharacterPublisher {
  private readonly copies: Copy[];
  private readonly sendTransforms: (message: TfMessage) => void;
  private readonly sendGesture: (message: { data: string }) => void;
  private messages!: CharacterMessages;
  /** Without `framePrefix`. */
  private ownFrames = new Set<string>();
  private worldFrame = WORLD_FRAME;
  private framePrefix = '';
  private drivesJoints = true;
  private followsJoints = false;
  private idleTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly node: RosNode,
    private readonly stage: Stage,
    private readonly clock: RosClock,
    /** A real robot has the usual topics and frames, so the character's are kept apart from them. */
    private readonly isBesideRobot: boolean,
  ) {
    const count = stage.options.performers ?? 1;
    const apart = isBesideRobot ? `${NODE_NAME}/` : '';
    this.copies = Array.from({ length: count }, (_, slot) => apart + performerPrefix(slot, count)).map((prefix) => ({
      prefix,
      sendJoints: node.advertise(`${prefix}joint_states`, JOINT_STATE_TYPE, 'stream'),
      sendDescription: node.advertise(`${prefix}robot_description`, STRING_TYPE, 'latched'),
    }));
    this.sendTransforms = node.advertise('/tf', TF_TYPE, 'stream');
    this.sendGesture = node.advertise('gestures', STRING_TYPE, 'stream');
    this.onCast();
    node.watchParameter<string>('world_frame', WORLD_FRAME, (frame) => (this.worldFrame = frame));
    node.watchParameter<string>('frame_prefix', '', (prefix) => (this.framePrefix = prefix));
    node.watchParameter<boolean>('self_joint_publisher', true, (drives) => this.setDrivesJoints(drives));
    node.watchParameter<boolean>('publish_idle', false, (repeats) => this.setRepeats(repeats));
    stage.on(stage.hardwareEvent, this.onFrame).on('cast', this.onCast).on('gesture', this.onGesture);
  }

  /** Whether a TF frame is one of the character's, which must not be taken for a performer. */
  owns(frame: string): boolean {
    return frame.startsWith(this.framePrefix) && this.ownFrames.has(frame.slice(this.framePrefix.length));
  }

  close(): void {
    this.setRepeats(false);
    this.stage.off(this.stage.hardwareEvent, this.onFrame).off('cast', this.onCast).off('gesture', this.onGesture);
  }

  private readonly onFrame = ({ stamp: wall, performances }: StagedFrame): void => {
    // Each frame puts the next repeat off.
    this.idleTimer?.refresh();
    const stamp = this.clock.nextStamp(wall);
    const transforms = performances.flatMap(({ slot, pose }) => {
      const { prefix, sendJoints } = this.copies[slot];
      const jointState = this.drivesJoints && this.messages.jointState(stamp, pose);
      // The mark keeps them from being taken for the robot's own, however they are remapped.
      if (jointState)
        sendJoints(this.isBesideRobot ? { ...jointState, header: { stamp, frame_id: NODE_NAME } } : jointState);
      return this.messages.transforms(stamp, pose, this.framePrefix + prefix, this.worldFrame);
    });
    if (transforms.length > 0) this.sendTransforms({ transforms });
  };

  private readonly onCast = (): void => {
    const { character } = this.stage.cast;
    this.messages = new CharacterMessages(character);
    this.ownFrames = new Set(this.copies.flatMap(({ prefix }) => character.rig.names.map((name) => prefix + name)));
    // A change of character ends manual mode.
    if (!this.drivesJoints) this.stage.setManual({});
    const data = describeForViewers(character);
    if (data === undefined) return;
    for (const { prefix, sendDescription } of this.copies) {
      sendDescription({ data });
      this.node.shareDescription?.(`${prefix}robot_description`, data);
    }
  };

  private readonly onGesture = (gesture: GestureEvent): void => this.sendGesture({ data: JSON.stringify(gesture) });

  /** RViz can place no link until a pose has come, and with no one in view none does. */
  private setRepeats(repeats: boolean): void {
    clearInterval(this.idleTimer);
    const { stage } = this;
    const repeat = (): void =>
      stage.options.raw ? this.onFrame({ ...stage.latest, stamp: wallClock() }) : stage.repeatGuarded();
    this.idleTimer = repeats ? setInterval(repeat, IDLE_MILLISECONDS) : undefined;
  }

  /** While the mapping does not drive the joints, whoever else publishes them does, on the dashboard too. */
  private setDrivesJoints(drives: boolean): void {
    if (drives === this.drivesJoints) return;
    this.drivesJoints = drives;
    this.stage.setManual(drives ? undefined : {});
    if (this.followsJoints) return;
    this.followsJoints = true;
    this.node.subscribe(`${this.copies[0].prefix}joint_states`, JOINT_STATE_TYPE, 'latest', ({ name, position }) => {
      if (this.drivesJoints) return;
      const { character, plan } = this.stage.cast;
      const known = new Set(controlsOf(character.rig, plan.channels).map((control) => control.name));
      const values = name.map((joint, index) => [joint, position[index]] as const);
      this.stage.setManual(
        Object.fromEntries(values.filter(([joint, value]) => known.has(joint) && Number.isFinite(value))),
      );
    });
  }
}
