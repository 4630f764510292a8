import type { JSX } from 'preact';
import type { CharacterMessage } from '../../../src/protocol/character.js';
import { changeMapping } from '../../api.js';
import { Fold, Name, Switch } from '../controls.js';

/** The mapping's `body` section: whether the character is solid, and which of its meshes show. */
export function BodySection({ about: { mapping, meshes } }: { about: CharacterMessage }): JSX.Element {
  const { body } = mapping;
  const hidden = body?.hide?.map(String) ?? [];
  const show = (mesh: string, on: boolean): void =>
    void changeMapping({ body: { ...body, hide: on ? hidden.filter((name) => name !== mesh) : [...hidden, mesh] } });
  return (
    <Fold title="Body and meshes">
      <Switch
        on={body?.solid ?? true}
        hint="Its limbs keep out of its body, and touch where yours do."
        onChange={(solid) => void changeMapping({ body: { ...body, solid } })}
      >
        Solid
      </Switch>
      {meshes.length > 0 && (
        <p class="hint">A mesh that is switched off is not drawn or exported, and is in nothing's way.</p>
      )}
      {meshes.map((mesh) => (
        <Switch key={mesh} on={!hidden.includes(mesh)} onChange={(on) => show(mesh, on)}>
          <Name>{mesh}</Name>
        </Switch>
      ))}
    </Fold>
  );
}
