import type { JSX } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import { unwrapAngle } from '../../src/math/scalars.js';
import type { Control } from '../../src/rig/controls.js';
import { command, commandLatest } from '../api.js';
import { highlighted, status, type ShownCharacter } from '../state.js';
import { Name, Switch } from './controls.js';
import { Examples } from './mapping/examples.js';
import { Plot, PLOT_COLORS, shownValue } from './plot.js';
import { Slider } from './slider.js';

const REFRESH_MILLISECONDS = 100;
/** With more joints than this, a filter is offered. */
const FEW = 14;
/** More lines than this are a tangle, unless a person has picked them. */
const PLOTTED_AT_FIRST = 4;

export function JointsPanel({ cast }: { cast: ShownCharacter }): JSX.Element {
  const { controls, about } = cast;
  const performers = status.value?.performers ?? [];
  const inView =
    performers.find(({ tracking }) => tracking === 'tracked') ?? performers.find(({ tracking }) => tracking === 'lost');
  const stream = cast.streams[inView?.slot ?? 0];
  // By name, as a change of the mapping makes new controls.
  const [names, setNames] = useState(() =>
    PLOT_COLORS.map((_color, index) => (index < PLOTTED_AT_FIRST ? controls.at(index)?.name : undefined)),
  );
  const plotted = useMemo(() => names.map((name) => controls.find((one) => one.name === name)), [names, controls]);
  const [filter, setFilter] = useState('');
  const [, refresh] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => refresh(performance.now()), REFRESH_MILLISECONDS);
    return () => clearInterval(timer);
  }, []);

  const togglePlot = (control: Control): void => {
    const place = plotted.includes(control) ? plotted.indexOf(control) : plotted.indexOf(undefined);
    setNames(names.with(place, plotted.includes(control) ? undefined : control.name));
  };
  const row = (control: Control): JSX.Element => {
    const { name, unit, lower, upper } = control;
    const free = !Number.isFinite(lower);
    const value = control.read(stream.target);
    const drive = about.drives.findLast(
      ({ targets }) => targets.includes(name) || targets.includes(name.slice(0, -'.rx'.length)),
    );
    return (
      <li key={name} title={drive?.measure} onPointerEnter={() => (highlighted.value = drive?.bodyJoints ?? [])}>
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

  const found = controls.filter(({ name }) => name.toLowerCase().includes(filter.toLowerCase()));
  const examples = useMemo(() => <Examples cast={cast} onBone={setFilter} />, [cast]);
  if (controls.length + about.bones.length === 0) return <p class="hint">This character has nothing that moves.</p>;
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
      {examples}
      {inView && performers.length > 1 && <p class="hint">The joints of performer {inView.id}.</p>}
      {(controls.length > FEW || filter !== '') && (
        <input
          type="search"
          placeholder="Find a joint"
          aria-label="Find a joint"
          value={filter}
          onInput={(event) => setFilter(event.currentTarget.value)}
        />
      )}
      <ul class="joints" onPointerLeave={() => (highlighted.value = [])}>
        {found.map(row)}
      </ul>
      <p class="hint">{found.length > 0 ? 'Choose a name to plot that joint.' : 'No joint has that in its name.'}</p>
    </>
  );
}
