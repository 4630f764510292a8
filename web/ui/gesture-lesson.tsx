import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { command } from '../api.js';

/** Seconds to get back in front of the camera, and seconds that an example lasts. */
const COUNTDOWN = 3;
const EXAMPLE = 3;

/** Counts the performer in, and has the service record an example. `recording` is the one that it is recording. */
export function GestureLesson({ recording }: { recording: string | undefined }): JSX.Element {
  const [name, setName] = useState('');
  const [count, setCount] = useState<number | undefined>(undefined);
  useEffect(() => {
    if (count === 0) command({ type: 'teach', gesture: name.trim(), seconds: EXAMPLE });
    const timer = count === undefined ? undefined : setTimeout(() => setCount(count > 0 ? count - 1 : undefined), 1000);
    return () => clearTimeout(timer);
  }, [count]);
  const busy = count !== undefined || recording !== undefined;
  const onSubmit = (event: Event): void => {
    event.preventDefault();
    if (count) setCount(undefined);
    else if (!busy) setCount(COUNTDOWN);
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
          value={name}
          onInput={(event) => setName(event.currentTarget.value)}
        />
        <button aria-disabled={busy && !count}>{count ? 'Cancel' : 'Teach'}</button>
      </form>
      <p class="hint">
        After a count of {COUNTDOWN} you have {EXAMPLE} seconds to do it once. Teach the same name again to add an
        example.
      </p>
      {busy && (
        <div class="cue" role="status">
          <span>{count || 'Go'}</span>
        </div>
      )}
    </>
  );
}
