import { signal } from '@preact/signals';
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

export type Panel = 'joints' | 'mapping' | 'performer' | 'gestures' | 'view';

export const status = signal<StatusMessage | undefined>(undefined);
export const cast = signal<ShownCharacter | undefined>(undefined);
export const connection = signal<'connecting' | 'open' | 'lost' | 'refused'>('connecting');
/** Seconds for a message to get from the service to this page. */
export const transit = signal(0);
/** A word or two that shows for a moment, large enough to read from the stage. */
export const news = signal<{ readonly text: string; readonly at: number } | undefined>(undefined);
/** The file of the take that has just ended. */
export const savedTake = signal<string | undefined>(undefined);
/** What went wrong in this page, by topic. */
export const troubles = signal<Readonly<Record<string, string>>>({});

const address = readAddress(location.href);
/** The character alone, for a projector or OBS. */
export const stageView = signal(address.stage);
export const background = signal(address.background);
export const framing = signal(address.framing);

export const showSettings = remembered('settings', false);
export const panel = remembered<Panel>('panel', 'joints');
export const showSkeleton = remembered('skeleton', true);
export const correctNormals = remembered('normals', true);
/** The Body's joints that the pointer is asking about. */
export const highlighted = signal<readonly string[]>([]);

export function announce(text: string | undefined): void {
  // The stage view shows no words, and they would be stale when it is left.
  if (text !== undefined && !stageView.peek()) news.value = { text, at: performance.now() };
}

export function reportTrouble(topic: string, message: string | undefined): void {
  const { [topic]: earlier, ...others } = troubles.peek();
  if (earlier !== message) troubles.value = message === undefined ? others : { ...others, [topic]: message };
}
