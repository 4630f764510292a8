// A ROS 2 node for the tests. It prints what it hears on the topics named as `topic=type`, as [topic, message] in
// JSON, and takes orders on its input, one JSON array a line.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';

const loaded = createRequire(import.meta.url)('rclnodejs');
const ros = loaded.default ?? loaded;
await ros.init(undefined, []);
const node = new ros.Node('peer');
const print = (topic, message) => console.log(JSON.stringify([topic, message]));
const optionsFor = (topic) => ({
  enableTypedArray: false,
  qos: new ros.QoS(1, 50_000, 1, /static|description/.test(topic) ? 1 : 2),
});
for (const [topic, type] of process.argv.slice(2).map((argument) => argument.split('=')))
  node.createSubscription(type, topic, optionsFor(topic), (message) => print(topic, message));
node.spin();

const orders = {
  /** Publishes a file of [seconds, message], once there are this many subscribers. */
  async play(topic, type, file, subscribers) {
    const publisher = node.createPublisher(type, topic, optionsFor(topic));
    while (publisher.subscriptionCount < subscribers) await sleep(20);
    // The other side may learn of the match a little later.
    await sleep(1000);
    const start = performance.now();
    for (const [time, message] of JSON.parse(readFileSync(file, 'utf8'))) {
      const wait = start + time * 1000 - performance.now();
      if (wait > 1) await sleep(wait);
      publisher.publish(message);
    }
    print('played', topic);
  },
  async call(service, type, request) {
    const client = node.createClient(type, service);
    await client.waitForService();
    client.sendRequest(request, (response) => print(service, response));
  },
};
for await (const line of createInterface(process.stdin)) {
  const [order, ...args] = JSON.parse(line);
  await orders[order](...args);
}
