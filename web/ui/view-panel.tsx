import type { JSX } from 'preact';
import { correctNormals, followCharacter, showSkeleton, type Cast } from '../state.js';
import { Switch } from './controls.js';
import { SHORTCUTS } from './shortcuts.js';

export function ViewPanel({ cast }: { cast: Cast }): JSX.Element {
  const stageAddress = new URL(location.href);
  stageAddress.searchParams.set('stage', '');
  return (
    <>
      <Switch
        on={showSkeleton.value}
        hint="Its left side is blue, and its right orange."
        onChange={(on) => (showSkeleton.value = on)}
      >
        Tracked skeleton
      </Switch>
      <Switch
        on={followCharacter.value}
        hint="Turn it off to pan the camera yourself."
        onChange={(on) => (followCharacter.value = on)}
      >
        Camera follows
      </Switch>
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
        <h2>Projector or OBS</h2>
        <p class="hint">
          <a href={stageAddress.href} target="_blank">
            The stage view
          </a>{' '}
          shows the character alone, on a transparent page.
        </p>
      </section>
      <section>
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
