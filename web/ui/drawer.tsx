import type { JSX } from 'preact';
import { cast, connection, panel, showSettings, status, type Panel } from '../state.js';
import { GesturesPanel } from './gestures-panel.js';
import { JointsPanel } from './joints-panel.js';
import { MappingPanel } from './mapping-panel.js';
import { PerformerPanel } from './performer-panel.js';
import { ViewPanel } from './view-panel.js';

const TABS: readonly (readonly [Panel, string])[] = [
  ['joints', 'Joints'],
  ['mapping', 'Mapping'],
  ['performer', 'Performer'],
  ['gestures', 'Gestures'],
  ['view', 'View'],
];

export function Drawer(): JSX.Element | null {
  const [open, now, current] = [panel.value, status.value, cast.value];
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
        {open === 'joints' && <JointsPanel key={current.about.version} cast={current} />}
        {open === 'mapping' && <MappingPanel cast={current} />}
        {open === 'performer' && <PerformerPanel now={now} />}
        {open === 'gestures' && <GesturesPanel now={now} />}
        {open === 'view' && <ViewPanel cast={current} />}
      </div>
    </aside>
  );
}
