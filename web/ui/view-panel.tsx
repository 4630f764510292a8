import type { JSX } from 'preact';
import { DEFAULT_FRAMING } from '../address.js';
import { addressOf } from '../page.js';
import {
  announce,
  background,
  correctNormals,
  framing,
  showSkeleton,
  showSolids,
  type ShownCharacter,
} from '../state.js';
import { Switch } from './controls.js';
import { SHORTCUTS } from './shortcuts.js';
import { setFollowing } from './viewport.js';

/** The green and the blue are those of chroma-key cloth. */
const BACKGROUNDS = [
  ['Transparent', undefined],
  ['Black', '000000'],
  ['Green', '00b140'],
  ['Blue', '0047bb'],
] as const;

function Backgrounds(): JSX.Element {
  const chosen = background.value;
  return (
    <div class="row swatches" role="group" aria-label="Background">
      <span>
        Background
        <small>{BACKGROUNDS.find(([, color]) => color === chosen)?.[0] ?? `#${chosen}`}</small>
      </span>
      {BACKGROUNDS.map(([name, color]) => (
        <button
          key={name}
          type="button"
          aria-label={name}
          title={name}
          aria-pressed={color === chosen}
          style={{ background: color && `#${color}` }}
          onClick={() => (background.value = color)}
        />
      ))}
      <input
        type="color"
        aria-label="Another colour"
        title="Another colour"
        value={`#${chosen ?? 'ffffff'}`}
        onInput={(event) => (background.value = event.currentTarget.value.slice(1))}
      />
    </div>
  );
}

function StageAddress(): JSX.Element {
  const address = addressOf(true);
  const copy = (): void => void navigator.clipboard.writeText(address).then(() => announce('Address copied'));
  return (
    <>
      <div class="row">
        <input
          type="text"
          readOnly
          aria-label="The stage view's address"
          value={address}
          onFocus={(event) => event.currentTarget.select()}
        />
        {isSecureContext && (
          <button type="button" onClick={copy}>
            Copy
          </button>
        )}
      </div>
      <button type="button" onClick={() => open(address, '_blank', 'noopener,width=960,height=540')}>
        Open in a new window
      </button>
    </>
  );
}

export function ViewPanel({ cast }: { cast: ShownCharacter }): JSX.Element {
  return (
    <>
      <Switch
        on={showSkeleton.value}
        hint="Its left side is blue, and its right orange."
        onChange={(on) => (showSkeleton.value = on)}
      >
        Tracked skeleton
      </Switch>
      {cast.about.solids.length > 0 && (
        <Switch
          on={showSolids.value}
          hint="What keeps it out of itself and the floor."
          onChange={(on) => (showSolids.value = on)}
        >
          Solid shapes
        </Switch>
      )}
      {cast.about.looks.kind === 'gltf' && (
        <Switch
          on={correctNormals.value}
          hint="Off shows how plain skinning lights the joints."
          onChange={(on) => (correctNormals.value = on)}
        >
          Corrected normals
        </Switch>
      )}
      <section>
        <h2>Framing</h2>
        <p class="hint">Drag to look around, and scroll or pinch to zoom. Shift or two fingers move the view.</p>
        <Switch on={!framing.value.spot} hint="Off, it can walk out of the picture." onChange={setFollowing}>
          Follow the character
        </Switch>
        <button type="button" onClick={() => (framing.value = DEFAULT_FRAMING)}>
          Reset the view
        </button>
      </section>
      <section>
        <h2>Projector or OBS</h2>
        <p class="hint">The stage view shows the character alone. Its address holds the framing and the background.</p>
        <Backgrounds />
        <StageAddress />
      </section>
      <section id="keys">
        <h2>Keys</h2>
        <ul class="keys">
          {SHORTCUTS.map(([key, label, what]) => (
            <li key={key}>
              <kbd>{label}</kbd> {what}
            </li>
          ))}
        </ul>
      </section>
    </>
  );
}
