import { effect, signal, untracked } from '@preact/signals';
import { command, commandAndWait, socketAddress } from '../api.js';
import { remembered } from '../remembered.js';
import { connection, reportTrouble, stageView, status } from '../state.js';
import { chosenCamera, explainCameraTrouble, listCameras, openCamera } from './camera.js';
import { chosenModels, faceAndHands } from './models.js';
import type { FromTracker, ToTracker } from './tracker.worker.js';

export const cameraState = signal<'off' | 'starting' | 'on' | 'unplugged'>('off');
export const cameraStream = signal<MediaStream | undefined>(undefined);
/** Why the service does not take this page's skeletons, as when another page has the stage. */
export const cameraRefusal = signal<string | undefined>(undefined);
/** Pictures tracked in a second, once that is known. */
export const cameraRate = signal<number | undefined>(undefined);

/** Seconds over which the rate is counted. */
const RATE_SPAN = 3;
/** Milliseconds between attempts to reopen a camera that went away. */
const RETRY = 2000;

/** Of several pages, the one that had the camera takes it again after a reload. One where it was turned off does not. */
const hadCamera = remembered('had-camera', false, 'sessionStorage');
const turnedOff = remembered('camera-turned-off', false, 'sessionStorage');
let session: AbortController | undefined;

export function idOf(stream: MediaStream): string {
  return stream.getVideoTracks()[0].getSettings().deviceId ?? '';
}

function stop(): void {
  session?.abort();
  session = undefined;
  cameraState.value = 'off';
  cameraStream.value = undefined;
  cameraRefusal.value = undefined;
  cameraRate.value = undefined;
  hadCamera.value = false;
  reportTrouble('camera', undefined);
}

function rateCounter(): (time: number) => void {
  let since: number | undefined;
  let pictures = 0;
  return (time) => {
    if (since === undefined) return void (since = time);
    pictures++;
    if (time - since < RATE_SPAN) return;
    cameraRate.value = pictures / (time - since);
    [since, pictures] = [time, 0];
  };
}

/** Hands the tracker a picture whenever it is ready for one. Pictures go no further than the tracker's thread. */
async function track(stream: MediaStream, signal: AbortSignal): Promise<void> {
  const video = Object.assign(document.createElement('video'), { srcObject: stream, muted: true, playsInline: true });
  await video.play();
  if (signal.aborted) return;
  const worker = new Worker(new URL('./tracker.worker.ts', import.meta.url));
  signal.addEventListener('abort', () => worker.terminate());
  const tell = (message: ToTracker, transfer: Transferable[] = []): void => worker.postMessage(message, transfer);
  const count = rateCounter();
  let wasCalibrated = false;
  await new Promise((_never, reject) => {
    worker.onerror = ({ message }) => reject(new Error(`The pose tracker failed: ${message}`));
    worker.onmessage = ({ data }: MessageEvent<FromTracker>) => {
      if (data.type === 'failed') return reject(new Error(`The pose tracker failed: ${data.message}`));
      cameraRefusal.value = data.refusal;
      const time = performance.now() / 1000;
      if (data.tracking) {
        cameraState.value = 'on';
        count(time);
      }
      // When the body is calibrated again, so is the face.
      const isCalibrated = status.peek()?.performers.some(({ calibration }) => calibration.state === 'done') ?? false;
      const recalibrate = wasCalibrated && !isCalibrated;
      wasCalibrated = isCalibrated;
      // Skeletons would take the stage from whatever a restarted service was told to play.
      const wanted = connection.peek() === 'open' && status.peek()?.source === 'webcam';
      createImageBitmap(video).then(
        (picture) => tell({ type: 'picture', picture, time, wanted, recalibrate }, [picture]),
        reject,
      );
    };
    tell({ type: 'start', models: chosenModels(), socket: socketAddress('ws/skeleton') });
  });
}

/**
 * `awaited` is the id of a camera that was unplugged. No other takes its place, since it would look elsewhere.
 * `takeStage` makes it the service's source, but only once it has opened, so that a refusal does not stop the show.
 */
function start({ awaited, takeStage }: { awaited?: string; takeStage?: boolean } = {}): void {
  stop();
  const { signal } = (session = new AbortController());
  cameraState.value = awaited === undefined ? 'starting' : 'unplugged';
  hadCamera.value = true;
  turnedOff.value = false;
  const run = async (): Promise<void> => {
    const stream = await openCamera(awaited ?? chosenCamera.peek(), awaited !== undefined);
    const release = (): void => stream.getTracks().forEach((part) => part.stop());
    if (signal.aborted) return release();
    signal.addEventListener('abort', release);
    const id = idOf(stream);
    stream.getVideoTracks()[0].onended = () => start({ awaited: id });
    cameraState.value = 'starting';
    cameraStream.value = stream;
    if (takeStage && !(await commandAndWait({ type: 'source', name: 'webcam' }))) return stop();
    await track(stream, signal);
  };
  run().catch((error: unknown) => {
    if (signal.aborted) return;
    if (cameraState.peek() === 'unplugged' && (error as Error).name !== 'NotAllowedError')
      return void setTimeout(() => signal.aborted || start({ awaited }), RETRY);
    stop();
    reportTrouble('camera', explainCameraTrouble(error));
  });
}

/** Makes this page's camera the source. The service calibrates afresh, as another camera needs. */
export function chooseWebcam(): void {
  start({ takeStage: true });
}

/** A running camera changes over, and keeps its calibration. */
export function trackFaceAndHands(on: boolean): void {
  faceAndHands.value = on;
  if (cameraStream.peek()) start();
}

/** Off, the webcam stays the source, and the character comes to rest. */
export function toggleWebcam(): void {
  if (cameraState.peek() === 'off') return chooseWebcam();
  stop();
  turnedOff.value = true;
}

/** Starts and stops the camera as the service's source changes. */
export function followSource(): void {
  if (isSecureContext) {
    navigator.mediaDevices.addEventListener('devicechange', () => void listCameras());
    void listCameras();
  }
  let previous: string | undefined;
  let interrupted = false;
  effect(() => {
    const now = status.value;
    if (connection.value !== 'open' || !now) return void (interrupted = true);
    untracked(() => {
      if (now.source === 'webcam') {
        // For `serve webcam` the first dashboard lends its camera. A stage view, which may be in OBS, does not.
        const isFirst = now.rate === 0 && isSecureContext && !stageView.value && !turnedOff.value;
        if (previous === undefined && (hadCamera.value || isFirst)) start();
      } else if (interrupted && session && now.source === 'demo') {
        // The service has restarted under a performer, whose audience has not come for the demo.
        command({ type: 'source', name: 'webcam' });
      } else if (now.source !== previous) stop();
    });
    [previous, interrupted] = [now.source, false];
  });
}
