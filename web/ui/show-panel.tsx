import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { ItemStatus, ShowStatus } from '../../src/protocol/show.js';
import type { StatusMessage } from '../../src/protocol/status.js';
import { command, commandAndWait } from '../api.js';
import { askForFiles } from '../drop.js';
import { counted, fileName } from '../wording.js';
import { IconButton } from './controls.js';
import { ItemLabel, ItemRow } from './item-row.js';

export function forgottenWording({ unkept }: ShowStatus): string {
  const listed = unkept.length > 3 ? [...unkept.slice(0, 2), `${unkept.length - 2} more things`] : unkept;
  return `When Standin stops, it forgets ${new Intl.ListFormat('en-GB').format(listed) || 'what you drop and choose'}.`;
}

function Folder({ show }: { show: ShowStatus }): JSX.Element {
  return (
    <section>
      <h2>This show</h2>
      {show.folder === undefined ? (
        <>
          <p class="hint">{forgottenWording(show)} Keeping it makes a folder where Standin was started.</p>
          <button type="button" class="primary" onClick={() => command({ type: 'keep' })}>
            Keep this show
          </button>
        </>
      ) : (
        <p class="hint">
          {show.saved ? 'Kept in' : 'The last change could not be saved in'} <code>{show.folder}</code>. That folder
          holds all of it, so you can move or copy it. <code>standin serve --show FOLDER</code> opens it.
        </p>
      )}
    </section>
  );
}

function Outputs({ outputs }: { outputs: readonly string[] }): JSX.Element {
  const [address, setAddress] = useState('');
  const onSubmit = (event: Event): void => {
    event.preventDefault();
    void commandAndWait({ type: 'output', address: address.trim(), on: true }).then((done) => done && setAddress(''));
  };
  return (
    <section>
      <h2>Outputs</h2>
      {outputs.map((output) => (
        <div key={output} class="row">
          <span>{output}</span>
          <IconButton
            label={`Stop sending to ${output}`}
            icon="close"
            onClick={() => command({ type: 'output', address: output, on: false })}
          />
        </div>
      ))}
      <form class="row" onSubmit={onSubmit}>
        <input
          type="text"
          required
          placeholder="osc://127.0.0.1:9000"
          aria-label="An output's address"
          value={address}
          onInput={(event) => setAddress(event.currentTarget.value)}
        />
        <button>Send</button>
      </form>
      <p class="hint">osc:// is for sound and light, and vmc:// for VTuber tools.</p>
    </section>
  );
}

function Trash({ trash }: { trash: readonly ItemStatus[] }): JSX.Element {
  const [asking, setAsking] = useState(false);
  return (
    <section>
      <h2>Deleted</h2>
      {trash.toReversed().map((item) => (
        <div key={item.name} class="row">
          <ItemLabel item={item} />
          <IconButton
            label={`Restore ${fileName(item.name)}`}
            icon="undo"
            onClick={() => command({ type: 'restore', name: item.name })}
          />
        </div>
      ))}
      <div class="row">
        <button type="button" onClick={() => setAsking(!asking)}>
          {asking ? 'Keep them' : 'Free the space'}
        </button>
        {asking && (
          <button type="button" class="danger" onClick={() => command({ type: 'empty-trash' })}>
            Erase {counted(trash.length, 'file')}
          </button>
        )}
      </div>
    </section>
  );
}

export function ShowPanel({ now: { show, character, outputs } }: { now: StatusMessage }): JSX.Element {
  return (
    <>
      <Folder show={show} />
      <section>
        <h2>Characters</h2>
        {show.items.map(
          (item) =>
            item.kind === 'character' && <ItemRow key={item.name} item={item} current={item.name === character} />,
        )}
        <p class="hint">Drop an avatar, or a robot with its meshes: as files, a folder or a zip.</p>
        <button type="button" onClick={() => askForFiles({ folder: true })}>
          Open a folder
        </button>
      </section>
      <Outputs outputs={outputs} />
      {show.trash.length > 0 && <Trash trash={show.trash} />}
    </>
  );
}
