import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { ExamplesSection } from '../../../src/mapping/examples/schema.js';
import type { OwnAnimation } from '../../../src/protocol/show.js';
import { changeMapping, command, commandLatest } from '../../api.js';
import { startCountIn } from '../../count-in.js';
import { picking, status, type ShownCharacter } from '../../state.js';
import { counted } from '../../wording.js';
import { Choice, Fold, IconButton, Name } from '../controls.js';
import { Slider } from '../slider.js';
import { useFetched } from '../use-fetched.js';

interface Props {
  cast: ShownCharacter;
  /** Gives these bones sliders, and has the examples drive them. */
  addBones: (names: readonly string[]) => Promise<boolean>;
}

/** Poses the character as in a frame of one of its own animations. */
function OwnFrames({ cast: { about, controls }, addBones }: Props): JSX.Element | null {
  const animations = useFetched<OwnAnimation[]>('api/animations', about.model) ?? [];
  const [name, setName] = useState('');
  const [frame, setFrame] = useState(0);
  const chosen = animations.find((one) => one.name === name);
  const show = (animation: OwnAnimation, index: number): void => {
    const values = animation.controls.map((control, at) => [control, animation.frames[index][at]] as const);
    setFrame(index);
    commandLatest('frame', { type: 'manual', values: Object.fromEntries(values) });
  };
  const choose = async (to: string): Promise<void> => {
    const animation = animations.find((one) => one.name === to);
    const isReady = animation?.controls.every((wanted) => controls.some((control) => control.name === wanted));
    if (animation && !isReady && !(await addBones(animation.bones))) return;
    setName(to);
    if (animation) show(animation, 0);
  };
  if (animations.length === 0) return null;
  return (
    <div class="row">
      <Choice
        label="Its own animation"
        value={name}
        options={['', ...animations.map((one) => one.name)]}
        wording={(one) => one || 'Its own animation…'}
        onChange={(to) => void choose(to)}
      />
      {chosen && (
        <Slider
          label="Frame"
          value={frame}
          lower={0}
          upper={chosen.frames.length - 1}
          onInput={(to) => show(chosen, Math.round(to))}
        />
      )}
    </div>
  );
}

function addExample(): void {
  const add = (): void => command({ type: 'example' });
  // A recording has its pose already. A performer has to get there.
  if (status.peek()?.playback) add();
  else startCountIn('this pose', add);
}

/** Teaching by example. `onBone` hears of a bone that a person has come to pose. */
export function Examples({ cast, onBone }: { cast: ShownCharacter; onBone: (name: string) => void }): JSX.Element {
  const { about, rig, controls } = cast;
  const [joints, poses] = [[...about.taught], about.mapping.examples?.poses ?? []];
  const change = (changes: Partial<ExamplesSection>): Promise<boolean> =>
    changeMapping({ examples: { joints, poses, ...changes } });
  const addBones = (names: readonly string[]): Promise<boolean> =>
    change({ joints: [...new Set([...joints, ...names])] });
  const addBone = (name: string): void => void addBones([name]).then((done) => done && onBone(name));
  const show = ({ values }: (typeof poses)[number]): void => {
    const taught = controls.filter(
      ({ name }) => joints.includes(name) || joints.includes(name.slice(0, -'.rx'.length)),
    );
    command({ type: 'manual', values: Object.fromEntries(taught.map(({ name }) => [name, values[name] ?? 0])) });
  };
  return (
    <Fold title="Teach by example" open={about.mapping.examples !== undefined}>
      <p class="hint">
        Pose the character with the sliders, add the example, and strike the pose that should mean it. After two or
        more, follow the performer to try them.
      </p>
      {about.bones.length > 0 && (
        <>
          <div class="row bone">
            <Choice
              label="A bone to teach"
              value=""
              options={['', ...about.bones.map((node) => rig.names[node])]}
              wording={(name) => name || 'A bone to teach…'}
              onChange={addBone}
            />
            <IconButton
              label="Pick a bone on the character"
              icon="pick"
              onClick={() => (picking.value = { what: 'a bone', onPick: (node) => addBone(rig.names[node]) })}
            />
          </div>
          <OwnFrames cast={cast} addBones={addBones} />
        </>
      )}
      <div class="row">
        <button type="button" class="primary" onClick={addExample}>
          Add an example
        </button>
        <span class="figure">{poses.length > 0 && counted(poses.length, 'example')}</span>
        <IconButton
          label="Undo"
          icon="undo"
          disabled={!about.canUndo}
          shortcut="Ctrl+Z"
          onClick={() => command({ type: 'undo' })}
        />
      </div>
      <ul class="chips">
        {poses.map((pose, index) => (
          <li key={index}>
            <button type="button" aria-label={`Show example ${index + 1}`} onClick={() => show(pose)}>
              {index + 1}
            </button>
            <IconButton
              label={`Remove example ${index + 1}`}
              icon="close"
              onClick={() => void change({ poses: poses.toSpliced(index, 1) })}
            />
          </li>
        ))}
      </ul>
      {joints.length > 0 && (
        <Fold title={`They drive ${counted(joints.length, 'joint')}`}>
          {joints.map((name) => (
            <div key={name} class="row">
              <Name>{name}</Name>
              <IconButton
                label={`Stop teaching ${name}`}
                icon="close"
                onClick={() => void change({ joints: joints.filter((one) => one !== name) })}
              />
            </div>
          ))}
        </Fold>
      )}
    </Fold>
  );
}
