import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { command } from '../api.js';
import { toggleFullScreen } from '../page.js';
import { stageView, status } from '../state.js';
import { IconButton } from './controls.js';
import { TakeClock } from './show-notices.js';

/** Milliseconds for which the controls stay after the pointer has stopped. */
const LINGER = 2500;

/** The way out of the stage view without a keyboard. As in a video player, it shows only while the pointer moves. */
export function StageControls(): JSX.Element {
  const [shown, setShown] = useState(false);
  useEffect(() => {
    let timer: number | undefined;
    const show = (): void => {
      setShown(true);
      clearTimeout(timer);
      timer = window.setTimeout(() => setShown(false), LINGER);
    };
    // A browser also reports a move when the page changes under a pointer that lies still.
    const onMove = (event: PointerEvent): void => {
      if (event.movementX !== 0 || event.movementY !== 0) show();
    };
    const listening = new AbortController();
    addEventListener('pointermove', onMove, { signal: listening.signal });
    addEventListener('click', (event) => event.target instanceof HTMLCanvasElement && show(), {
      signal: listening.signal,
    });
    return () => {
      listening.abort();
      clearTimeout(timer);
    };
  }, []);
  const seconds = status.value?.takeSeconds;
  return (
    <div class={shown ? 'stage-controls shown' : 'stage-controls'}>
      {seconds !== undefined && <TakeClock seconds={seconds} />}
      <IconButton
        label={seconds === undefined ? 'Record' : 'Stop take'}
        icon="record"
        worded
        pressed={seconds !== undefined}
        shortcut="R"
        onClick={() => command({ type: 'record' })}
      />
      {document.fullscreenEnabled && (
        <IconButton label="Full screen" icon="expand" worded shortcut="Enter" onClick={toggleFullScreen} />
      )}
      <IconButton label="Dashboard" icon="settings" worded shortcut="Esc" onClick={() => (stageView.value = false)} />
    </div>
  );
}
