import { createServer } from 'node:net';
import { format } from 'node:url';
import { listenOn, ownAddress } from './address.js';
import type { TriggerReply } from '../ros/node.js';
import type { Publication } from './publication.js';
import type { Ros1Settings } from './settings.js';
import type { Subscription } from './subscription.js';
import { converse, framedHeader } from './tcpros.js';
import { serveTrigger } from './trigger-service.js';
import { createRpcServer, type XmlRpcValue } from './xml-rpc.js';

/** What a node has, by global name. */
export interface Offerings {
  readonly publications: ReadonlyMap<string, Publication>;
  readonly subscriptions: ReadonlyMap<string, Subscription>;
  readonly services: ReadonlyMap<string, () => TriggerReply>;
  parameterChanged(key: string, value: XmlRpcValue): void;
  askedToEnd(reason: string): void;
}

export interface Endpoints {
  /** For XML-RPC. */
  readonly url: string;
  readonly serviceUrl: string;
}

const textOf = (value: XmlRpcValue): string => (typeof value === 'string' ? value : '');

/** Opens the two ports on which other nodes reach this one, both on one address only, until `signal` closes them. */
export async function openEndpoints(settings: Ros1Settings, node: Offerings, signal: AbortSignal): Promise<Endpoints> {
  const address = await ownAddress(settings);
  const host = settings.host ?? address;
  const streams = createServer((socket) =>
    converse(socket, (field) => {
      const [publication, service] = [node.publications.get(field('topic')), node.services.get(field('service'))];
      if (service) return serveTrigger(socket, settings.name, field('md5sum'), service);
      if (publication) publication.addSubscriber(socket, field('md5sum'));
      else socket.end(framedHeader({ error: `${settings.name} has no such topic or service` }));
      return undefined;
    }),
  );
  const streamPort = await listenOn(streams, address, signal);
  const typesOf = (topics: ReadonlyMap<string, { type: string }>): string[][] =>
    [...topics].map(([topic, { type }]) => [topic, type]);
  const calls = createRpcServer({
    getPid: () => process.pid,
    getMasterUri: () => settings.master.href,
    getBusInfo: () => [],
    getBusStats: () => [[], [], []],
    getPublications: () => typesOf(node.publications),
    getSubscriptions: () => typesOf(node.subscriptions),
    requestTopic: (topic) => (node.publications.has(textOf(topic)) ? ['TCPROS', host, streamPort] : undefined),
    publisherUpdate(topic, urls) {
      node.subscriptions.get(textOf(topic))?.setPublishers(urls);
      return 0;
    },
    paramUpdate(key, value) {
      node.parameterChanged(textOf(key).replace(/\/$/, ''), value);
      return 0;
    },
    shutdown(reason) {
      // After the answer has gone out.
      setTimeout(() => node.askedToEnd(textOf(reason)), 50);
      return 0;
    },
  });
  const urlOf = (protocol: string, port: number): string => format({ protocol, slashes: true, hostname: host, port });
  return { url: `${urlOf('http', await listenOn(calls, address, signal))}/`, serviceUrl: urlOf('rosrpc', streamPort) };
}
