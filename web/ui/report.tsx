import { signal } from '@preact/signals';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { ReportMessage } from '../../src/protocol/show.js';
import type { StatusMessage } from '../../src/protocol/status.js';
import { command } from '../api.js';
import { occasionOf } from '../exporting.js';
import { reportTrouble } from '../state.js';
import { clockFace } from '../wording.js';

/** The figures of `map --report`, with their units. */
const FIGURES: Readonly<Record<string, readonly [word: string, unit: string]>> = {
  bad_pct: ['Bad frames', '%'],
  limb_error_deg: ["Limbs off the performer's", '°'],
  slide_cm_per_s: ['Feet slide', ' cm/s'],
  drag_pct: ['A foot drags', '%'],
  sunk_max_cm: ['Deepest under the floor', ' cm'],
  sunk_pct: ['Under the floor', '%'],
  hover_pct: ['Hovering', '%'],
  self_max_cm: ['Deepest into itself', ' cm'],
  self_pct: ['Touching itself', '%'],
  hip_jolt_ratio: ["Hips' jolts, against the performer's", '×'],
  at_limits_pct: ['A joint at its limit', '%'],
  off_balance_pct: ['Off balance', '%'],
};
/** The timeline shows them all. */
const MOST_LISTED = 30;

const latest = signal<{ occasion: string; clean: boolean; report: ReportMessage } | undefined>(undefined);

/** The report on what is playing, if one has been made. */
export function reportFor(now: StatusMessage): ReportMessage | undefined {
  return latest.value?.occasion === occasionOf(now) ? latest.value.report : undefined;
}

export function Report({ now, clean }: { now: StatusMessage; clean: boolean }): JSX.Element {
  const [asking, setAsking] = useState<AbortController>();
  const report = latest.value?.clean === clean ? reportFor(now) : undefined;
  const ask = async (): Promise<void> => {
    const own = new AbortController();
    setAsking(own);
    try {
      const response = await fetch(`api/report${clean ? '?clean' : ''}`, { signal: own.signal });
      const answer = (await response.json()) as ReportMessage & { message: string };
      if (response.ok) latest.value = { occasion: occasionOf(now), clean, report: answer };
      else reportTrouble('command', answer.message);
    } catch {
      if (!own.signal.aborted) reportTrouble('command', 'That did not reach the service. Try again.');
    }
    setAsking(undefined);
  };
  return (
    <section>
      <h2>Quality</h2>
      {!report && (
        <button type="button" onClick={() => (asking ? asking.abort() : void ask())}>
          {asking ? 'Stop checking' : 'Check the motion'}
        </button>
      )}
      <ul class="figures">
        {Object.entries(report?.figures ?? {}).map(([name, value]) => (
          <li key={name}>
            {FIGURES[name]?.[0] ?? name} <span class="figure">{value.toFixed(1) + (FIGURES[name]?.[1] ?? '')}</span>
          </li>
        ))}
      </ul>
      {report?.moments.slice(0, MOST_LISTED).map(({ start, text }, index) => (
        <button
          key={index}
          type="button"
          class="moment"
          onClick={() => command({ type: 'playback', time: start, playing: false })}
        >
          <span class="figure">{clockFace(start)}</span> {text}
        </button>
      ))}
    </section>
  );
}
