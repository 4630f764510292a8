import { effect, signal, type Signal } from '@preact/signals';
import type { CharacterMessage } from '../src/protocol/character.js';
import type { GestureMessage, StatusMessage } from '../src/protocol/status.js';
import type { Control } from '../src/rig/controls.js';
import type { Rig } from '../src/rig/rig.js';
import type { Track } from './track.js';

/** The service's character, ready for use in the page. */
export interface Cast {
  readonly about: CharacterMessage;
  readonly rig: Rig;
  readonly controls: readonly Control[];
  /** One for each copy of the character. */
  readonly tracks: readonly Track[];
}

export type Panel = 'joints' | 'mapping' | 'performer' | 'gestures' | 'view';

/** A signal that this browser remembers. */
function remembered<Value>(key: string, initial: Value): Signal<Value> {
  const stored = localStorage.getItem(`standin.${key}`);
  const value = signal(stored === null ? initial : (JSON.parse(stored) as Value));
  effect(() => localStorage.setItem(`standin.${key}`, JSON.stringify(value.value)));
  return value;
}

export const status = signal<StatusMessage | undefined>(undefined);
export const cast = signal<Cast | undefined>(undefined);
export const connection = signal<'connecting' | 'open' | 'lost' | 'refused'>('connecting');
/** Seconds for a message to get from the service to this page. */
export const transit = signal(0);
export const lastGesture = signal<GestureMessage | undefined>(undefined);
/** What went wrong in this page, by topic. */
export const troubles = signal<Readonly<Record<string, string>>>({});

/** The character alone on a transparent page, for a projector or OBS. */
export const stageView = signal(new URLSearchParams(location.search).has('stage'));
export const panel = remembered<Panel | null>('panel', innerWidth >= 1100 ? 'joints' : null);
export const showSkeleton = remembered('skeleton', true);
export const followCharacter = remembered('follow', true);
export const correctNormals = remembered('normals', true);
/** The Body's joints that the pointer is asking about. */
export const highlighted = signal<readonly string[]>([]);

export function reportTrouble(topic: string, message: string | undefined): void {
  const { [topic]: earlier, ...others } = troubles.peek();
  if (earlier !== message) troubles.value = message === undefined ? others : { ...others, [topic]: message };
}
