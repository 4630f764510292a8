import type { Messages, MessageType } from '../../recognise/ros/messages.js';

export const NODE_NAME = 'standin';

/** `stream` loses nothing in a burst; `latched` also hands the last message to latecomers; `latest` may skip. */
export type Delivery = 'stream' | 'latched' | 'latest';

export type ParameterValue = string | boolean;

export interface TriggerReply {
  readonly success: boolean;
  readonly message: string;
}

/** All that Standin asks of ROS 1 or ROS 2. Names are resolved and remapped as ROS does. */
export interface RosNode {
  subscribe<Type extends MessageType>(
    topic: string,
    type: Type,
    delivery: Delivery,
    receive: (message: Messages[Type]) => void,
  ): void;
  /** Returns the function that publishes. */
  advertise<Type extends MessageType>(topic: string, type: Type, delivery: Delivery): (message: Messages[Type]) => void;
  /** Offers a std_srvs/Trigger service under the node's own name. */
  offerTrigger(name: string, trigger: () => TriggerReply): void;
  /** Calls `apply` with a parameter's value if the user has set one, and whenever it changes. */
  watchParameter<Value extends ParameterValue>(name: string, fallback: Value, apply: (value: Value) => void): void;
  /** Shares a URDF in any way that this ROS has besides the topic. */
  shareDescription?(name: string, xml: string): void;
}
