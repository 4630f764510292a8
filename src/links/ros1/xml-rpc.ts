// ROS 1's calls between nodes. Each answers with a status, a remark and a value.
import { once } from 'node:events';
import { createServer, request, type IncomingMessage, type Server } from 'node:http';
import { Deserializer, serializeMethodCall, serializeMethodResponse, type XmlRpcValue } from '@foxglove/xmlrpc';
import { LIMITS } from '../../limits.js';

export type { XmlRpcValue };
/** Returns the value, or nothing to refuse. The caller's name has been taken off the arguments. */
export type Methods = Readonly<Record<string, (...args: XmlRpcValue[]) => XmlRpcValue>>;

const SUCCESS = 1;
const CALL_MILLISECONDS = 3000;

async function bodyOf(message: IncomingMessage): Promise<string> {
  let body = '';
  for await (const piece of message.setEncoding('utf8')) {
    body += piece as string;
    if (body.length > 2 * LIMITS.xmlBytes) throw new Error('The message is too long.');
  }
  return body;
}

/** Returns the value, or nothing if the call was refused. Throws if no one answers. */
export async function call(
  url: string,
  method: string,
  args: XmlRpcValue[],
  signal?: AbortSignal,
): Promise<XmlRpcValue> {
  const body = serializeMethodCall(method, args);
  const headers = { 'Content-Type': 'text/xml', 'Content-Length': Buffer.byteLength(body) };
  const sent = request(url, {
    method: 'POST',
    headers,
    agent: false,
    family: url.includes('[') ? 6 : 4,
    timeout: CALL_MILLISECONDS,
    signal,
  });
  sent.on('timeout', () => sent.destroy(new Error('no answer'))).on('error', () => {});
  const [response] = (await once(sent.end(body), 'response')) as [IncomingMessage];
  const answer = await new Deserializer().deserializeMethodResponse(await bodyOf(response));
  return Array.isArray(answer) && answer[0] === SUCCESS ? (answer[2] as XmlRpcValue) : undefined;
}

export function createRpcServer(methods: Methods): Server {
  async function answer(message: IncomingMessage): Promise<string> {
    // Browsers send an origin and ROS does not, so no web page can make this node connect anywhere.
    if (message.headers.origin !== undefined) throw new Error('Not from ROS.');
    const [method, args] = await new Deserializer().deserializeMethodCall(await bodyOf(message));
    const value = Object.hasOwn(methods, method) ? methods[method](...args.slice(1)) : undefined;
    return serializeMethodResponse(value === undefined ? [-1, `${method} was refused`, 0] : [SUCCESS, '', value]);
  }
  return createServer((message, response) => {
    answer(message).then(
      (body) =>
        response.writeHead(200, { 'Content-Type': 'text/xml', 'Content-Length': Buffer.byteLength(body) }).end(body),
      () => response.writeHead(400).end(),
    );
  });
}
