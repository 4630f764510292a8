// What the browser does around the page: its address bar, its title, and the screen.
import { computed, effect } from '@preact/signals';
import { formatFraming, parseBackground, parseFraming, writeAddress } from './address.js';
import { post } from './api.js';
import { background, framing, stageView, status } from './state.js';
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

/** A page whose address says nothing of its look takes the show's, and each change of it goes to the show. */
function shareLook(): void {
  const query = new URL(location.href).searchParams;
  const loaded = computed(() => status.value !== undefined);
  let known: string | undefined;
  effect(() => {
    if (!loaded.value) return undefined;
    if (known === undefined && !query.has('background') && !query.has('view')) {
      const kept = status.peek()?.show.look;
      background.value = parseBackground(kept?.background ?? '');
      framing.value = parseFraming(kept?.view ?? '');
    }
    const look = { background: background.value, view: formatFraming(framing.value) };
    if ((known ??= JSON.stringify(look)) === JSON.stringify(look)) return undefined;
    const timer = setTimeout(() => {
      known = JSON.stringify(look);
      void post('api/command', { type: 'look', ...look }, () => {});
    }, SETTLE);
    return () => clearTimeout(timer);
  });
}

export function tendPage(): void {
  shareLook();
  effect(() => {
    const address = addressOf(stageView.value);
    const timer = setTimeout(() => history.replaceState(null, '', address), SETTLE);
    return () => clearTimeout(timer);
  });
  // OBS and screen sharing list windows by their titles.
  effect(() => void (document.title = stageView.value ? 'Standin stage view' : 'Standin'));
  effect(() => (stageView.value || cameraState.value !== 'off' ? stayAwake() : undefined));
}
