import { signal } from '@preact/signals';
import type { JSX } from 'preact';
import { command } from '../api.js';
import { COUNT_IN, countIn, startCountIn } from '../count-in.js';

/** Seconds that an example lasts. */
const EXAMPLE = 3;

const name = signal('');

/** Counts the performer in, and has the service record an example. `recording` is the one that it is recording. */
export function GestureLesson({ recording }: { recording: string | undefined }): JSX.Element {
  const busy = countIn.value !== undefined || recording !== undefined;
  const onSubmit = (event: Event): void => {
    event.preventDefault();
    const gesture = name.value.trim();
    if (!busy) startCountIn(gesture, () => command({ type: 'teach', gesture, seconds: EXAMPLE }));
  };
  // Not `disabled`, which would drop the keyboard's focus.
  return (
    <>
      <form class="row" onSubmit={onSubmit}>
        <input
          type="text"
          required
          pattern=".*\S.*"
          maxLength={60}
          placeholder="Name"
          aria-label="Name of the gesture"
          readOnly={busy}
          value={name.value}
          onInput={(event) => (name.value = event.currentTarget.value)}
        />
        <button aria-disabled={busy}>Teach</button>
      </form>
      <p class="hint">
        After a count of {COUNT_IN} you have {EXAMPLE} seconds to do it once. Teach the same name again to add an
        example.
      </p>
    </>
  );
}
