// Finds the performer in the camera's pictures, off the drawing thread, and sends the skeleton to the service.
import type { Pose, Results } from '@mediapipe/pose';
import { MEDIAPIPE } from '../../src/body/layouts.js';
import { bodyFromLandmarks } from '../../src/body/mediapipe.js';
import { messageOf } from '../../src/errors.js';
import { toSkeletonMessage } from '../../src/protocol/skeleton.js';
import type { ErrorMessage } from '../../src/protocol/status.js';
import { isSoftware } from '../graphics.js';
import { importAsPage } from './page-shim.js';

export type ToTracker =
  | { type: 'start'; models: string; socket: string }
  | { type: 'picture'; picture: ImageBitmap; time: number; wanted: boolean };
export type FromTracker = { type: 'ready'; tracking: boolean; refusal?: string } | { type: 'failed'; message: string };

/** The shortest time between pictures, in milliseconds: a webcam gives no more than 30 a second. */
const INTERVAL = 33;
/** Milliseconds for which the service's refusal of a skeleton is shown. */
const REFUSAL = 3000;

const scope = self as unknown as {
  Pose: typeof Pose;

  postMessage(message: FromTracker): void;
};

let tracker: Pose | undefined;
let results: Partial<Results> | undefined;
let socket: WebSocket | undefined;
let refused: { message: string; at: number } | undefined;

function connect(address: string): void {
  socket = new WebSocket(address);
  socket.onmessage = ({ data }: MessageEvent<string>) => {
    const { type, message } = JSON.parse(data) as ErrorMessage;
    if (type === 'error') refused = { message, at: performance.now() };
  };
}

async function start(models: string, address: string): Promise<void> {
  connect(address);
  importAsPage(`${models}pose.js`);
  tracker = new scope.Pose({ locateFile: (file) => models + file });
  const gl = new OffscreenCanvas(1, 1).getContext('webgl2');
  // The service does the smoothing. The package's types lack `useCpuInference`.
  const options = { modelComplexity: 1, smoothLandmarks: false, useCpuInference: !gl || isSoftware(gl) } as const;
  tracker.setOptions(options);
  tracker.onResults((found) => void (results = found));
  await tracker.initialize();
  scope.postMessage({ type: 'ready', tracking: false });
}

async function look(picture: ImageBitmap, time: number, wanted: boolean): Promise<void> {
  const began = performance.now();
  const aspect = picture.width / picture.height;
  results = undefined;
  await tracker?.send({ image: picture as unknown as HTMLCanvasElement });
  picture.close();
  const { poseWorldLandmarks: world, poseLandmarks: image, image: copy } = (results ?? {}) as Partial<Results>;
  if (copy instanceof ImageBitmap) copy.close();
  const bodies = world ? [bodyFromLandmarks(world, { image, aspect })] : [];
  if (socket?.readyState === WebSocket.CLOSED) connect(socket.url);
  if (wanted && socket?.readyState === WebSocket.OPEN)
    socket.send(JSON.stringify(toSkeletonMessage({ time, bodies, tracker: MEDIAPIPE.name })));
  const refusal = refused && began - refused.at < REFUSAL ? refused.message : undefined;
  // A worker's timers keep their pace when the page is hidden; the page's own do not.
  setTimeout(() => scope.postMessage({ type: 'ready', tracking: true, refusal }), began + INTERVAL - performance.now());
}

self.onmessage = ({ data }: MessageEvent<ToTracker>) => {
  const work = data.type === 'start' ? start(data.models, data.socket) : look(data.picture, data.time, data.wanted);
  work.catch((error: unknown) => scope.postMessage({ type: 'failed', message: messageOf(error) }));
};
