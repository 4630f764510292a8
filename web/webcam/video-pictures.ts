import { BlobSource, CanvasSink, Input, MATROSKA, MP4, QTFF, WEBM } from 'mediabunny';

/** Pixels. The models look at crops of about 256, so a larger picture only takes longer. */
const LONGEST_SIDE = 1280;
/** The share of its claimed length that a whole video has. Its sound may run on a little. */
const WHOLE = 0.9;
const CONVERT = 'Convert it to H.264, as with `ffmpeg -i VIDEO -pix_fmt yuv420p new.mp4`.';

export interface VideoPicture {
  /** Upright, with square pixels. The next picture overwrites it. */
  readonly picture: OffscreenCanvas;
  /** Seconds from the first picture. */
  readonly time: number;
  /** How much of the video is done with this picture, from 0 to 1. */
  readonly progress: number;
}

/** Decodes every frame of a video file, at its own time. Only for a worker. */
export async function* picturesOf(file: Blob): AsyncGenerator<VideoPicture> {
  const input = new Input({ source: new BlobSource(file), formats: [MP4, QTFF, WEBM, MATROSKA] });
  if (!(await input.canRead())) throw new Error(`it is not an MP4, MOV, WebM or MKV video. ${CONVERT}`);
  const track = await input.getPrimaryVideoTrack();
  if (!track) throw new Error('it holds no pictures. If its recording was cut short, repair it first.');
  if (!(await track.canDecode()))
    throw new Error(
      `this browser cannot decode its pictures (${(await track.getCodec()) ?? 'an unknown codec'}). ${CONVERT}`,
    );
  const [width, height] = [await track.getDisplayWidth(), await track.getDisplayHeight()];
  // A recording that was cut short has only the length that it claims, and a browser's own may claim none.
  const end = Math.max(await track.computeDuration(), (await track.getDurationFromMetadata()) ?? 0);
  const shrink = Math.min(1, LONGEST_SIDE / Math.max(width, height));
  const sink = new CanvasSink(track, { width: Math.round(width * shrink), poolSize: 1 });
  let start: number | undefined;
  let progress = 0;
  let last = -Infinity;
  // Frames before 0 were trimmed off in an editor, and are there only for the decoder.
  for await (const { canvas, timestamp, duration } of sink.canvases(0)) {
    if (timestamp <= last) continue;
    last = timestamp;
    start ??= timestamp;
    progress = Math.min(1, (timestamp + duration - start) / (end - start) || 1);
    yield { picture: canvas as OffscreenCanvas, time: timestamp - start, progress };
  }
  if (progress < WHOLE) throw new Error('the file is cut short.');
}
