import type { JSX } from 'preact';
import type { Timeline } from '../../src/protocol/show.js';
import type { Playback, StatusMessage } from '../../src/protocol/status.js';
import { command, commandLatest } from '../api.js';
import { connection, openPanel, status } from '../state.js';
import { clockFace } from '../wording.js';
import { Choice, IconButton } from './controls.js';
import { reportFor } from './report.js';
import { Slider } from './slider.js';
import { useFetched } from './use-fetched.js';

const SPEEDS = ['0.1', '0.25', '0.5', '1', '2', '4'];
/** More spans than this cannot be told apart, so only the longest are drawn. */
const MOST_SPANS = 200;

/** Sets a mark at the present time, or clears the one that is there. The other gives way if it must. */
export function mark(which: 'start' | 'end'): void {
  const now = status.peek();
  if (!now?.playback) return;
  const { time, start, end } = now.playback;
  const own = now.playback[which] === time ? undefined : time;
  const marks =
    which === 'start'
      ? { start: own, end: end !== undefined && end > time ? end : undefined }
      : { start: start !== undefined && start < time ? start : undefined, end: own };
  // The other mark may be set before the service has answered.
  status.value = { ...now, playback: { ...now.playback, ...marks } };
  command({ type: 'mark', ...marks });
}

/** The time slider, over where tracking is lost, the gestures, and what the marks leave out. */
function TimelineBar({ now, playback }: { now: StatusMessage; playback: Playback }): JSX.Element {
  const { time, duration, start, end } = playback;
  const version = JSON.stringify([now.source, duration, now.gestures.known.map(({ examples }) => examples)]);
  const timeline = useFetched<Timeline>('api/timeline', version);
  const span = (kind: string, what: string, from: number, to: number): JSX.Element => (
    <i
      class={kind}
      role="img"
      title={`${what}, ${clockFace(from)} to ${clockFace(to)}`}
      style={{ left: `${(100 * from) / duration}%`, width: `${(100 * (to - from)) / duration}%` }}
      onClick={() => command({ type: 'playback', time: from })}
    />
  );
  const longest = <Span extends { start: number; end: number }>(spans: readonly Span[] = []): Span[] =>
    spans.toSorted((a, b) => b.end - b.start - (a.end - a.start)).slice(0, MOST_SPANS);
  return (
    <div class="timeline">
      <div class="spans">
        {longest(timeline?.lost).map((one) => span('lost', 'Tracking is lost', one.start, one.end))}
        {longest(timeline?.gestures).map((one) => span('gesture', `Gesture: ${one.name}`, one.start, one.end))}
        {longest(reportFor(now)?.moments).map((one) => span('moment', one.text, one.start, one.end))}
        {(start !== undefined || end !== undefined) && span('marked', 'Between the marks', start ?? 0, end ?? duration)}
      </div>
      <Slider
        label="Time"
        value={time}
        lower={0}
        upper={duration}
        onInput={(to) => commandLatest('seek', { type: 'playback', time: to })}
      />
    </div>
  );
}

export function Transport(): JSX.Element | null {
  const now = status.value;
  if (!now?.playback) return null;
  const { time, duration, playing, speed, loop, start, end } = now.playback;
  return (
    <div class="transport" role="group" aria-label="Playback" inert={connection.value !== 'open'}>
      <IconButton
        label={playing ? 'Pause' : 'Play'}
        icon={playing ? 'pause' : 'play'}
        shortcut="Space"
        onClick={() => command({ type: 'playback', playing: !playing })}
      />
      <TimelineBar now={now} playback={now.playback} />
      <span class="figure">
        {clockFace(time)}
        <span> / {clockFace(duration)}</span>
      </span>
      <IconButton label="Mark in" icon="in" pressed={start !== undefined} shortcut="[" onClick={() => mark('start')} />
      <IconButton label="Mark out" icon="out" pressed={end !== undefined} shortcut="]" onClick={() => mark('end')} />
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
      <IconButton label="Export…" icon="download" shortcut="E" onClick={() => openPanel('takes', 'export')} />
    </div>
  );
}
