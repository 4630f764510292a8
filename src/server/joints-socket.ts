import type { FastifyInstance } from 'fastify';
import { toJointState } from '../protocol/joint-state.js';
import { toBodyMessage, type ErrorMessage, type GestureMessage } from '../protocol/status.js';
import type { Performance } from '../pipeline/cast.js';
import type { StagedFrame } from '../live/events.js';
import type { Controller } from '../live/controller.js';
import { JointsClient, type Keyed } from './joints-client.js';

type Stream = 'frame' | 'guarded';

const STATUS_MILLISECONDS = 200;

const encode = (message: object): Buffer => Buffer.from(JSON.stringify(message));

const ONE_WAY = encode({
  type: 'error',
  message: '/ws/joints takes no messages. Send bodies to /ws/skeleton, and commands to POST /api/command.',
} satisfies ErrorMessage);

/**
 * `/ws/joints`: joint states and gestures for all, with `?status` and `?bodies` what the dashboard shows, and with
 * `?guarded` joint states that keep to the limits on the wall clock.
 */
export function addJointsSocket(app: FastifyInstance, controller: Controller): void {
  const { stage } = controller;
  const clients = new Set<JointsClient>();
  const streams = { frame: new Set<JointsClient>(), guarded: new Set<JointsClient>() };
  const announced = { frame: new Set<number>(), guarded: new Set<number>() };

  const jointStateOf = (
    stream: Stream,
    { time, stamp }: StagedFrame,
    { id, slot, tracking, pose }: Performance,
  ): Buffer => {
    const message = toJointState(time, stage.cast.character.rig, stage.cast.plan.channels, pose);
    // Between frames that are microseconds apart, rounding would break the limits.
    if (stream === 'guarded') message.position = [...pose.values];
    return encode(Object.assign(message, { performer: id, slot, tracking, stamp }));
  };
  /** A spare copy is announced only once it has had a performer, and then once more when it has none. */
  const isAnnounced = (stream: Stream, { slot, tracking }: Performance): boolean => {
    if (tracking !== 'waiting') announced[stream].add(slot);
    return tracking !== 'waiting' || slot === 0 || announced[stream].delete(slot);
  };

  const sendFrame = (stream: Stream, frame: StagedFrame, receivers: Iterable<JointsClient> = streams[stream]): void => {
    const shown = frame.performances.filter((performance) => isAnnounced(stream, performance));
    const states = shown.map((one): Keyed => [`state ${one.slot}`, jointStateOf(stream, frame, one)]);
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
    if (streams.frame.size > 0) sendFrame('frame', frame);
  });
  // The stage guards only while someone listens.
  const onGuarded = (frame: StagedFrame): void => sendFrame('guarded', frame);
  stage.on('gesture', (gesture) => {
    const message = encode({ type: 'gesture', ...gesture } satisfies GestureMessage);
    for (const client of clients) client.send('gesture', message);
  });
  stage.on('status', () => sendStatus());
  const timer = setInterval(() => sendStatus(), STATUS_MILLISECONDS).unref();
  app.server.on('close', () => clearInterval(timer));

  app.get<{ Querystring: Record<string, unknown> }>('/ws/joints', { websocket: true }, (socket, { query, raw }) => {
    const client = new JointsClient(socket, raw.socket, { status: 'status' in query, bodies: 'bodies' in query });
    const stream = 'guarded' in query ? 'guarded' : 'frame';
    if (stream === 'guarded' && streams.guarded.size === 0) stage.on('guarded', onGuarded);
    for (const set of [clients, streams[stream]]) set.add(client);
    socket.on('close', () => {
      for (const set of [clients, streams[stream]]) set.delete(client);
      if (streams.guarded.size === 0) stage.off('guarded', onGuarded);
    });
    socket.on('message', () => client.send('error', ONE_WAY));
    sendStatus([client]);
    if (client.wants.status && stream === 'frame') sendFrame(stream, stage.latest, [client]);
  });
}
