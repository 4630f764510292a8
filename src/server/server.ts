import { isIPv6, type AddressInfo } from 'node:net';
import { networkInterfaces } from 'node:os';
import { fileURLToPath } from 'node:url';
import fastifyStatic from '@fastify/static';
import fastifyWebsocket from '@fastify/websocket';
import fastify, { type FastifyError } from 'fastify';
import { codeOf, InputError, messageOf } from '../errors.js';
import { LIMITS } from '../limits.js';
import type { Controller } from '../live/controller.js';
import { guardAccess, tokenFor } from './access.js';
import { addCharacterRoutes } from './character-routes.js';
import { addControlRoutes } from './control-routes.js';
import { addDropRoutes } from './drop-routes.js';
import { addModelRoutes } from './model-routes.js';
import { addJointsSocket } from './joints-socket.js';
import { addSkeletonSocket } from './skeleton-socket.js';

export interface Server {
  /** The dashboard's address, with the access token if one is needed. */
  readonly url: string;
  close(): Promise<void>;
}

const DASHBOARD = fileURLToPath(new URL('../../dist/web', import.meta.url));

/** WebSocket close codes. */
const GOING_AWAY = 1001;
const TRY_AGAIN_LATER = 1013;
/** How long a client gets to answer our goodbye, in milliseconds. */
const GOODBYE = 300;

function explainListenFailure(error: unknown, host: string, port: number): InputError {
  const code = codeOf(error);
  if (code === 'EADDRINUSE') {
    const remedy = 'Stop the program that uses it, or choose another with --port (0 picks a free one).';
    return new InputError({ cause: `port ${port} on ${host} is already in use`, remedy });
  }
  // Windows also reserves ranges of high ports.
  const remedy =
    code === 'EACCES' ? 'Choose another --port, above 1023.' : "Give --host one of this machine's addresses.";
  return new InputError({ cause: `cannot listen on ${host}, port ${port} (${code ?? messageOf(error)})`, remedy });
}

/** An address that a browser can open. One that means "every interface" is replaced by the first of them. */
function reachable(host: string): string {
  if (host !== '0.0.0.0' && host !== '::') return isIPv6(host) ? `[${host}]` : host;
  const outward = Object.values(networkInterfaces()).flatMap((addresses) => addresses ?? []);
  return outward.find(({ internal, family }) => !internal && family === 'IPv4')?.address ?? '127.0.0.1';
}

export async function startServer(
  controller: Controller,
  { host, port }: { host: string; port: number },
): Promise<Server> {
  const app = fastify({ bodyLimit: LIMITS.messageBytes, forceCloseConnections: true });
  const token = tokenFor(host);
  await app.register(fastifyWebsocket, {
    options: { maxPayload: LIMITS.messageBytes },
    // `ws` has already closed the socket, with a code that says why.
    errorHandler() {},
  });
  guardAccess(app, host, token);
  const sockets = app.websocketServer.clients;
  app.websocketServer.on('connection', (socket) => {
    if (sockets.size > LIMITS.connections)
      socket.close(TRY_AGAIN_LATER, `More than the limit of ${LIMITS.connections} connections.`);
  });
  // Room for every socket, and for the requests of as many pages.
  app.server.maxConnections = 4 * LIMITS.connections;
  app.setErrorHandler((error: FastifyError, _request, reply) =>
    reply
      .code(error instanceof InputError ? 400 : (error.statusCode ?? 500))
      .send({ type: 'error', message: error.message }),
  );

  await app.register(fastifyStatic, { root: DASHBOARD });
  await addModelRoutes(app);
  addControlRoutes(app, controller);
  addDropRoutes(app, controller);
  addCharacterRoutes(app, controller);
  addSkeletonSocket(app, controller);
  addJointsSocket(app, controller);

  await app.listen({ host, port }).catch(async (error: unknown) => {
    await app.close();
    throw explainListenFailure(error, host, port);
  });
  const address = `http://${reachable(host)}:${(app.server.address() as AddressInfo).port}`;
  return {
    url: token ? `${address}/?token=${encodeURIComponent(token)}` : address,
    async close() {
      for (const socket of sockets) socket.close(GOING_AWAY, 'The service is stopping.');
      setTimeout(() => sockets.forEach((socket) => socket.terminate()), GOODBYE).unref();
      await app.close();
    },
  };
}
