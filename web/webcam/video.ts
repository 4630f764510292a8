// A video file becomes a take. It is tracked in this page, and only its skeletons go to the service.
import { signal } from '@preact/signals';
import { reportTrouble } from '../state.js';
import { chosenModels } from './models.js';
import type { FromVideoTracker, ToVideoTracker } from './video.worker.js';

export type VideoJob = { readonly name: string; readonly cancel: () => void } & (
  | { readonly state: 'tracking'; readonly progress: number; readonly secondsLeft?: number }
  | { readonly state: 'saving' }
  | { readonly state: 'unsaved'; readonly retry: () => void }
);

/** Sends JSON Lines of skeletons to the service, as the take of a video. Returns whether that went through. */
type SaveTake = (name: string, frames: Blob) => Promise<boolean>;

export const videoJob = signal<VideoJob | undefined>(undefined);

/** Milliseconds of tracking from which the time left is worth telling. */
const ESTIMABLE = 3000;

export const isVideo = ({ name, type }: File): boolean =>
  type.startsWith('video/') || /\.(mp4|m4v|mov|webm|mkv|avi)$/i.test(name);

/** Gives no frames if it is cancelled. */
function track(file: File): Promise<{ frames?: Blob; trouble?: string }> {
  if (!isSecureContext)
    return Promise.resolve({
      trouble: 'a browser decodes video only for localhost or HTTPS. Drop it on the machine that runs Standin.',
    });
  const worker = new Worker(new URL('./video.worker.ts', import.meta.url));
  return new Promise<{ frames?: Blob; trouble?: string }>((resolve) => {
    const job = { name: file.name, state: 'tracking', cancel: () => resolve({}) } as const;
    videoJob.value = { ...job, progress: 0 };
    let began: number | undefined;
    worker.onerror = ({ message }) => resolve({ trouble: `the tracker failed: ${message}` });
    worker.onmessage = ({ data }: MessageEvent<FromVideoTracker>) => {
      if (data.type === 'end') return resolve(data);
      const spent = performance.now() - (began ??= performance.now());
      const secondsLeft = spent < ESTIMABLE ? undefined : (spent / 1000) * (1 / data.progress - 1);
      videoJob.value = { ...job, progress: data.progress, secondsLeft };
    };
    worker.postMessage({ file, models: chosenModels() } satisfies ToVideoTracker);
  }).finally(() => worker.terminate());
}

/** The frames may have taken an hour, so they are kept until they are saved or a person gives them up. */
function save(name: string, frames: Blob, saveTake: SaveTake): Promise<void> {
  return new Promise((cancel) => {
    const retry = (): void => {
      videoJob.value = { name, cancel, state: 'saving' };
      void saveTake(name, frames).then((saved) =>
        saved ? cancel() : (videoJob.value = { name, cancel, state: 'unsaved', retry }),
      );
    };
    retry();
  });
}

const holdPage = (event: Event): void => event.preventDefault();
let queue = Promise.resolve();

/** Videos wait their turn. */
export function openVideo(file: File, saveTake: SaveTake): void {
  queue = queue.then(async () => {
    addEventListener('beforeunload', holdPage);
    const topic = `video ${file.name}`;
    reportTrouble(topic, undefined);
    const { frames, trouble } = await track(file);
    reportTrouble(topic, trouble && `${file.name}: ${trouble}`);
    if (frames) await save(file.name, frames, saveTake);
    videoJob.value = undefined;
    removeEventListener('beforeunload', holdPage);
  });
}
