import { DEFAULT_FPS, FPS_RANGE, type RecordingOptions } from '../../body/recording.js';
import { InputError } from '../../errors.js';
import { firstOf, type NumpyArrays } from './read.js';

const NAMES = ['mocap_framerate', 'mocap_frame_rate', 'fps', 'frame_rate', 'framerate'];

export interface Rate {
  readonly fps: number;
  /** For `standin inspect`. */
  readonly text: string;
  readonly warnings: readonly string[];
}

/** The frame rate that a file's arrays state, or else the user's. */
export function rateOf(arrays: NumpyArrays, file: string, options: RecordingOptions): Rate {
  const stated = firstOf(arrays, NAMES);
  const fps = stated?.numbers()[0] ?? options.fps ?? DEFAULT_FPS;
  if (!(fps >= FPS_RANGE[0] && fps <= FPS_RANGE[1]))
    throw new InputError({ file, cause: `its "${stated?.name}" is ${fps}`, remedy: 'Give it frames a second.' });
  const guessed = `${file}: it states no frame rate, so ${fps} a second are assumed. --fps gives another.`;
  const text = `${Number(fps.toPrecision(4))} frames a second`;
  return { fps, text, warnings: stated || options.fps !== undefined ? [] : [guessed] };
}

/** The index of the first frame at or after a time, which may have been rounded. */
export const firstFrameAt = (time: number, fps: number): number => Math.max(0, Math.ceil(time * fps - 1e-6));
