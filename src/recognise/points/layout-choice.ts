import type { FileAxes } from './file-axes.js';
import { LAYOUTS, type TrackerLayout } from '../../body/layouts.js';
import type { LengthUnit, TimeUnit } from './units.js';

/** What the user has said of a file. Whatever is left out is worked out. */
export interface LayoutChoice {
  readonly layout?: TrackerLayout;
  readonly axes?: FileAxes;
  readonly units?: { readonly length?: LengthUnit; readonly time?: TimeUnit };
  /** Counted from 1. */
  readonly columns?: { readonly first?: number; readonly perJoint?: number; readonly time?: number };
}

export const LAYOUT_NAMES = LAYOUTS.map(({ name }) => name);
