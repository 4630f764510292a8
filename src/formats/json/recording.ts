import { LAYOUTS } from '../../body/layouts.js';
import type { Recording, RecordingOptions } from '../../body/recording.js';
import { InputError } from '../../errors.js';
import { LIMITS } from '../../limits.js';
import { isObject } from '../../protocol/skeleton.js';
import type { ByteSource } from '../bytes.js';
import { NotARecording } from '../not-a-recording.js';
import { nobodyTracked } from '../../recognise/points/best-reading.js';
import { chooseLayout } from '../layout/choose-layout.js';
import { createContext } from '../../recognise/points/context.js';
import { openFrames } from '../../recognise/points/recording.js';
import { figuresIn, type Figure } from './figures.js';
import { isSkeletonMessage, messageFrames } from './messages.js';
import { openRecords } from './records.js';
import { trackerFrames } from './tracker-frames.js';

/** How many tracked frames settle the layout. */
const OPENING_FRAMES = 100;

const isTracked = ({ joints }: Figure): boolean => joints.some(({ x, y, z }) => Math.hypot(x, y, z) > 0);

/** Opens JSON or JSON Lines from a tracker, or of our own skeleton messages. */
export async function openJsonRecording(source: ByteSource, options: RecordingOptions): Promise<Recording> {
  const context = createContext(source.name, await chooseLayout(options.layout), options);
  const records = await openRecords(source);
  const values: unknown[] = [];
  const figures: Figure[] = [];
  let jointNames: string[] | undefined;
  let { fps } = context;
  let hasFrames = false;
  for await (const batch of records(context.warn)) {
    for (const { key, value } of batch) {
      if (key !== undefined) {
        if (/^(joint|landmark|keypoint)_?(name)?s$/i.test(key) && Array.isArray(value))
          jointNames = value.map((name) => (typeof name === 'string' ? name : ''));
        if (/^(fps|frame_?rate|frames_per_second)$/i.test(key) && typeof value === 'number' && value >= 0.01)
          fps = options.fps ?? value;
        continue;
      }
      if (values.length >= OPENING_FRAMES) continue;
      if (isSkeletonMessage(value)) return openFrames(messageFrames(source.name, value, records), context);
      const found = figuresIn(value);
      hasFrames ||=
        found.length > 0 ||
        (isObject(value) && Object.keys(value).some((name) => /bodies|joints|landmarks/i.test(name)));
      if (!found.some(isTracked)) continue;
      if (found.length > LIMITS.bodiesPerFrame) throw noFrames(source.name, context.warnings);
      values.push(value);
      figures.push(...found.filter(isTracked));
    }
    // The names of joints in an unknown order may follow the frames.
    const isKnown = ({ joints }: Figure): boolean =>
      joints[0].label !== undefined || LAYOUTS.some((layout) => layout.joints.length === joints.length);
    if (values.length >= OPENING_FRAMES && (jointNames || isKnown(figures[0]))) break;
  }
  if (values.length === 0) throw hasFrames ? nobodyTracked(source.name) : noFrames(source.name, context.warnings);
  return openFrames(trackerFrames({ values, figures, jointNames }, records, context), { ...context, fps });
}

function noFrames(file: string, warnings: readonly string[]): InputError {
  if (warnings.length > 0)
    return new InputError({ file, cause: 'it is cut short before its first whole frame', remedy: 'Copy it again.' });
  return new NotARecording({
    file,
    cause: 'it is not a recording: it holds no list of frames with 3D joint positions',
    remedy: 'Give an array of frames, an object with "frames", or a frame a line (see docs/recordings.md).',
  });
}
