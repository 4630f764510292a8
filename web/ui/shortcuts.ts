import { clamp } from '../../src/math/scalars.js';
import type { Playback } from '../../src/protocol/status.js';
import { DEFAULT_FRAMING, ZOOMS } from '../address.js';
import { command } from '../api.js';
import { toggleFullScreen } from '../page.js';
import { framing, panel, showSettings, showSkeleton, stageView, status } from '../state.js';
import { toggleWebcam } from '../webcam/webcam.js';
import { askForFiles } from './top-bar.js';

const ZOOM_STEP = 1.1;
/** Keys that go on working while they are held. */
const REPEATING = [',', '.', '+', '-'];

function play(change: (playback: Playback) => Partial<Playback>): void {
  const playback = status.peek()?.playback;
  if (playback) command({ type: 'playback', ...change(playback) });
}

function zoom(factor: number): void {
  framing.value = { ...framing.value, zoom: clamp(framing.value.zoom * factor, ...ZOOMS) };
}

function listKeys(): void {
  // A stray key must not put the dashboard on the projector.
  if (stageView.value) return;
  panel.value = 'view';
  showSettings.value = true;
  requestAnimationFrame(() => document.getElementById('keys')?.scrollIntoView());
}

function toggleSettings(): void {
  // The focus would otherwise be lost with the panel.
  if (document.activeElement?.closest('aside'))
    document.querySelector<HTMLElement>('button[aria-label=Settings]')?.focus();
  showSettings.value = !showSettings.value;
}

function goBack(): void {
  if (stageView.value) stageView.value = false;
  else if (showSettings.value) toggleSettings();
}

/** Each key, as `KeyboardEvent.key` gives it in lower case, with what it does. */
export const SHORTCUTS: readonly (readonly [key: string, label: string, what: string, act: () => void])[] = [
  ['w', 'W', 'Start or stop the webcam', toggleWebcam],
  ['c', 'C', 'Calibrate', () => command({ type: 'calibrate' })],
  ['m', 'M', 'Mirror', () => command({ type: 'mirror' })],
  ['f', 'F', 'Freeze', () => command({ type: 'freeze' })],
  ['r', 'R', 'Start or stop a take', () => command({ type: 'record' })],
  ['o', 'O', 'Open a file', askForFiles],
  [' ', 'Space', 'Play or pause', () => play(({ playing }) => ({ playing: !playing }))],
  [',', ',', 'Back a second', () => play(({ time }) => ({ time: time - 1 }))],
  ['.', '.', 'Forward a second', () => play(({ time }) => ({ time: time + 1 }))],
  ['l', 'L', 'Loop', () => play(({ loop }) => ({ loop: !loop }))],
  ['s', 'S', 'Stage view', () => (stageView.value = !stageView.value)],
  ['enter', 'Enter', 'Full screen', toggleFullScreen],
  ['+', '+', 'Zoom in', () => zoom(ZOOM_STEP)],
  ['-', '-', 'Zoom out', () => zoom(1 / ZOOM_STEP)],
  ['0', '0', 'Reset the view', () => (framing.value = DEFAULT_FRAMING)],
  ['k', 'K', 'Show or hide the skeleton', () => (showSkeleton.value = !showSkeleton.value)],
  ['p', 'P', 'Show or hide the settings', toggleSettings],
  ['?', '?', 'This list', listKeys],
  ['escape', 'Esc', 'Leave the stage view or the settings', goBack],
];

/** Whether the key means something to the control that has the focus. */
function isTaken(key: string, target: Element): boolean {
  if (key === 'escape') return target instanceof HTMLInputElement && target.type === 'search' && target.value !== '';
  if (target.matches('select, input[type=text], input[type=search]')) return true;
  if (key === 'enter') return !target.matches('body, canvas');
  return key === ' ' && target.matches('button, a, input:not([type=range])');
}

export function onKey(event: KeyboardEvent): void {
  // On many keyboards + is = with Shift.
  const key = event.key === '=' ? '+' : event.key.toLowerCase();
  const shortcut = SHORTCUTS.find(([own]) => own === key);
  if (!shortcut || isTaken(key, event.target as Element) || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  if (!event.repeat || REPEATING.includes(key)) shortcut[3]();
}
