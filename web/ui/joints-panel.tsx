import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { unwrapAngle } from '../../src/math/scalars.js';
import type { Control } from '../../src/rig/controls.js';
import { command, commandLatest } from '../api.js';
import { highlighted, status, type ShownCharacter } from '../state.js';
import { Name, Switch } from './controls.js';
import { Plot, PLOT_COLORS, shownValue } from './plot.js';
import { Slider } from './slider.js';

const REFRESH_MILLISECONDS = 100;
/** With more joints than this, a filter is offered. */
const FEW = 14;
/** More lines than this are a tangle, unless a person has picked them. */
const PLOTTED_AT_FIRST = 4;

export function JointsPanel({ cast }: { cast: ShownCharacter }): JSX.Element {
  const { controls, about } = cast;
  const [stream] = cast.streams;
  const [plotted, setPlotted] = useState(() =>
    PLOT_COLORS.map((_color, index): Control | undefined => (index < PLOTTED_AT_FIRST ? controls[index] : undefined)),
  );
  const [filter, setFilter] = useState('');
  const [, refresh] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => refresh(performance.now()), REFRESH_MILLISECONDS);
    return () => clearInterval(timer);
  }, []);

  const togglePlot = (control: Control): void => {
    const place = plotted.includes(control) ? plotted.indexOf(control) : plotted.indexOf(undefined);
    setPlotted(plotted.with(place, plotted.includes(control) ? undefined : control));
  };
  const row = (control: Control): JSX.Element => {
    const { name, unit, lower, upper } = control;
    const free = !Number.isFinite(lower);
    const value = control.read(stream.target);
    const drive = about.drives.find(({ targets }) => targets.includes(name));
    return (
      <li
        key={name}
        title={drive?.measure}
        onPointerEnter={() => (highlighted.value = drive?.bodyJoints ?? [])}
        onPointerLeave={() => (highlighted.value = [])}
      >
        <button
          type="button"
          class="series"
          aria-label={`Plot ${name}`}
          aria-pressed={plotted.includes(control)}
          onClick={() => togglePlot(control)}
        >
          <i style={{ background: PLOT_COLORS[plotted.indexOf(control)] }} />
          <Name>{name}</Name>
        </button>
        <Slider
          label={name}
          value={free ? unwrapAngle(value) : value}
          lower={free ? -Math.PI : lower}
          upper={free ? Math.PI : upper}
          onInput={(to) => commandLatest(name, { type: 'manual', values: { [name]: to } })}
        />
        <span class="figure">
          {Math.round(shownValue(control, stream.target))}
          {unit === 'm' ? ' cm' : '°'}
        </span>
      </li>
    );
  };

  const found = controls.filter(({ name }) => name.toLowerCase().includes(filter));
  if (controls.length === 0) return <p class="hint">This character has nothing that moves.</p>;
  return (
    <>
      <Plot controls={plotted} stream={stream} />
      <Switch
        on={status.value?.manual ?? false}
        hint="The sliders drive every output."
        onChange={(on) => command({ type: 'manual', values: on ? {} : null })}
      >
        Manual mode
      </Switch>
      {controls.length > FEW && (
        <input
          type="search"
          placeholder="Find a joint"
          aria-label="Find a joint"
          onInput={(event) => setFilter(event.currentTarget.value.toLowerCase())}
        />
      )}
      <ul class="joints">{found.map(row)}</ul>
      <p class="hint">{found.length > 0 ? 'Choose a name to plot that joint.' : 'No joint has that in its name.'}</p>
    </>
  );
}
