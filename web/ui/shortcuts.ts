import { clamp } from '../../src/math/scalars.js';
import type { Playback } from '../../src/protocol/status.js';
import { DEFAULT_FRAMING, TILTS, ZOOMS } from '../address.js';
import { command } from '../api.js';
import { cancelCountIn, countIn } from '../count-in.js';
import { askForFiles } from '../drop.js';
import { toggleFullScreen } from '../page.js';
import { framing, openPanel, picking, showSettings, showSkeleton, stageView, status } from '../state.js';
import { toggleWebcam } from '../webcam/webcam.js';
import { mark } from './transport.js';
import { slideView } from './viewport.js';

const ZOOM_STEP = 1.1;
/** In degrees, and as a share of the character's size. */
const TURN_STEP = 3;
const MOVE_STEP = 0.03;
const ARROWS: Partial<Record<string, readonly number[]>> = {
  arrowleft: [-1, 0],
  arrowright: [1, 0],
  arrowup: [0, 1],
  arrowdown: [0, -1],
};
/** Keys that go on working while they are held. */
const REPEATING = [',', '.', '+', '-'];

function play(change: (playback: Playback) => Partial<Playback>): void {
  const playback = status.peek()?.playback;
  if (playback) command({ type: 'playback', ...change(playback) });
}

function zoom(factor: number): void {
  framing.value = { ...framing.value, zoom: clamp(framing.value.zoom * factor, ...ZOOMS) };
}

/** Moves the view by one step to the `right` or `up`, or with Shift turns it. */
function steer([right, up]: readonly number[], turns: boolean): void {
  const { turn, tilt, height, zoom: near } = framing.value;
  if (turns)
    framing.value = { ...framing.value, turn: turn - right * TURN_STEP, tilt: clamp(tilt - up * TURN_STEP, ...TILTS) };
  else if (up !== 0) framing.value = { ...framing.value, height: height + (up * MOVE_STEP) / Math.min(near, 3) };
  else slideView((right * MOVE_STEP) / Math.min(near, 3));
}

function toggleSettings(): void {
  // The focus would otherwise be lost with the panel.
  if (document.activeElement?.closest('aside'))
    document.querySelector<HTMLElement>('button[aria-label=Settings]')?.focus();
  showSettings.value = !showSettings.value;
}

function goBack(): void {
  if (picking.value) picking.value = undefined;
  else if (countIn.value) cancelCountIn();
  else if (stageView.value) stageView.value = false;
  else if (showSettings.value) toggleSettings();
}

/** Each key, as `KeyboardEvent.key` gives it in lower case, with what it does. */
export const SHORTCUTS: readonly (readonly [key: string, label: string, what: string, act: () => void])[] = [
  ['w', 'W', 'Start or stop the webcam', toggleWebcam],
  ['c', 'C', 'Calibrate', () => command({ type: 'calibrate' })],
  ['m', 'M', 'Mirror', () => command({ type: 'mirror' })],
  ['f', 'F', 'Freeze', () => command({ type: 'freeze' })],
  ['x', 'X', 'Stop the robot', () => status.peek()?.control && command({ type: 'control', on: false })],
  ['r', 'R', 'Start or stop a take', () => command({ type: 'record' })],
  ['o', 'O', 'Open a file', () => askForFiles()],
  [' ', 'Space', 'Play or pause', () => play(({ playing }) => ({ playing: !playing }))],
  [',', ',', 'Back a second', () => play(({ time }) => ({ time: time - 1 }))],
  ['.', '.', 'Forward a second', () => play(({ time }) => ({ time: time + 1 }))],
  ['l', 'L', 'Loop', () => play(({ loop }) => ({ loop: !loop }))],
  ['[', '[', 'Set or clear the in mark', () => mark('start')],
  [']', ']', 'Set or clear the out mark', () => mark('end')],
  ['e', 'E', 'Export', () => openPanel('takes', 'export')],
  ['s', 'S', 'Stage view', () => (stageView.value = !stageView.value)],
  ['enter', 'Enter', 'Full screen', toggleFullScreen],
  ['+', '+', 'Zoom in', () => zoom(ZOOM_STEP)],
  ['-', '-', 'Zoom out', () => zoom(1 / ZOOM_STEP)],
  ['0', '0', 'Reset the view', () => (framing.value = DEFAULT_FRAMING)],
  ['k', 'K', 'Show or hide the skeleton', () => (showSkeleton.value = !showSkeleton.value)],
  ['p', 'P', 'Show or hide the settings', toggleSettings],
  ['?', '?', 'This list', () => openPanel('view', 'keys')],
  ['escape', 'Esc', 'Leave the stage view or the settings', goBack],
];

/** The control that has the focus only because it was clicked. No one means a key for that. */
let clicked: Element | null = null;

/** Whether the key means something to the control that has the focus. */
function isTaken(key: string, target: Element): boolean {
  if (key === 'escape') return target instanceof HTMLInputElement && target.type === 'search' && target.value !== '';
  if (target.matches('input[type=text], input[type=search], input[type=number]')) return true;
  if (key in ARROWS)
    return target.matches('input[type=range]') || (target !== clicked && !target.matches('body, canvas'));
  if (target === clicked || target.matches('body, canvas')) return false;
  return key === 'enter' || (key === ' ' && !target.matches('input[type=range]'));
}

function onKey(event: KeyboardEvent): void {
  // On many keyboards + is = with Shift.
  const key = event.key === '=' ? '+' : event.key.toLowerCase();
  const target = event.target as HTMLElement;
  if (key === 'tab') clicked = null;
  if (isTaken(key, target)) return;
  // AltGr, which some keyboards need for [ and ], comes as Ctrl with Alt.
  if ((event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState('AltGraph')) {
    if (key === 'z' && !event.altKey && !stageView.value) command({ type: event.shiftKey ? 'redo' : 'undo' });
    return;
  }
  const [arrow, shortcut] = [ARROWS[key], SHORTCUTS.find(([own]) => own === key)];
  if (!arrow && !shortcut) return;
  event.preventDefault();
  // Some browsers press a button as Space comes up, whatever became of its going down.
  if (key === ' ' && target === clicked) target.blur();
  if (arrow) steer(arrow, event.shiftKey);
  else if (!event.repeat || REPEATING.includes(key)) shortcut?.[3]();
}

export function listenForKeys(): void {
  addEventListener('keydown', onKey);
  // The focus moves after the press, and for a label after the release.
  for (const type of ['pointerdown', 'pointerup'])
    addEventListener(type, () => setTimeout(() => (clicked = document.activeElement)));
}
