import type { JSX } from 'preact';
import { command } from '../../api.js';
import { highlighted, type ShownCharacter } from '../../state.js';
import { Fold, IconButton } from '../controls.js';
import { BodySection } from './body.js';
import { Bones } from './bones.js';
import { Chains } from './chains.js';
import { Rules } from './rules.js';

function Drives({ cast: { about } }: { cast: ShownCharacter }): JSX.Element {
  return (
    <Fold title="What drives what" open>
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
    </Fold>
  );
}

export function MappingPanel({ cast }: { cast: ShownCharacter }): JSX.Element {
  const { about } = cast;
  return (
    <>
      <div class="row">
        <span>
          <a
            class="button"
            href="api/mapping.yaml"
            download={`${about.name.replace(/(\.urdf)?\.\w+$/i, '')}.mapping.yaml`}
          >
            Save mapping
          </a>
        </span>
        <IconButton
          label="Undo"
          icon="undo"
          disabled={!about.canUndo}
          shortcut="Ctrl+Z"
          onClick={() => command({ type: 'undo' })}
        />
        <IconButton
          label="Redo"
          icon="redo"
          disabled={!about.canRedo}
          shortcut="Ctrl+Shift+Z"
          onClick={() => command({ type: 'redo' })}
        />
      </div>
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
      {about.chains.length > 0 && <Chains about={about} />}
      {about.bones.length > 0 && <Bones key={about.model} cast={cast} />}
      {cast.rig.joints.length > 0 && <Rules cast={cast} />}
      <BodySection about={about} />
      <Drives cast={cast} />
      <p class="hint">For a wing, a tail or a jaw, teach by example in the Joints panel.</p>
    </>
  );
}
