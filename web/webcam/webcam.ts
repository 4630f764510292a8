import { effect, signal } from '@preact/signals';
import { messageOf } from '../../src/errors.js';
import { commandAndWait, socketAddress } from '../api.js';
import { reportTrouble, stageView, status } from '../state.js';
import type { FromTracker, ToTracker } from './tracker.worker.js';

export const cameraState = signal<'off' | 'starting' | 'on'>('off');
export const cameraStream = signal<MediaStream | undefined>(undefined);

const CAMERA_TROUBLES: Readonly<Record<string, string>> = {
  NotAllowedError: 'The browser may not use the camera. Allow it for this page, and try again.',
  NotFoundError: 'No camera was found. Plug one in, and try again.',
  NotReadableError: 'The camera is busy. Close the program that uses it, and try again.',
};
/** Milliseconds between attempts to reopen a camera that went away. */
const RETRY = 2000;

let session: AbortController | undefined;

function stop(): void {
  session?.abort();
  session = undefined;
  cameraState.value = 'off';
  cameraStream.value = undefined;
}

/** Hands the tracker a picture whenever it is ready for one. Pictures go no further than the tracker's thread. */
async function track(signal: AbortSignal, onUnplugged: () => void): Promise<void> {
  if (!isSecureContext)
    throw new Error(
      'A browser lends its camera only to localhost or HTTPS. Open the dashboard on the machine that runs Standin.',
    );
  const stream = await navigator.mediaDevices.getUserMedia({
    video: { width: 640, height: 480, facingMode: 'user', resizeMode: 'none' } as MediaTrackConstraints,
  });
  const release = (): void => stream.getTracks().forEach((part) => part.stop());
  if (signal.aborted) return release();
  const worker = new Worker(new URL('./tracker.worker.ts', import.meta.url));
  signal.addEventListener('abort', () => {
    release();
    worker.terminate();
  });
  stream.getVideoTracks()[0].onended = onUnplugged;
  const video = Object.assign(document.createElement('video'), { srcObject: stream, muted: true, playsInline: true });
  await video.play();
  cameraStream.value = stream;
  reportTrouble('camera', undefined);

  const tell = (message: ToTracker, transfer: Transferable[] = []): void => worker.postMessage(message, transfer);
  await new Promise((_never, reject) => {
    worker.onerror = ({ message }) => reject(new Error(`The pose tracker failed: ${message}`));
    worker.onmessage = ({ data }: MessageEvent<FromTracker>) => {
      if (data.type === 'failed') return reject(new Error(`The pose tracker failed: ${data.message}`));
      if (data.tracking) cameraState.value = 'on';
      const time = performance.now() / 1000;
      createImageBitmap(video).then((picture) => tell({ type: 'picture', picture, time }, [picture]), reject);
    };
    tell({ type: 'start', models: new URL('pose/', location.href).href, socket: socketAddress('ws/skeleton') });
  });
}

function start(persistent = false): void {
  if (session) return;
  const own = (session = new AbortController());
  cameraState.value = 'starting';
  const fail = (message: string, again: boolean): void => {
    if (session !== own) return;
    stop();
    reportTrouble('camera', message);
    if (again) setTimeout(() => status.peek()?.source === 'webcam' && start(true), RETRY);
  };
  track(own.signal, () => fail('The camera was unplugged. Waiting for it…', true)).catch((error: unknown) =>
    fail((error instanceof Error && CAMERA_TROUBLES[error.name]) || messageOf(error), persistent),
  );
}

/** Makes this page's camera the source. */
export function chooseWebcam(): void {
  void commandAndWait({ type: 'source', name: 'webcam' }).then((done) => done && start());
}

/** Stops the camera when another source is chosen, and starts it for `serve webcam` unless another page already has. */
export function followSource(): void {
  let previous: string | undefined;
  effect(() => {
    const now = status.value;
    if (!now || now.source === previous) return;
    if (now.source !== 'webcam') stop();
    else if (previous === undefined && now.rate === 0 && !stageView.peek()) start();
    previous = now.source;
  });
}
