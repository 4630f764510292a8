import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { StatusMessage } from '../../src/protocol/status.js';
import { command, commandAndWait } from '../api.js';
import { preview, startExport } from '../exporting.js';
import { remembered } from '../remembered.js';
import type { ShownCharacter } from '../state.js';
import { clockFace, fileName, sourceWording } from '../wording.js';
import { Choice, IconButton, Switch } from './controls.js';
import { ItemRow } from './item-row.js';
import { Report } from './report.js';
import { useFetched } from './use-fetched.js';

const FORMAT_WORDS: Readonly<Record<string, string>> = {
  '.glb': 'glTF, with the character',
  '.fbx': 'FBX, with the character',
  '.vrma': 'VRM animation',
  '.bvh': 'BVH',
  '.usdz': 'USD package',
  '.usda': 'USD text',
  '.csv': 'Table of joint values',
  '.jsonl': 'Joint states',
  '.npz': 'NumPy, for training',
  '.pkl': 'Pickle, for training',
  '.mcap': 'ROS 2 bag',
};

const lastFormat = remembered('format', '');

function Export({ now, cast: { about, rig } }: { now: StatusMessage; cast: ShownCharacter }): JSX.Element {
  const items = now.show.items.filter(({ kind }) => kind !== 'character');
  const sources = [...items.map(({ name }) => name).reverse(), 'demo'];
  const [picked, setPicked] = useState('');
  const [clean, setClean] = useState(true);
  const source = [picked, now.source].find((name) => sources.includes(name)) ?? sources[0];
  const formats = useFetched<string[]>('api/formats', `${about.model} ${about.humanBones === undefined}`) ?? [];
  const natural = rig.joints.length > 0 ? '.csv' : '.glb';
  const format = [lastFormat.value, natural, '.bvh'].find((one) => formats.includes(one)) ?? formats.at(0);
  const { start, end } = (source === now.source ? now.playback : items.find(({ name }) => name === source)) ?? {};
  const isMarked = start !== undefined || end !== undefined;
  const togglePreview = async (): Promise<void> => {
    if (preview.value) preview.value = undefined;
    else if (source === now.source || (await commandAndWait({ type: 'source', name: source })))
      await startExport({ source, clean, preview: true });
  };
  return (
    <section id="export">
      <h2>Export</h2>
      <div class="row wide">
        <span>Motion</span>
        <Choice
          label="Motion to export"
          value={source}
          options={sources}
          wording={sourceWording}
          onChange={setPicked}
        />
      </div>
      <div class="row wide">
        <span>Format</span>
        <Choice
          label="Format"
          value={format ?? ''}
          options={format === undefined ? [''] : formats}
          wording={(one) => (one === '' ? 'Finding formats…' : `${FORMAT_WORDS[one] ?? ''} (${one})`)}
          onChange={(one) => (lastFormat.value = one)}
        />
      </div>
      <Switch
        on={clean}
        hint="Looks ahead, to smooth without lag and plant the feet."
        onChange={(on) => (setClean(on), (preview.value = undefined))}
      >
        Clean
      </Switch>
      <p class="hint">
        {isMarked ? `From ${clockFace(start ?? 0)} to ${end === undefined ? 'the end' : clockFace(end)}` : 'All of it'},
        on {about.name}
        {now.mirror && ', mirrored'}. {!isMarked && 'To trim it, play it and set the marks on its timeline.'}
      </p>
      <div class="row">
        <button
          type="button"
          class="primary"
          aria-disabled={format === undefined}
          onClick={() => format && void startExport({ source, format, clean })}
        >
          Export
        </button>
        <button type="button" aria-pressed={preview.value !== undefined} onClick={() => void togglePreview()}>
          {source === now.source ? 'Preview' : 'Play and preview'}
        </button>
        {isMarked && source === now.source && (
          <button type="button" onClick={() => command({ type: 'mark' })}>
            Clear the marks
          </button>
        )}
      </div>
      {source === now.source && <Report now={now} clean={clean} />}
    </section>
  );
}

export function TakesPanel({ now, cast }: { now: StatusMessage; cast: ShownCharacter }): JSX.Element {
  const rowsOf = (wanted: string): JSX.Element[] =>
    now.show.items
      .filter(({ kind }) => kind === wanted)
      .reverse()
      .map((item) => (
        <ItemRow key={item.name} item={item} current={item.name === now.source}>
          <IconButton
            label={`Replay ${fileName(item.name)}`}
            icon="play"
            onClick={() => command({ type: 'source', name: item.name })}
          />
        </ItemRow>
      ));
  const [takes, recordings] = [rowsOf('take'), rowsOf('recording')];
  return (
    <>
      <section>
        <h2>Takes</h2>
        {takes.length > 0 ? takes : <p class="hint">Press Record, or drop a video, and the take shows here.</p>}
      </section>
      {recordings.length > 0 && (
        <section>
          <h2>Recordings</h2>
          {recordings}
        </section>
      )}
      <Export now={now} cast={cast} />
    </>
  );
}
