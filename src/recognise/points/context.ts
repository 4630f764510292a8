import type { TrackerLayout } from '../../body/layouts.js';
import { DEFAULT_FPS, type RecordingOptions } from '../../body/recording.js';
import type { FileAxes } from './file-axes.js';
import type { LengthUnit, TimeUnit } from './units.js';

/** What the user has said of a file. Whatever is left out is worked out. */
export interface LayoutChoice {
  readonly layout?: TrackerLayout;
  readonly axes?: FileAxes;
  readonly units?: { readonly length?: LengthUnit; readonly time?: TimeUnit };
  /** In JSON or arrays: keys parted by dots, to the frames, and from a frame to a person's joints and to its time. */
  readonly paths?: { readonly frames?: string; readonly joints?: string; readonly time?: string };
  /** Counted from 1. */
  readonly columns?: { readonly first?: number; readonly perJoint?: number; readonly time?: number };
}

export type Warn = (message: string) => void;

/** What the parts of a reader share while they open one file. */
export interface Context {
  readonly file: string;
  readonly choice: LayoutChoice;
  readonly sides: RecordingOptions['sides'];
  readonly fps: number;
  readonly warnings: readonly string[];
  /** Adds a warning once, under the file's name. */
  readonly warn: Warn;
}

const MOST_WARNINGS = 20;

export function createContext(
  file: string,
  choice: LayoutChoice,
  { sides, fps = DEFAULT_FPS }: RecordingOptions,
): Context {
  const warnings: string[] = [];
  const warn: Warn = (message) => {
    const text = `${file}: ${message}.`;
    if (warnings.length < MOST_WARNINGS && !warnings.includes(text)) warnings.push(text);
  };
  return { file, choice, sides, fps, warnings, warn };
}
