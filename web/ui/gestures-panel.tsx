import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { StatusMessage } from '../../src/protocol/status.js';
import { command } from '../api.js';
import { Choice, IconButton } from './controls.js';

/** Seconds to get back in front of the camera, and seconds that an example lasts. */
const COUNTDOWN = 3;
const EXAMPLE = 3;
const NOTHING = '';

const ACTION_WORDS: Readonly<Record<string, string>> = {
  [NOTHING]: 'does nothing',
  calibrate: 'calibrates',
  record: 'starts or stops a take',
  freeze: 'freezes',
  mirror: 'mirrors',
};

function Teacher({ recording }: { recording: string | undefined }): JSX.Element {
  const [name, setName] = useState('');
  const [count, setCount] = useState<number | undefined>(undefined);
  useEffect(() => {
    if (count === 0) command({ type: 'teach', gesture: name.trim(), seconds: EXAMPLE });
    const timer = count === undefined ? undefined : setTimeout(() => setCount(count > 0 ? count - 1 : undefined), 1000);
    return () => clearTimeout(timer);
  }, [count]);
  const busy = count !== undefined || recording !== undefined;
  return (
    <form
      class="row"
      onSubmit={(event) => {
        event.preventDefault();
        setCount(COUNTDOWN);
      }}
    >
      <input
        type="text"
        required
        maxLength={60}
        placeholder="Name"
        aria-label="Name of the gesture"
        disabled={busy}
        value={name}
        onInput={(event) => setName(event.currentTarget.value)}
      />
      <button disabled={busy}>Teach</button>
      {busy && (
        <div class="cue" role="status">
          {count || 'Go'}
        </div>
      )}
    </form>
  );
}

export function GesturesPanel({ now: { gestures, characters } }: { now: StatusMessage }): JSX.Element {
  const actions = [...Object.keys(ACTION_WORDS), ...characters.map((name) => `character:${name}`)];
  return (
    <>
      <section>
        <h2>Teach a gesture</h2>
        <Teacher recording={gestures.recording} />
        <p class="hint">
          After a count of {COUNTDOWN} you have {EXAMPLE} seconds to do it once. Teach the same name again to add an
          example.
        </p>
      </section>
      <section>
        <h2>Gestures</h2>
        {gestures.known.map(({ name, examples, builtIn, action = NOTHING }) => (
          <div key={name} class="row">
            <span>
              {name}
              <small>{builtIn ? 'built in' : `${examples} example${examples === 1 ? '' : 's'}`}</small>
            </span>
            {!builtIn && (
              <IconButton
                label={`Forget ${name}`}
                icon="close"
                onClick={() => confirm(`Forget "${name}"?`) && command({ type: 'forget', gesture: name })}
              />
            )}
            <Choice
              label={`What ${name} does`}
              value={action}
              options={actions}
              wording={(option) => ACTION_WORDS[option] ?? option.replace('character:', 'becomes ')}
              onChange={(to) => command({ type: 'bind', gesture: name, action: to === NOTHING ? null : to })}
            />
          </div>
        ))}
      </section>
      <section>
        <a class="button" href="api/gestures.json" download="gestures.json">
          Save gestures
        </a>
        <p class="hint">
          {gestures.file
            ? `What you teach is kept in ${gestures.file}.`
            : 'What you teach lasts until the service stops. Save it, and name the file with --gestures.'}
        </p>
      </section>
    </>
  );
}
