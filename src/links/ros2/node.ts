import { inspect } from 'node:util';
import { ros2humble } from '@foxglove/rosmsg-msgs-common';
import { MessageWriter } from '@foxglove/rosmsg2-serialization';
import { InputError } from '../../errors.js';
import { decoderFor, definitionsOf } from '../../formats/ros/decoders.js';
import { ros2TypeName, type Messages, type MessageType } from '../../recognise/ros/messages.js';
import type { Delivery, ParameterValue, RosNode, TriggerReply } from '../ros/node.js';
import { parseParameter } from '../ros/parameters.js';
import type { Node, Rclnodejs } from './rclnodejs.js';

const KEEP_LAST = 1;
const [RELIABLE, BEST_EFFORT] = [1, 2];
const [TRANSIENT_LOCAL, VOLATILE] = [1, 2];
/** Six people are 2,700 messages a second on /tf, and a short queue drops some whenever the process pauses. */
const STREAM_DEPTH = 2000;
/** As tf2 has it for /tf_static, where each publisher's message must be kept. */
const LATCHED_DEPTH = 100;
const SENDING_DEPTH = 100;

/** Messages cross as bytes: rclnodejs's own conversion is too slow for a crowd on /tf. */
export class Ros2Node implements RosNode {
  constructor(
    private readonly ros: Rclnodejs,
    private readonly node: Node,
    private readonly fromFiles: ReadonlyMap<string, unknown>,
    private readonly report: (topic: string, problem: string) => void,
  ) {}

  subscribe<Type extends MessageType>(
    topic: string,
    type: Type,
    delivery: Delivery,
    receive: (message: Messages[Type]) => void,
  ): void {
    const depth = { stream: STREAM_DEPTH, latched: LATCHED_DEPTH, latest: 1 }[delivery];
    const decode = decoderFor('cdr', type);
    this.node.createSubscription(
      ros2TypeName(type),
      topic,
      { ...this.optionsFor(delivery, depth), isRaw: true },
      (bytes) => {
        let message: Messages[Type];
        try {
          message = decode(bytes);
        } catch {
          this.report(`ros2 ${topic}`, `A damaged message on ${topic} was left out.`);
          return;
        }
        receive(message);
      },
    );
  }

  advertise<Type extends MessageType>(
    topic: string,
    type: Type,
    delivery: Delivery,
  ): (message: Messages[Type]) => void {
    const options = this.optionsFor(delivery, delivery === 'stream' ? SENDING_DEPTH : 1);
    const publisher = this.node.createPublisher(ros2TypeName(type), topic, options);
    const writer = new MessageWriter(definitionsOf(type, ros2humble));
    return (message) => publisher.publish(Buffer.from(writer.writeMessage(message)));
  }

  offerTrigger(name: string, trigger: () => TriggerReply): void {
    this.node.createService('std_srvs/srv/Trigger', `~/${name}`, trigger);
  }

  watchParameter<Value extends ParameterValue>(name: string, fallback: Value, apply: (value: Value) => void): void {
    const { node, ros } = this;
    const given =
      this.fromFiles.get(name) ?? node.getParameterOverrides().find((parameter) => parameter.name === name)?.value;
    const value = given === undefined ? fallback : parseParameter(given, fallback);
    if (value === undefined) {
      throw new InputError({
        cause: `the parameter "${name}" cannot be ${inspect(given)}`,
        remedy: typeof fallback === 'boolean' ? 'Give true or false.' : 'Give one name.',
      });
    }
    const type = typeof fallback === 'boolean' ? ros.ParameterType.PARAMETER_BOOL : ros.ParameterType.PARAMETER_STRING;
    // rclnodejs declares use_sim_time itself.
    if (node.hasParameter(name)) node.setParameter(new ros.Parameter(name, type, value));
    else node.declareParameter(new ros.Parameter(name, type, value), undefined, true);
    node.addPostSetParametersCallback((parameters) => {
      for (const parameter of parameters)
        if (parameter.name === name) apply(parseParameter(parameter.value, fallback) ?? fallback);
    });
    if (given !== undefined) apply(value);
  }

  private optionsFor(delivery: Delivery, depth: number): { qos: object } {
    const reliability = delivery === 'latest' ? BEST_EFFORT : RELIABLE;
    return {
      qos: new this.ros.QoS(KEEP_LAST, depth, reliability, delivery === 'latched' ? TRANSIENT_LOCAL : VOLATILE),
    };
  }
}
