// What the browser does around the page: its address bar, its title, and the screen.
import { effect } from '@preact/signals';
import { writeAddress } from './address.js';
import { background, framing, stageView } from './state.js';
import { cameraState } from './webcam/webcam.js';

/** Milliseconds for which the view must rest before it is written down. Browsers ration changes of address. */
const SETTLE = 250;

export function addressOf(stage: boolean): string {
  return writeAddress(location.href, { stage, background: background.value, framing: framing.value });
}

export function toggleFullScreen(): void {
  if (document.fullscreenElement) void document.exitFullscreen();
  else if (document.fullscreenEnabled) void document.documentElement.requestFullscreen();
}

/** No one touches the computer during a show, so its screen would go dark. */
function stayAwake(): () => void {
  let lock: Promise<WakeLockSentinel | undefined> | undefined;
  const ask = (): void => {
    if (!document.hidden && 'wakeLock' in navigator) lock = navigator.wakeLock.request().catch(() => undefined);
  };
  ask();
  // The browser takes the lock back whenever the page is hidden.
  document.addEventListener('visibilitychange', ask);
  return () => {
    document.removeEventListener('visibilitychange', ask);
    void lock?.then((held) => held?.release());
  };
}

export function tendPage(): void {
  effect(() => {
    const address = addressOf(stageView.value);
    const timer = setTimeout(() => history.replaceState(null, '', address), SETTLE);
    return () => clearTimeout(timer);
  });
  // OBS and screen sharing list windows by their titles.
  effect(() => void (document.title = stageView.value ? 'Standin stage view' : 'Standin'));
  effect(() => (stageView.value || cameraState.value !== 'off' ? stayAwake() : undefined));
}
