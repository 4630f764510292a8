import { existsSync } from 'node:fs';
import type { FileAxes } from '../../body/file-axes.js';
import { LAYOUTS, type TrackerLayout } from '../../body/layouts.js';
import { InputError, suggestName } from '../../errors.js';
import { fileSource } from '../bytes.js';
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

/** Resolves `--layout`: a tracker's name, or the path of a layout file. */
export async function chooseLayout(option: string | undefined): Promise<LayoutChoice> {
  if (option === undefined) return {};
  const plain = (name: string): string => name.toLowerCase().replace(/[-_ ]/g, '');
  const layout = LAYOUTS.find(({ name }) => plain(name) === plain(option));
  if (layout) return { layout };
  if (!existsSync(option)) {
    const cause = `--layout ${option} is neither a known layout nor a file`;
    throw new InputError({ cause, remedy: suggestName(option, LAYOUT_NAMES) });
  }
  return (await import('./layout-file.js')).readLayoutFile(await fileSource(option));
}
