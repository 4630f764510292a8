// What a page shows is in its address, so that a reload, a second window and OBS all show the same.
import { clamp } from '../src/math/scalars.js';

/** Where the view is from. It is relative to the character, so it suits any character and any window. */
export interface Framing {
  /** Degrees from the front toward the character's left, and above the horizontal. */
  readonly turn: number;
  readonly tilt: number;
  /** At 1 everyone fits. */
  readonly zoom: number;
  /** Of the point in the middle of the picture, as a share of the character's height. */
  readonly height: number;
  /** That point's x and y in metres, if the view stays there instead of following. */
  readonly spot?: readonly [x: number, y: number];
}

export interface Address {
  readonly stage: boolean;
  /** Of the stage view, as six hexadecimal digits. Without it, the stage view is transparent. */
  readonly background?: string;
  readonly framing: Framing;
}

export const DEFAULT_FRAMING: Framing = { turn: 15, tilt: 9, zoom: 1, height: 0.52 };
export const TILTS = [-5, 89] as const;
export const ZOOMS = [0.15, 12] as const;

export function formatFraming({ turn, tilt, zoom, height, spot }: Framing): string {
  const rounded = (value: number, digits: number): number => Number(value.toFixed(digits));
  return [
    ...[turn, tilt].map((angle) => rounded(angle, 0)),
    ...[zoom, height, ...(spot ?? [])].map((value) => rounded(value, 2)),
  ].join();
}

export function parseFraming(text: string): Framing {
  const numbers = text.split(',').map((part) => parseFloat(part));
  if (![4, 6].includes(numbers.length) || !numbers.every(Number.isFinite)) return DEFAULT_FRAMING;
  const [turn, tilt, zoom, height, x, y] = numbers;
  const spot = numbers.length === 6 ? ([x, y] as const) : undefined;
  return { turn, tilt: clamp(tilt, ...TILTS), zoom: clamp(zoom, ...ZOOMS), height, spot };
}

export const parseBackground = (text: string): string | undefined => /^[\da-f]{6}$/i.exec(text)?.[0].toLowerCase();

/** A faulty value counts as absent, since the stage view has no place for an error. */
export function readAddress(href: string): Address {
  const query = new URL(href).searchParams;
  return {
    stage: query.has('stage'),
    background: parseBackground(query.get('background') ?? ''),
    framing: parseFraming(query.get('view') ?? ''),
  };
}

/** Leaves out what is the default, and keeps what is not ours, such as the access token. */
export function writeAddress(href: string, { stage, background, framing }: Address): string {
  const url = new URL(href);
  for (const name of ['stage', 'background', 'view']) url.searchParams.delete(name);
  const view = formatFraming(framing);
  // Not through searchParams, which would write `stage=` and escape the commas.
  url.search = [
    url.searchParams.toString(),
    stage && 'stage',
    background && `background=${background}`,
    view !== formatFraming(DEFAULT_FRAMING) && `view=${view}`,
  ]
    .filter(Boolean)
    .join('&');
  return url.href;
}
