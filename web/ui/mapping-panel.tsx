import type { JSX } from 'preact';
import { command } from '../api.js';
import { highlighted, type ShownCharacter } from '../state.js';
import { Choice, Name } from './controls.js';

const spoken = (name: string): string => (name === 'none' ? 'nothing' : name.replaceAll('_', ' '));

export function MappingPanel({ cast: { about } }: { cast: ShownCharacter }): JSX.Element {
  return (
    <>
      {about.warnings.length > 0 && (
        <details class="warning" open>
          <summary>
            {about.warnings.length === 1 ? 'A warning' : `${about.warnings.length} warnings`} about this character
          </summary>
          {about.warnings.map((warning) => (
            <p key={warning} class="hint">
              {warning}
            </p>
          ))}
        </details>
      )}
      {about.chains.length > 0 && (
        <section>
          <h2>What each limb follows</h2>
          {about.chains.map(({ id, label, joints, follows, options }) => (
            <div key={id} class="row" title={joints.join(', ')}>
              <span>
                {label}
                <small>
                  {joints.length > 1 && `${joints.length} joints from `}
                  <Name>{id}</Name>
                </small>
              </span>
              <Choice
                label={`What the ${label} follows`}
                value={follows}
                options={options}
                wording={spoken}
                onChange={(to) => command({ type: 'assign', chain: id, follows: to })}
              />
            </div>
          ))}
        </section>
      )}
      <section>
        <h2>What drives what</h2>
        <ul class="drives" onPointerLeave={() => (highlighted.value = [])}>
          {about.drives.map(({ measure, bodyJoints, targets }, index) => (
            <li
              key={index}
              tabIndex={0}
              onPointerEnter={() => (highlighted.value = bodyJoints)}
              onFocus={() => (highlighted.value = bodyJoints)}
              onBlur={() => (highlighted.value = [])}
            >
              <span>{measure}</span>
              <code>{targets.join(', ')}</code>
            </li>
          ))}
        </ul>
        <p class="hint">
          {about.drives.length > 0
            ? 'Point at a line to see its joints on the skeleton.'
            : 'Nothing drives this character.'}
        </p>
      </section>
      <section>
        <a
          class="button"
          href="api/mapping.yaml"
          download={`${about.name.replace(/(\.urdf)?\.\w+$/i, '')}.mapping.yaml`}
        >
          Save mapping
        </a>
        <p class="hint">Put the file beside the character and it is used from then on. Drop one here to try it.</p>
      </section>
    </>
  );
}
