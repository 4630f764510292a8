import type { FastifyInstance } from 'fastify';
import { toJointState } from '../protocol/joint-state.js';
import { toBodyMessage, type ErrorMessage, type GestureMessage } from '../protocol/status.js';
import type { Performance } from '../pipeline/cast.js';
import type { StagedFrame } from '../live/events.js';
import type { Show } from '../live/show.js';
import { Viewer, type Keyed } from './viewer.js';

const STATUS_MILLISECONDS = 200;

const encode = (message: object): Buffer => Buffer.from(JSON.stringify(message));

const ONE_WAY = encode({
  type: 'error',
  message: '/ws/joints takes no messages. Send bodies to /ws/skeleton, and commands to POST /api/command.',
} satisfies ErrorMessage);

/** `/ws/joints`: joint states and gestures for all, and with `?status` and `?bodies` what the dashboard shows. */
export function addJointsSocket(app: FastifyInstance, show: Show): void {
  const { stage } = show;
  const viewers = new Set<Viewer>();
  const announced = new Set<number>();

  const jointStateOf = ({ time, stamp }: StagedFrame, { id, slot, tracking, pose }: Performance): Buffer => {
    const message = toJointState(time, stage.cast.character.rig, stage.cast.plan.channels, pose);
    message.performer = id;
    message.slot = slot;
    message.tracking = tracking;
    message.stamp = stamp;
    return encode(message);
  };
  /** A spare copy is announced only once it has had a performer, and then once more when it has none. */
  const isAnnounced = ({ slot, tracking }: Performance): boolean => {
    if (tracking !== 'waiting') announced.add(slot);
    return tracking !== 'waiting' || slot === 0 || announced.delete(slot);
  };

  const sendFrame = (frame: StagedFrame, audience: Iterable<Viewer>): void => {
    const shown = frame.performances.filter(isAnnounced);
    const states = shown.map((performance): Keyed => [`state ${performance.slot}`, jointStateOf(frame, performance)]);
    let withBodies: Keyed[] | undefined;
    for (const viewer of audience) {
      if (viewer.wants.bodies)
        withBodies ??= shown.flatMap(({ slot, body }, index) => [
          states[index],
          [`body ${slot}`, encode(toBodyMessage(slot, body))],
        ]);
      viewer.sendAll((viewer.wants.bodies && withBodies) || states);
    }
  };

  const sendStatus = (audience: Iterable<Viewer> = viewers): void => {
    let status: Buffer | undefined;
    for (const viewer of audience) if (viewer.wants.status) viewer.send('status', (status ??= encode(show.status())));
  };

  // Before the take and the gestures, which can wait.
  stage.prependListener('frame', (frame) => {
    if (viewers.size > 0) sendFrame(frame, viewers);
  });
  stage.on('gesture', (gesture) => {
    const message = encode({ type: 'gesture', ...gesture } satisfies GestureMessage);
    for (const viewer of viewers) viewer.send('gesture', message);
  });
  stage.on('status', () => sendStatus());
  const timer = setInterval(() => sendStatus(), STATUS_MILLISECONDS);
  app.addHook('onClose', (_app, done) => {
    clearInterval(timer);
    done();
  });

  app.get<{ Querystring: Record<string, unknown> }>('/ws/joints', { websocket: true }, (socket, { query, raw }) => {
    const viewer = new Viewer(socket, raw.socket, { status: 'status' in query, bodies: 'bodies' in query });
    viewers.add(viewer);
    socket.on('close', () => viewers.delete(viewer));
    socket.on('message', () => viewer.send('error', ONE_WAY));
    sendStatus([viewer]);
    if (viewer.wants.status) sendFrame(stage.latest, [viewer]);
  });
}
