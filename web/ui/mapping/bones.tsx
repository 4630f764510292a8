import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { HUMAN_BONES, type HumanBone } from '../../../src/rig/human-bones.js';
import { changeMapping } from '../../api.js';
import { markedNode, picking, type ShownCharacter } from '../../state.js';
import { Choice, Fold, IconButton } from '../controls.js';

type Named = Partial<Record<string, string | null>>;

/** Neither is a name that a file gives a joint. */
const UNNAMED = '';
const AT_REST = '\n';
const isFinger = (bone: HumanBone): boolean => /Metacarpal|Proximal|Intermediate|Distal/.test(bone);

/** A joint is one bone, so naming it for one takes it from any other. */
function withBone(bones: Named, bone: HumanBone, name: string | null | undefined): Named {
  const others = Object.entries(bones).filter(([other, own]) => other !== bone && (own === null || own !== name));
  return Object.fromEntries(name === undefined ? others : [...others, [bone, name]]);
}

/** Which joint of an avatar each human bone is, under the names that the mapping file and the avatar give them. */
export function Bones({ cast: { about, rig } }: { cast: ShownCharacter }): JSX.Element {
  // Swapping two arms takes several steps, and no body exists between them. So refused choices wait for the next.
  const [draft, setDraft] = useState<Named>();
  const named = draft ?? about.mapping.humanoid?.bones ?? {};
  const options = [UNNAMED, AT_REST, ...about.bones.map((node) => rig.names[node])];
  const choose = async (bone: HumanBone, name: string): Promise<void> => {
    const bones = withBone(named, bone, name === AT_REST ? null : name || undefined);
    setDraft(bones);
    if (await changeMapping({ humanoid: { ...about.mapping.humanoid, bones } })) setDraft(undefined);
  };
  const row = (bone: HumanBone): JSX.Element => {
    const own = named[bone];
    const found = rig.names[about.humanBones?.[bone] ?? -1] as string | undefined;
    const value = own === null ? AT_REST : (own ?? found ?? UNNAMED);
    const pick = (): void =>
      void (picking.value = { what: `the ${bone}`, onPick: (node) => void choose(bone, rig.names[node]) });
    return (
      <div key={bone} class="row bone" onPointerEnter={() => (markedNode.value = rig.names.indexOf(value))}>
        <span>{bone}</span>
        <Choice
          label={bone}
          value={value}
          options={options}
          wording={(name) =>
            name === AT_REST ? 'left at rest' : name || (value === UNNAMED ? 'none found' : 'find it')
          }
          onChange={(name) => void choose(bone, name)}
        />
        <IconButton label={`Pick the ${bone} on the character`} icon="pick" onClick={pick} />
      </div>
    );
  };
  return (
    <Fold title={about.humanBones ? 'Bones' : 'Make it a humanoid'} open={about.humanBones !== undefined}>
      {!about.humanBones && <p class="hint">No human body was found in it. Name its hips, arms and legs.</p>}
      {draft && (
        <div class="row warning">
          <span>These choices are not in use yet.</span>
          <button type="button" onClick={() => setDraft(undefined)}>
            Discard
          </button>
        </div>
      )}
      <div onPointerLeave={() => (markedNode.value = undefined)}>
        {HUMAN_BONES.filter((bone) => !isFinger(bone)).map(row)}
        <Fold title="Fingers">{HUMAN_BONES.filter(isFinger).map(row)}</Fold>
      </div>
    </Fold>
  );
}
