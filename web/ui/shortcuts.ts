import type { Playback } from '../../src/protocol/status.js';
import { command } from '../api.js';
import { panel, showSkeleton, stageView, status } from '../state.js';
import { askForFiles } from './top-bar.js';
import { resetCamera } from './viewport.js';

function play(change: (playback: Playback) => Partial<Playback>): void {
  const playback = status.peek()?.playback;
  if (playback) command({ type: 'playback', ...change(playback) });
}

/** Each key, as `KeyboardEvent.key` gives it in lower case, with what it does. */
export const SHORTCUTS: readonly (readonly [key: string, label: string, what: string, act: () => void])[] = [
  [' ', 'Space', 'Play or pause', () => play(({ playing }) => ({ playing: !playing }))],
  [',', ',', 'Back a second', () => play(({ time }) => ({ time: time - 1 }))],
  ['.', '.', 'Forward a second', () => play(({ time }) => ({ time: time + 1 }))],
  ['l', 'L', 'Loop', () => play(({ loop }) => ({ loop: !loop }))],
  ['o', 'O', 'Open a file', () => askForFiles()],
  ['r', 'R', 'Start or stop a take', () => command({ type: 'record' })],
  ['c', 'C', 'Calibrate', () => command({ type: 'calibrate' })],
  ['m', 'M', 'Mirror', () => command({ type: 'mirror' })],
  ['f', 'F', 'Freeze', () => command({ type: 'freeze' })],
  ['k', 'K', 'Show or hide the skeleton', () => (showSkeleton.value = !showSkeleton.value)],
  ['0', '0', 'Reset the camera', resetCamera],
  ['s', 'S', 'Stage view', () => (stageView.value = !stageView.value)],
  ['p', 'P', 'Show or hide the settings', () => (panel.value = panel.value ? null : 'joints')],
  ['?', '?', 'This list', () => (panel.value = 'view')],
  ['escape', 'Esc', 'Leave the stage view', () => (stageView.value = false)],
];

export function onKey(event: KeyboardEvent): void {
  const key = event.key.toLowerCase();
  const target = event.target as Element;
  const typing =
    target.matches('select, input[type=text], input[type=search]') ||
    (key === ' ' && target.matches('button, a, input[type=checkbox]'));
  const shortcut = SHORTCUTS.find(([own]) => own === key);
  if (!shortcut || typing || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  if (!event.repeat || key === ',' || key === '.') shortcut[3]();
}
