import { computed, signal } from '@preact/signals';
import type { Mapping } from '../src/mapping/schema.js';
import type { CharacterMessage } from '../src/protocol/character.js';
import type { StatusMessage } from '../src/protocol/status.js';
import type { Control } from '../src/rig/controls.js';
import type { Rig } from '../src/rig/rig.js';
import { readAddress } from './address.js';
import { remembered } from './remembered.js';
import type { PoseStream } from './pose-stream.js';

/** The service's character, ready for use in the page. */
export interface ShownCharacter {
  readonly about: CharacterMessage;
  readonly rig: Rig;
  readonly controls: readonly Control[];
  /** One for each copy of the character. */
  readonly streams: readonly PoseStream[];
}

export type Panel = 'takes' | 'joints' | 'mapping' | 'performer' | 'gestures' | 'view' | 'show';

export const status = signal<StatusMessage | undefined>(undefined);
export const cast = signal<ShownCharacter | undefined>(undefined);
/** Changes of the mapping that this page has sent, and the service is still working out. */
export const unsettled = signal<{ readonly changes: Partial<Mapping>; readonly isDone?: boolean } | undefined>(
  undefined,
);
/** The character with those changes in its mapping, so that a second edit does not undo the first. */
export const editedCast = computed(() => {
  const [own, sent] = [cast.value, unsettled.value];
  return own && sent ? { ...own, about: { ...own.about, mapping: { ...own.about.mapping, ...sent.changes } } } : own;
});
export const connection = signal<'connecting' | 'open' | 'lost' | 'refused'>('connecting');
/** Seconds for a message to get from the service to this page. */
export const transit = signal(0);
/** A word or two that shows for a moment, large enough to read from the stage. */
export const news = signal<{ readonly text: string; readonly label?: string; readonly at: number } | undefined>(
  undefined,
);
/** What became of something that a person did, with the way back if there is one. */
export const note = signal<{ readonly text: string; readonly undo?: () => void } | undefined>(undefined);
/** The name of the take that has just been saved. */
export const savedTake = signal<string | undefined>(undefined);
/** What went wrong in this page, by topic. */
export const troubles = signal<Readonly<Record<string, string>>>({});

const address = readAddress(location.href);
/** The character alone, for a projector or OBS. */
export const stageView = signal(address.stage);
export const background = signal(address.background);
export const framing = signal(address.framing);

export const showSettings = remembered('settings', false);
export const panel = remembered<Panel>('panel', 'takes');
export const showSkeleton = remembered('skeleton', true);
export const showSolids = signal(false);
export const correctNormals = remembered('normals', true);
/** The Body's joints that the pointer is asking about. */
export const highlighted = signal<readonly string[]>([]);
/** The character's node that the pointer is asking about. While there is one, its bones show. */
export const markedNode = signal<number | undefined>(undefined);
/** Set while a click on the character picks a bone. */
export const picking = signal<{ readonly what: string; readonly onPick: (node: number) => void } | undefined>(
  undefined,
);

/** `section` is the id of what to scroll to. */
export function openPanel(name: Panel, section?: string): void {
  // A stray key must not put the dashboard on the projector.
  if (stageView.peek()) return;
  [panel.value, showSettings.value] = [name, true];
  if (section) requestAnimationFrame(() => document.getElementById(section)?.scrollIntoView());
}

export function announce(text: string | undefined, label?: string): void {
  // The stage view shows no words, and they would be stale when it is left.
  if (text !== undefined && !stageView.peek()) news.value = { text, label, at: performance.now() };
}

export function reportTrouble(topic: string, message: string | undefined): void {
  const { [topic]: earlier, ...others } = troubles.peek();
  if (earlier !== message) troubles.value = message === undefined ? others : { ...others, [topic]: message };
}
