import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { GestureStatus, StatusMessage } from '../../src/protocol/status.js';
import { command } from '../api.js';
import { counted } from '../wording.js';
import { Choice, IconButton } from './controls.js';
import { GestureLesson } from './gesture-lesson.js';

const NOTHING = '';

const ACTION_WORDS: Readonly<Record<string, string>> = {
  [NOTHING]: 'does nothing',
  calibrate: 'calibrates',
  record: 'records a take',
  freeze: 'freezes',
  mirror: 'mirrors',
};

function Gesture({
  name,
  examples,
  builtIn,
  action = NOTHING,
  actions,
}: GestureStatus['known'][number] & { actions: string[] }): JSX.Element {
  // Asked in the page, since the browser's own dialog would stop the camera and the drawing.
  const [asking, setAsking] = useState(false);
  return (
    <div class="row">
      <span>
        {name}
        <small>{builtIn ? 'built in' : counted(examples, 'example')}</small>
      </span>
      {!builtIn && (
        <IconButton
          label={`${asking ? 'Keep' : 'Forget'} ${name}`}
          icon={asking ? 'close' : 'trash'}
          onClick={() => setAsking(!asking)}
        />
      )}
      {asking ? (
        <button type="button" class="danger" onClick={() => command({ type: 'forget', gesture: name })}>
          Forget it
        </button>
      ) : (
        <Choice
          label={`What ${name} does`}
          value={action}
          options={actions}
          wording={(option) => ACTION_WORDS[option] ?? option.replace('character:', 'becomes ')}
          onChange={(to) => command({ type: 'bind', gesture: name, action: to === NOTHING ? null : to })}
        />
      )}
    </div>
  );
}

export function GesturesPanel({ now: { gestures, characters } }: { now: StatusMessage }): JSX.Element {
  const actions = [...Object.keys(ACTION_WORDS), ...characters.map((name) => `character:${name}`)];
  return (
    <>
      <section>
        <h2>Teach a gesture</h2>
        <GestureLesson recording={gestures.recording} />
      </section>
      <section>
        <h2>What each gesture does</h2>
        {gestures.known.map((gesture) => (
          // A built-in gesture comes back when the taught one of its name is forgotten, and is not the same row.
          <Gesture key={`${gesture.builtIn} ${gesture.name}`} {...gesture} actions={actions} />
        ))}
        {gestures.ignored !== undefined && (
          <div class="row">
            <p class="hint">It ignores {counted(gestures.ignored, 'movement')} that you taught as "none".</p>
            <button type="button" onClick={() => command({ type: 'forget', gesture: 'none' })}>
              Forget
            </button>
          </div>
        )}
      </section>
      <section>
        <a class="button" href="api/gestures.json" download="gestures.json">
          Save gestures
        </a>
        <p class="hint">
          {gestures.file ? `What you teach is kept in ${gestures.file}.` : 'What you teach is not being kept.'} Drop a
          saved set on the page to add its gestures.
        </p>
      </section>
    </>
  );
}
