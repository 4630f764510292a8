import type { RosNode } from '../../src/links/ros/node.js';

/** A node that keeps what is published, and delivers what the test sends to a topic, a service or a parameter. */
export function fakeNode(onPublish = (_topic: string, _message: never) => {}) {
  const [published, deliveries] = [new Map<string, unknown[]>(), new Map<string, string>()];
  const handlers = new Map<string, (value: never) => unknown>();
  const node: RosNode = {
    subscribe: (topic, _type, _delivery, receive) => handlers.set(topic, receive),
    advertise(topic, _type, delivery) {
      deliveries.set(topic, delivery);
      published.set(topic, []);
      return (message) => {
        published.get(topic)!.push(message);
        onPublish(topic, message as never);
      };
    },
    offerTrigger: (name, trigger) => handlers.set(name, trigger),
    watchParameter: (name, _fallback, apply) => handlers.set(name, apply),
  };
  const send = (name: string, value?: unknown) => handlers.get(name)!(value as never);
  const on = <Message>(topic: string) => published.get(topic) as Message[];
  return { node, send, on, deliveries, handlers };
}
