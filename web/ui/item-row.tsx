import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { ItemStatus } from '../../src/protocol/show.js';
import { command, commandAndWait } from '../api.js';
import { note } from '../state.js';
import { clockFace, fileName } from '../wording.js';
import { IconButton } from './controls.js';

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

export function ItemLabel({ item: { name, seconds, date } }: { item: ItemStatus }): JSX.Element {
  const when = Date.parse(date ?? '');
  return (
    <span>
      {fileName(name)}
      <small>
        {[seconds !== undefined && clockFace(seconds), when && WHEN.format(when)].filter(Boolean).join(' · ')}
      </small>
    </span>
  );
}

async function remove({ kind, name }: ItemStatus): Promise<void> {
  if (!(await commandAndWait({ type: 'remove', kind, name }))) return;
  note.value = { text: `Deleted ${fileName(name)}`, undo: () => command({ type: 'restore' }) };
}

function Renaming({ name, onDone }: { name: string; onDone: () => void }): JSX.Element {
  const [to, setTo] = useState(fileName(name).replace(/\.[^.]*$/, ''));
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => field.current?.select(), []);
  const onSubmit = (event: Event): void => {
    event.preventDefault();
    void commandAndWait({ type: 'rename', name, to }).then((done) => done && onDone());
  };
  return (
    <form class="row" onSubmit={onSubmit}>
      <input
        type="text"
        required
        maxLength={100}
        aria-label={`New name for ${fileName(name)}`}
        value={to}
        ref={field}
        onInput={(event) => setTo(event.currentTarget.value)}
      />
      <button>Rename</button>
      <IconButton label="Keep the name" icon="close" onClick={onDone} />
    </form>
  );
}

/** One of the show's files. `children` are what can be done with it, besides renaming and deleting. */
export function ItemRow({
  item,
  current,
  children,
}: {
  item: ItemStatus;
  current: boolean;
  children?: ComponentChildren;
}): JSX.Element {
  const [renaming, setRenaming] = useState(false);
  const name = fileName(item.name);
  if (renaming) return <Renaming name={item.name} onDone={() => setRenaming(false)} />;
  return (
    <div class="row item" aria-current={current}>
      <ItemLabel item={item} />
      {children}
      {item.kind === 'take' && <IconButton label={`Rename ${name}`} icon="rename" onClick={() => setRenaming(true)} />}
      <IconButton label={`Delete ${name}`} icon="trash" onClick={() => void remove(item)} />
    </div>
  );
}
