import type { RosTime } from '../../recognise/ros/messages.js';

export interface Topic {
  readonly name: string;
  /** Such as "tf2_msgs/TFMessage", without ROS 2's "/msg". */
  readonly type: string;
  /** "ros1", "cdr" or "json". */
  readonly encoding: string;
}

export interface LoggedMessage {
  readonly topic: Topic;
  readonly arrival: RosTime;
  readonly data: Uint8Array;
}

/** Messages that are read together, such as a chunk. */
export interface Block {
  /** Where the next block is, for `MessageLog.blocks`. */
  readonly next: number;
  /** For messages, such as "byte 4096". */
  readonly place: string;
  readonly messages: readonly LoggedMessage[];
}

/** A bag of any format. Its topics and warnings are known once it has been read through. */
export interface MessageLog {
  readonly name: string;
  readonly format: string;
  readonly topics: Map<unknown, Topic>;
  readonly warnings: ReadonlySet<string>;
  blocks(from?: number): AsyncIterable<Block>;
}

export function newTopic(name: string, type: string, encoding: string): Topic {
  return { name, type: type.replace('/msg/', '/'), encoding };
}

export function cutShortWarning(place: string): string {
  return `it was cut short at ${place}, and plays up to the cut`;
}
