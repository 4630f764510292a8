import { connect } from 'node:net';
import { md5 } from '@foxglove/rosmsg';
import { ros1 } from '@foxglove/rosmsg-msgs-common';
import { codeOf } from '../../errors.js';
import { decoderFor, definitionsOf } from '../../formats/ros/decoders.js';
import type { MessageType } from '../../recognise/ros/messages.js';
import { LIMITS } from '../../limits.js';
import { converse, framedHeader } from './tcpros.js';
import { call, type XmlRpcValue } from './xml-rpc.js';

export interface Subscriber {
  readonly name: string;
  /** Ends every connection. */
  readonly signal: AbortSignal;
  /** Its own XML-RPC address, once it has one. */
  url(): string | undefined;
  report(topic: string, problem: string | undefined): void;
}

export class Subscription {
  readonly receivers: ((message: never) => void)[] = [];
  private readonly md5sum: string;
  private listed: readonly string[] = [];
  private readonly connected = new Set<string>();

  constructor(
    private readonly node: Subscriber,
    private readonly topic: string,
    readonly type: MessageType,
  ) {
    this.md5sum = md5(definitionsOf(type, ros1));
  }

  /** A publisher that is no longer listed is heard until it hangs up: a master that restarts forgets live ones. */
  setPublishers(urls: XmlRpcValue): void {
    if (!Array.isArray(urls)) return;
    this.listed = urls.filter((url): url is string => typeof url === 'string').slice(0, LIMITS.connections);
    this.report(undefined);
    this.connectMissing();
  }

  connectMissing(): void {
    for (const url of this.listed) {
      if (this.connected.has(url) || url === this.node.url()) continue;
      this.connected.add(url);
      this.listenTo(url).catch(() => this.connected.delete(url));
    }
  }

  private async listenTo(url: string): Promise<void> {
    const { name, signal } = this.node;
    const offer = await call(url, 'requestTopic', [name, this.topic, [['TCPROS']]], signal).catch((error: unknown) => {
      // A node that was killed stays listed, so only a name that cannot be looked up is the user's problem.
      if (codeOf(error) === 'ENOTFOUND' || codeOf(error) === 'EAI_AGAIN')
        this.report(`The name in ${url}, which publishes ${this.topic}, is unknown here. Set ROS_IP on that machine.`);
      throw error;
    });
    const [, host, port] = offer as [string, string, number];
    const socket = connect({ host, port, family: host.includes(':') ? 6 : 4, signal });
    socket.on('close', () => this.connected.delete(url));
    // Any type is asked for, because the old tf package has the same message under another name.
    socket.write(framedHeader({ callerid: name, topic: this.topic, type: '*', md5sum: '*', tcp_nodelay: '1' }));
    converse(socket, (field) => {
      if (field('md5sum') === this.md5sum) return (bytes) => this.deliver(bytes);
      if (field('type') !== '')
        this.report(`${field('callerid')} publishes ${field('type')} on ${this.topic}, not ${this.type}.`);
      return undefined;
    });
  }

  private deliver(bytes: Uint8Array): void {
    let message: unknown;
    try {
      message = decoderFor('ros1', this.type)(bytes);
    } catch {
      this.report(`A damaged message on ${this.topic} was left out.`);
      return;
    }
    for (const receive of this.receivers) receive(message as never);
  }

  private report(problem: string | undefined): void {
    this.node.report(`ros1 ${this.topic}`, problem);
  }
}
