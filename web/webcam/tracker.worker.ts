// Finds the performer in the camera's pictures, off the drawing thread, and sends the skeleton to the service.
import { HolisticTracker } from '../../src/body/holistic.js';
import { messageOf } from '../../src/errors.js';
import { toSkeletonMessage } from '../../src/protocol/skeleton.js';
import type { ErrorMessage } from '../../src/protocol/status.js';
import { loadLandmarker, type Landmarker, type Models } from './landmarker.js';

/** `wanted` says whether the service should have the skeleton. */
type Picture = { type: 'picture'; picture: ImageBitmap; time: number; wanted: boolean; recalibrate: boolean };
export type ToTracker = { type: 'start'; models: Models; socket: string } | Picture;
export type FromTracker = { type: 'ready'; tracking: boolean; refusal?: string } | { type: 'failed'; message: string };

/** The shortest time between pictures, in milliseconds: a webcam gives no more than 30 a second. */
const INTERVAL = 33;
/** Milliseconds for which the service's refusal of a skeleton is shown. */
const REFUSAL = 3000;

const scope = self as unknown as { postMessage(message: FromTracker): void };

const tracker = new HolisticTracker();
let find: Landmarker | undefined;
let socket: WebSocket | undefined;
let refused: { message: string; at: number } | undefined;

function connect(address: string): void {
  socket = new WebSocket(address);
  socket.onmessage = ({ data }: MessageEvent<string>) => {
    const { type, message } = JSON.parse(data) as ErrorMessage;
    if (type === 'error') refused = { message, at: performance.now() };
  };
}

async function start(models: Models, address: string): Promise<void> {
  connect(address);
  find = await loadLandmarker(models);
  scope.postMessage({ type: 'ready', tracking: false });
}

async function look({ picture, time, wanted, recalibrate }: Picture): Promise<void> {
  const began = performance.now();
  if (recalibrate) tracker.face.forgetNeutral();
  const frame = tracker.frameOf(await find?.(picture, time), time);
  picture.close();
  if (socket?.readyState === WebSocket.CLOSED) connect(socket.url);
  if (wanted && socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(toSkeletonMessage(frame)));
  const refusal = refused && began - refused.at < REFUSAL ? refused.message : undefined;
  // A worker's timers keep their pace when the page is hidden; the page's own do not.
  setTimeout(() => scope.postMessage({ type: 'ready', tracking: true, refusal }), began + INTERVAL - performance.now());
}

self.onmessage = ({ data }: MessageEvent<ToTracker>) => {
  const work = data.type === 'start' ? start(data.models, data.socket) : look(data);
  work.catch((error: unknown) => scope.postMessage({ type: 'failed', message: messageOf(error) }));
};
