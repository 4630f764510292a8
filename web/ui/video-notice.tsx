import type { JSX } from 'preact';
import { videoJob } from '../webcam/video.js';

const timeLeft = (seconds: number): string =>
  seconds < 90 ? `${Math.ceil(seconds)} s left` : `${Math.round(seconds / 60)} min left`;

/** How far a dropped video has got. */
export function VideoNotice(): JSX.Element | null {
  const job = videoJob.value;
  if (!job) return null;
  return (
    <div class="notice" role="status">
      {job.state === 'tracking' && (
        <>
          Tracking {job.name} <progress aria-label="Tracking the video" value={job.progress} />
          {job.secondsLeft !== undefined && <small aria-hidden>{timeLeft(job.secondsLeft)}</small>}
        </>
      )}
      {job.state === 'saving' && `Saving the take of ${job.name}…`}
      {job.state === 'unsaved' && (
        <>
          The take of {job.name} is not saved
          <button type="button" onClick={job.retry}>
            Try again
          </button>
        </>
      )}
      {job.state !== 'saving' && (
        <button type="button" onClick={job.cancel}>
          {job.state === 'unsaved' ? 'Discard' : 'Cancel'}
        </button>
      )}
    </div>
  );
}
