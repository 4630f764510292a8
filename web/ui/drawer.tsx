import type { JSX } from 'preact';
import { useEffect, useMemo } from 'preact/hooks';
import {
  editedCast,
  connection,
  highlighted,
  markedNode,
  panel,
  picking,
  showSettings,
  status,
  type Panel,
} from '../state.js';
import { GesturesPanel } from './gestures-panel.js';
import { JointsPanel } from './joints-panel.js';
import { MappingPanel } from './mapping/panel.js';
import { PerformerPanel } from './performer-panel.js';
import { ShowPanel } from './show-panel.js';
import { TakesPanel } from './takes-panel.js';
import { ViewPanel } from './view-panel.js';

const TABS: readonly (readonly [Panel, string])[] = [
  ['takes', 'Takes'],
  ['joints', 'Joints'],
  ['mapping', 'Mapping'],
  ['performer', 'Performer'],
  ['gestures', 'Gestures'],
  ['view', 'View'],
  ['show', 'Show'],
];

export function Drawer(): JSX.Element | null {
  const [open, now, current] = [panel.value, status.value, editedCast.value];
  // What the pointer was on has gone, and will not say that it was left.
  useEffect(
    () => () => {
      highlighted.value = [];
      markedNode.value = picking.value = undefined;
    },
    [open, showSettings.value, current?.about.model],
  );
  // It has a list of every bone for every bone, and nothing in it changes with the status.
  const mapping = useMemo(() => current && <MappingPanel key={current.about.model} cast={current} />, [current]);
  if (!showSettings.value || !now || !current) return null;
  return (
    <aside aria-label="Settings" inert={connection.value !== 'open'}>
      <nav>
        {TABS.map(([name, label]) => (
          <button key={name} type="button" aria-current={name === open} onClick={() => (panel.value = name)}>
            {label}
          </button>
        ))}
      </nav>
      <div key={open} class="panel">
        {open === 'takes' && <TakesPanel now={now} cast={current} />}
        {open === 'show' && <ShowPanel now={now} />}
        {open === 'joints' && <JointsPanel key={current.about.model} cast={current} />}
        {open === 'mapping' && mapping}
        {open === 'performer' && <PerformerPanel now={now} />}
        {open === 'gestures' && <GesturesPanel now={now} />}
        {open === 'view' && <ViewPanel cast={current} />}
      </div>
    </aside>
  );
}
