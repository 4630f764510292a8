import type { FastifyInstance } from 'fastify';
import { toJointState } from '../protocol/joint-state.js';
import { toBodyMessage, type ErrorMessage, type GestureMessage } from '../protocol/status.js';
import type { Performance } from '../pipeline/cast.js';
import type { StagedFrame } from '../live/events.js';
import type { Controller } from '../live/controller.js';
import { JointsClient, type Keyed } from './joints-client.js';

const STATUS_MILLISECONDS = 200;

const encode = (message: object): Buffer => Buffer.from(JSON.stringify(message));

const ONE_WAY = encode({
  type: 'error',
  message: '/ws/joints takes no messages. Send bodies to /ws/skeleton, and commands to POST /api/command.',
} satisfies ErrorMessage);

/** `/ws/joints`: joint states and gestures for all, and with `?status` and `?bodies` what the dashboard shows. */
export function addJointsSocket(app: FastifyInstance, controller: Controller): void {
  const { stage } = controller;
  const clients = new Set<JointsClient>();
  const announced = new Set<number>();

  const jointStateOf = ({ time, stamp }: StagedFrame, { id, slot, tracking, pose }: Performance): Buffer => {
    const message = toJointState(time, stage.cast.character.rig, stage.cast.plan.channels, pose);
    return encode(Object.assign(message, { performer: id, slot, tracking, stamp }));
  };
  /** A spare copy is announced only once it has had a performer, and then once more when it has none. */
  const isAnnounced = ({ slot, tracking }: Performance): boolean => {
    if (tracking !== 'waiting') announced.add(slot);
    return tracking !== 'waiting' || slot === 0 || announced.delete(slot);
  };

  const sendFrame = (frame: StagedFrame, receivers: Iterable<JointsClient>): void => {
    const shown = frame.performances.filter(isAnnounced);
    const states = shown.map((performance): Keyed => [`state ${performance.slot}`, jointStateOf(frame, performance)]);
    let withBodies: Keyed[] | undefined;
    for (const client of receivers) {
      if (client.wants.bodies)
        withBodies ??= shown.flatMap(({ slot, body }, index) => [
          states[index],
          [`body ${slot}`, encode(toBodyMessage(slot, body))],
        ]);
      client.sendAll((client.wants.bodies && withBodies) || states);
    }
  };

  const sendStatus = (receivers: Iterable<JointsClient> = clients): void => {
    let status: Buffer | undefined;
    for (const client of receivers)
      if (client.wants.status) client.send('status', (status ??= encode(controller.status())));
  };

  stage.on('frame', (frame) => {
    if (clients.size > 0) sendFrame(frame, clients);
  });
  stage.on('gesture', (gesture) => {
    const message = encode({ type: 'gesture', ...gesture } satisfies GestureMessage);
    for (const client of clients) client.send('gesture', message);
  });
  stage.on('status', () => sendStatus());
  const timer = setInterval(() => sendStatus(), STATUS_MILLISECONDS).unref();
  app.server.on('close', () => clearInterval(timer));

  app.get<{ Querystring: Record<string, unknown> }>('/ws/joints', { websocket: true }, (socket, { query, raw }) => {
    const client = new JointsClient(socket, raw.socket, { status: 'status' in query, bodies: 'bodies' in query });
    clients.add(client);
    socket.on('close', () => clients.delete(client));
    socket.on('message', () => client.send('error', ONE_WAY));
    sendStatus([client]);
    if (client.wants.status) sendFrame(stage.latest, [client]);
  });
}
