import { z } from 'zod';

export const ITEM_KINDS = ['take', 'recording', 'character'] as const;
export type ItemKind = (typeof ITEM_KINDS)[number];

/** A take, recording or character that the show holds. */
export interface ItemStatus {
  kind: ItemKind;
  /** As in the status's `sources` or `characters`. */
  name: string;
  /** When it was recorded or dropped, in ISO 8601. */
  date?: string;
  /** Its length, and its in and out marks, in seconds. */
  seconds?: number;
  start?: number;
  end?: number;
}

/** The stage view's `background` and `view`, as its address writes them. */
export const lookSchema = z.strictObject({
  background: z.string().max(6).optional(),
  view: z.string().max(200).optional(),
});
export type Look = z.infer<typeof lookSchema>;

export interface ShowStatus {
  /** Absent while nothing is kept. */
  folder?: string;
  /** False while the last change could not be written there. */
  saved: boolean;
  /** What stopping the service would lose, while nothing is kept. */
  unkept: string[];
  items: ItemStatus[];
  /** What was removed and can be restored, the latest last. */
  trash: ItemStatus[];
  look: Look;
}

/** The latest export. */
export interface ExportStatus {
  id: number;
  source: string;
  preview: boolean;
  /** From 0 to 1. */
  share: number;
  /** Once it is done: the names under `/api/export/`, one for each performer. */
  files?: string[];
  warnings: string[];
}

/** What `/api/timeline` gives for the recording that plays. Times are in seconds. */
export interface Timeline {
  lost: { start: number; end: number }[];
  gestures: { name: string; start: number; end: number }[];
}

/** What `/api/report` gives for the recording that plays: `map --report`'s figures, and its bad moments. */
export interface ReportMessage {
  figures: Readonly<Record<string, number>>;
  /** In seconds of the recording. */
  moments: readonly { start: number; end: number; text: string }[];
}

/** What became of the files of one drop. */
export interface DropResult {
  faults: string[];
  notes: string[];
}

/** One of the character's own animations, as `/api/animations` gives it: the controls that it moves, frame by frame. */
export interface OwnAnimation {
  name: string;
  bones: string[];
  controls: string[];
  frames: number[][];
}
