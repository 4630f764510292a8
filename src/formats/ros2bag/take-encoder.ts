import { MessageWriter } from '@foxglove/rosmsg2-serialization';
import zstd from '@foxglove/wasm-zstd';
import type { Frame } from '../../body/body.js';
import { JOINT_NAMES, MAIN_JOINT_COUNT } from '../../body/joints.js';
import type { SourceKind } from '../../body/recording.js';
import { IDENTITY } from '../../math/rotations.js';
import { toSkeletonMessage } from '../../protocol/skeleton.js';
import type { Character } from '../../rig/character.js';
import type { Pose } from '../../rig/pose.js';
import type { SensorPlace } from '../motion-writer.js';
import { CharacterMessages, performerPrefix, toTransform, WORLD_FRAME } from '../ros/character-messages.js';
import { describeForViewers } from '../ros/description.js';
import {
  JOINT_STATE_TYPE,
  ros2TypeName,
  STRING_TYPE,
  TF_TYPE,
  toNanoseconds,
  toRosTime,
} from '../../recognise/ros/messages.js';
import type { Messages, RosTime, TransformStamped } from '../../recognise/ros/messages.js';
import { McapEncoder } from './mcap-encoder.js';
import { parseSchema, SCHEMAS, SKELETONS_TOPIC, TAKE_LIBRARY, TAKE_VERSION, type TakeType } from './take-format.js';

const FOR_EVER = '{sec: 9223372036, nsec: 854775807}';
/** rosbag2's words for reliable, keep the last one, and hand it to late subscribers. */
const LATCHED =
  '- {history: 1, depth: 1, reliability: 1, durability: 1, liveliness: 1, avoid_ros_namespace_conventions: false, ' +
  `deadline: ${FOR_EVER}, lifespan: ${FOR_EVER}, liveliness_lease_duration: ${FOR_EVER}}`;
const FASTEST_PACKING = 1;

/** Turns frames into the messages of a take. `file` gives the bytes. */
export class TakeEncoder {
  readonly file = new McapEncoder(
    { profile: 'ros2', library: TAKE_LIBRARY, metadata: { version: String(TAKE_VERSION) } },
    (bytes) => zstd.compress(bytes, FASTEST_PACKING),
  );
  private readonly channels = new Map<string, { id: number; writer: MessageWriter }>();
  private cast?: { readonly character: Character; readonly messages: CharacterMessages };
  private time = -1n;

  static async create(): Promise<TakeEncoder> {
    await zstd.isLoaded;
    return new TakeEncoder();
  }

  /** `stamp` is in seconds. There is one pose for each copy of the character. */
  addFrame(
    stamp: number,
    character: Character,
    poses: readonly Pose[],
    source?: { frame: Frame; kind: SourceKind; sensor?: SensorPlace },
  ): void {
    const wanted = toNanoseconds(stamp);
    this.time = wanted > this.time ? wanted : this.time + 1n;
    const time = toRosTime(this.time);
    const transforms = source ? skeletonTransforms(time, source, sensorFrameBeside(character)) : [];
    if (source) {
      const skeletons = { version: TAKE_VERSION, kind: source.kind, ...toSkeletonMessage(source.frame) };
      this.add(SKELETONS_TOPIC, STRING_TYPE, { data: JSON.stringify(skeletons) });
    }
    const known = this.cast?.character === character ? this.cast : undefined;
    const { messages } = (this.cast = known ?? {
      character,
      messages: new CharacterMessages(character, { everyLink: true }),
    });
    const description = known ? undefined : describeForViewers(character);
    poses.forEach((pose, slot) => {
      const prefix = performerPrefix(slot, poses.length);
      if (description) this.add(`/${prefix}robot_description`, STRING_TYPE, { data: description }, LATCHED);
      const jointState = messages.jointState(time, pose);
      if (jointState) this.add(`/${prefix}joint_states`, JOINT_STATE_TYPE, jointState);
      transforms.push(...messages.transforms(time, pose, prefix));
    });
    if (transforms.length > 0) this.add('/tf', TF_TYPE, { transforms });
  }

  /** At the time of the last frame. */
  addGesture(gesture: object): void {
    if (this.time >= 0n) this.add('/gestures', STRING_TYPE, { data: JSON.stringify(gesture) });
  }

  private add<Type extends TakeType>(topic: string, type: Type, message: Messages[Type], qos = ''): void {
    let channel = this.channels.get(topic);
    if (!channel) {
      const id = this.file.addChannel(
        { topic, messageEncoding: 'cdr', metadata: new Map([['offered_qos_profiles', qos]]) },
        { name: ros2TypeName(type), encoding: 'ros2msg', data: new TextEncoder().encode(`${SCHEMAS[type]}\n`) },
      );
      this.channels.set(topic, (channel = { id, writer: new MessageWriter(parseSchema(type)) }));
    }
    this.file.addMessage(channel.id, this.time, channel.writer.writeMessage(message));
  }
}

/** A frame has one parent, and a robot may have a link called "sensor". */
const sensorFrameBeside = ({ rig }: Character): string => (rig.names.includes('sensor') ? 'standin/sensor' : 'sensor');

/** The raw skeletons once more, in a form that viewers draw, and in one tree with the character. */
function skeletonTransforms(
  stamp: RosTime,
  { frame, sensor }: { frame: Frame; sensor?: SensorPlace },
  sensorFrame: string,
): TransformStamped[] {
  const skeletons = frame.bodies.flatMap(({ id, joints }) =>
    joints.slice(0, MAIN_JOINT_COUNT).flatMap(({ position, rotation, confidence, hasRotation }, index) => {
      if (confidence === 0 || !Number.isFinite(position[0] + position[1] + position[2])) return [];
      const frames = [sensorFrame, `skeleton_${id}/${JOINT_NAMES[index]}`] as const;
      return toTransform(stamp, frames, position, hasRotation ? rotation : IDENTITY);
    }),
  );
  const place = toTransform(stamp, [WORLD_FRAME, sensorFrame], sensor?.shift ?? [0, 0, 0], sensor?.turn ?? IDENTITY);
  return [place, ...skeletons];
}
