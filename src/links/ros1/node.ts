// A ROS 1 node on plain sockets. The client libraries for Node listen on every interface and have no services.
import { setMaxListeners } from 'node:events';
import { InputError } from '../../errors.js';
import type { Messages, MessageType } from '../../recognise/ros/messages.js';
import type { Delivery, ParameterValue, RosNode, TriggerReply } from '../ros/node.js';
import { parseParameter } from '../ros/parameters.js';
import type { Offerings } from './endpoints.js';
import { Publication } from './publication.js';
import { Registrar } from './registrar.js';
import type { Ros1Settings } from './settings.js';
import { Subscription, type Subscriber } from './subscription.js';
import type { XmlRpcValue } from './xml-rpc.js';

const PROBLEM = 'ros1';
/** Ends a robot_description that Standin set, which it may replace. A robot's own is left alone. */
const SIGNATURE = '<!-- set by standin -->';

export class Ros1Node implements RosNode, Offerings, Subscriber {
  readonly name: string;
  readonly publications = new Map<string, Publication>();
  readonly subscriptions = new Map<string, Subscription>();
  readonly services = new Map<string, () => TriggerReply>();
  private readonly watchers = new Map<string, (value: XmlRpcValue) => void>();
  private readonly ending = new AbortController();
  readonly signal: AbortSignal = this.ending.signal;
  readonly registrar: Registrar;

  constructor(
    private readonly settings: Ros1Settings,
    readonly report: (topic: string, problem: string | undefined) => void,
  ) {
    this.name = settings.name;
    // Every connection listens to it.
    setMaxListeners(0, this.signal);
    this.registrar = new Registrar(settings, this, this.signal, (problem) => report(PROBLEM, problem));
  }

  async close(): Promise<void> {
    if (this.signal.aborted) return;
    this.ending.abort();
    await this.registrar.withdraw();
  }

  url(): string | undefined {
    return this.registrar.endpoints?.url;
  }

  subscribe<Type extends MessageType>(
    name: string,
    type: Type,
    _delivery: Delivery,
    receive: (message: Messages[Type]) => void,
  ): void {
    const topic = this.settings.resolve(name);
    const subscription = this.subscriptions.get(topic) ?? new Subscription(this, topic, type);
    subscription.receivers.push(receive);
    this.subscriptions.set(topic, subscription);
    this.registrar.add(`subscribe ${topic}`, {
      make: async (ask, { url }) => subscription.setPublishers(await ask('registerSubscriber', topic, type, url)),
      undo: (ask, { url }) => ask('unregisterSubscriber', topic, url),
    });
  }

  advertise<Type extends MessageType>(name: string, type: Type, delivery: Delivery): (message: Messages[Type]) => void {
    const topic = this.settings.resolve(name);
    const publication = this.publications.get(topic) ?? new Publication(this.name, topic, type, delivery === 'latched');
    this.publications.set(topic, publication);
    this.registrar.add(`publish ${topic}`, {
      make: (ask, { url }) => ask('registerPublisher', topic, type, url),
      undo: (ask, { url }) => ask('unregisterPublisher', topic, url),
    });
    return (message) => publication.publish(message);
  }

  offerTrigger(name: string, trigger: () => TriggerReply): void {
    const service = this.settings.resolve(`~${name}`);
    this.services.set(service, trigger);
    this.registrar.add(`serve ${service}`, {
      make: (ask, { url, serviceUrl }) => ask('registerService', service, serviceUrl, url),
      undo: (ask, { serviceUrl }) => ask('unregisterService', service, serviceUrl),
    });
  }

  watchParameter<Value extends ParameterValue>(name: string, fallback: Value, apply: (value: Value) => void): void {
    // Simulated time is the whole system's choice in ROS 1, and each node's own in ROS 2.
    const key = name === 'use_sim_time' ? `/${name}` : this.settings.resolve(`~${name}`);
    const argument = key.startsWith(`${this.name}/`) ? this.settings.parameters.get(name) : undefined;
    let given = parseParameter(argument, fallback);
    if (argument !== undefined && given === undefined)
      throw new InputError({ cause: `the parameter "${name}" cannot be ${argument}`, remedy: 'Give true or false.' });
    if (given !== undefined) apply(given);
    this.watchers.set(key, (value) => {
      const parsed = parseParameter(value, fallback);
      if (parsed !== undefined) apply(parsed);
    });
    this.registrar.add(`watch ${key}`, {
      make: async (ask, { url }) => {
        if (given !== undefined) await ask('setParam', key, given);
        given = undefined;
        this.parameterChanged(key, await ask('subscribeParam', url, key));
      },
      undo: (ask, { url }) => ask('unsubscribeParam', url, key),
    });
  }

  /** ROS 1's robot_state_publisher and RViz read a parameter, not the topic. */
  shareDescription(name: string, xml: string): void {
    const key = this.settings.resolve(name);
    this.registrar.add(`describe ${key}`, {
      async make(ask) {
        const present = await ask('getParam', key);
        if (typeof present !== 'string' || present.endsWith(SIGNATURE)) await ask('setParam', key, xml + SIGNATURE);
      },
    });
  }

  parameterChanged(key: string, value: XmlRpcValue): void {
    this.watchers.get(key)?.(value);
  }

  askedToEnd(reason: string): void {
    if (this.signal.aborted) return;
    this.report(
      PROBLEM,
      `ROS 1 has shut the node ${this.name} down (${reason.slice(0, 200)}). To run two, give one __name:=other.`,
    );
    void this.close();
  }
}
