import type { JSX } from 'preact';
import { command, commandLatest } from '../api.js';
import { connection, status } from '../state.js';
import { Choice, IconButton } from './controls.js';
import { Slider } from './slider.js';

const SPEEDS = ['0.1', '0.25', '0.5', '1', '2', '4'];

function clockFace(seconds: number): string {
  const tenths = Math.round(seconds * 10);
  return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, '0')}`;
}

export function Transport(): JSX.Element | null {
  const playback = status.value?.playback;
  if (!playback) return null;
  const { time, duration, playing, speed, loop } = playback;
  return (
    <div class="transport" role="group" aria-label="Playback" inert={connection.value !== 'open'}>
      <IconButton
        label={playing ? 'Pause' : 'Play'}
        icon={playing ? 'pause' : 'play'}
        shortcut="Space"
        onClick={() => command({ type: 'playback', playing: !playing })}
      />
      <Slider
        label="Time"
        value={time}
        lower={0}
        upper={duration}
        onInput={(to) => commandLatest('seek', { type: 'playback', time: to })}
      />
      <span class="figure">
        {clockFace(time)} / {clockFace(duration)}
      </span>
      <Choice
        label="Speed"
        value={String(speed)}
        options={[...new Set([...SPEEDS, String(speed)])]}
        wording={(option) => `${option}×`}
        onChange={(to) => command({ type: 'playback', speed: Number(to) })}
      />
      <IconButton
        label="Loop"
        icon="loop"
        pressed={loop}
        shortcut="L"
        onClick={() => command({ type: 'playback', loop: !loop })}
      />
    </div>
  );
}
