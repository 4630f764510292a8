import { InputError } from '../../errors.js';
import { ros2TypeName, type Messages, type MessageType } from '../../formats/ros/messages.js';
import type { Delivery, ParameterValue, RosNode } from '../ros/node.js';
import { parseParameter } from '../ros/parameters.js';
import type { Node, Rclnodejs } from './rclnodejs.js';

const KEEP_LAST = 1;
const [RELIABLE, BEST_EFFORT] = [1, 2];
const [TRANSIENT_LOCAL, VOLATILE] = [1, 2];
/** Six people are 2,700 messages a second on /tf, and a short queue drops some whenever the process pauses. */
const STREAM_DEPTH = 2000;
/** As tf2 has it for /tf_static, where each publisher's message must be kept. */
const LATCHED_DEPTH = 100;

export class Ros2Node implements RosNode {
  constructor(
    private readonly ros: Rclnodejs,
    private readonly node: Node,
  ) {}

  subscribe<Type extends MessageType>(
    topic: string,
    type: Type,
    delivery: Delivery,
    receive: (message: Messages[Type]) => void,
  ): void {
    const depth = { stream: STREAM_DEPTH, latched: LATCHED_DEPTH, latest: 1 }[delivery];
    this.node.createSubscription(ros2TypeName(type), topic, this.optionsFor(delivery, depth), receive);
  }

  advertise<Type extends MessageType>(
    topic: string,
    type: Type,
    delivery: Delivery,
  ): (message: Messages[Type]) => void {
    const options = this.optionsFor(delivery, delivery === 'stream' ? LATCHED_DEPTH : 1);
    const publisher = this.node.createPublisher(ros2TypeName(type), topic, options);
    return (message) => publisher.publish(message);
  }

  offerTrigger(name: string, trigger: () => string): void {
    this.node.createService('std_srvs/srv/Trigger', `~/${name}`, () => ({ success: true, message: trigger() }));
  }

  watchParameter<Value extends ParameterValue>(name: string, fallback: Value, apply: (value: Value) => void): void {
    const { node, ros } = this;
    const given = node.getParameterOverrides().find((parameter) => parameter.name === name);
    const value = given ? parseParameter(given.value, fallback) : fallback;
    if (value === undefined) {
      throw new InputError({
        cause: `the parameter "${name}" cannot be ${String(given?.value)}`,
        remedy: 'Give true or false.',
      });
    }
    if (!node.hasParameter(name)) {
      const type =
        typeof fallback === 'boolean' ? ros.ParameterType.PARAMETER_BOOL : ros.ParameterType.PARAMETER_STRING;
      node.declareParameter(new ros.Parameter(name, type, value), undefined, true);
    }
    node.addPostSetParametersCallback((parameters) => {
      for (const parameter of parameters)
        if (parameter.name === name) apply(parseParameter(parameter.value, fallback) ?? fallback);
    });
    if (given) apply(value);
  }

  private optionsFor(delivery: Delivery, depth: number): { qos: object } {
    const reliability = delivery === 'latest' ? BEST_EFFORT : RELIABLE;
    return {
      qos: new this.ros.QoS(KEEP_LAST, depth, reliability, delivery === 'latched' ? TRANSIENT_LOCAL : VOLATILE),
    };
  }
}
