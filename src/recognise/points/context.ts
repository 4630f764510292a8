import { DEFAULT_FPS, type RecordingOptions } from '../../body/recording.js';
import { type LayoutChoice } from './layout-choice.js';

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
