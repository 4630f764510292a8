// An export that this page asked for: its download, or its preview on the character.
import { effect, signal, untracked } from '@preact/signals';
import type { Command } from '../src/protocol/commands.js';
import type { JointStateMessage } from '../src/protocol/joint-state.js';
import type { StatusMessage } from '../src/protocol/status.js';
import { command, post } from './api.js';
import { reportTrouble, status } from './state.js';

interface Preview {
  /** What it was made for, and is stale without. */
  readonly occasion: string;
  /** By slot. Their times count from the in mark. */
  readonly frames: readonly (readonly JointStateMessage[])[];
}

/** It is drawn in this page alone, in place of the live motion. The outputs are not touched. */
export const preview = signal<Preview | undefined>(undefined);
const awaited = signal<{ id: number; occasion: string } | undefined>(undefined);

/** Changes with all that an export of the present source depends on. */
export const occasionOf = ({ source, characterVersion, mirror, playback }: StatusMessage): string =>
  JSON.stringify([source, characterVersion, mirror, playback?.start, playback?.end]);

export const exportAddress = (file: string): string => `api/export/${encodeURIComponent(file)}`;

export async function startExport(wanted: Omit<Command & { type: 'export' }, 'type'>): Promise<void> {
  const now = await post<StatusMessage>('api/command', { type: 'export', ...wanted });
  if (now?.export) awaited.value = { id: now.export.id, occasion: occasionOf(now) };
}

/** The preview's frame at the time of a live one. Outside the preview, that is the live one itself. */
export function previewed(live: JointStateMessage): JointStateMessage {
  const frames = preview.peek()?.frames.at(live.slot ?? 0);
  const time = live.time - (status.peek()?.playback?.start ?? 0);
  const frame = frames && time >= 0 && frames.find((one) => one.time >= time - 1e-6);
  return frame ? { ...live, ...frame, time: live.time } : live;
}

async function loadPreview(files: readonly string[], occasion: string): Promise<void> {
  const texts = await Promise.all(files.map(async (file) => (await fetch(exportAddress(file))).text()));
  const frames = texts.map((text) =>
    text
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line) as JointStateMessage),
  );
  preview.value = { occasion, frames };
  command({ type: 'cancel-export' });
}

export function followExports(): void {
  effect(() => {
    const [now, own] = [status.value, awaited.value];
    if (!now) return;
    untracked(() => {
      if (preview.value && preview.value.occasion !== occasionOf(now)) preview.value = undefined;
      const done = now.export;
      if (!own || done?.id !== own.id || !done.files) return;
      awaited.value = undefined;
      if (done.preview)
        loadPreview(done.files, own.occasion).catch(() => reportTrouble('command', 'The preview did not load.'));
      else
        for (const file of done.files)
          Object.assign(document.createElement('a'), { href: exportAddress(file), download: file }).click();
    });
  });
}
