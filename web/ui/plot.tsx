import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import uPlot from 'uplot';
import { DEGREE } from '../../src/math/scalars.js';
import type { Control } from '../../src/rig/controls.js';
import type { Pose } from '../../src/rig/pose.js';
import type { PoseStream } from '../pose-stream.js';

export const PLOT_COLORS = [
  '#f2b84b',
  '#5cc8ff',
  '#ff8f6b',
  '#7ddc8c',
  '#c79bff',
  '#ff7eb6',
  '#4fe0d0',
  '#d9e06a',
  '#8f9dff',
  '#e6e9f0',
];

const SECONDS = 8;
const HEIGHT = 140;
const REDRAW_MILLISECONDS = 50;

/** Degrees or centimetres. */
export function shownValue(control: Control, pose: Pose): number {
  return control.read(pose) / (control.unit === 'm' ? 0.01 : DEGREE);
}

/** The last seconds of some joints. A series keeps its colour by its place in `controls`. */
export function Plot({
  controls,
  stream,
}: {
  controls: readonly (Control | undefined)[];
  stream: PoseStream;
}): JSX.Element {
  const holder = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!holder.current) return undefined;
    const times: number[] = [];
    const values = controls.map((): (number | null)[] => []);
    const look = {
      stroke: '#8b94a7',
      grid: { stroke: '#ffffff12', width: 1 },
      ticks: { show: false },
      font: '11px system-ui',
    };
    const plot = new uPlot(
      {
        width: holder.current.clientWidth,
        height: HEIGHT,
        legend: { show: false },
        cursor: { show: false },
        padding: [8, 0, 8, 0],
        scales: {
          x: { time: false, range: (_plot, _first, last) => [last - SECONDS, last] },
          // A joint at rest should not fill the plot with its jitter.
          y: { range: (_plot, least, most) => [Math.min(-10, 1.1 * least), Math.max(10, 1.1 * most)] },
        },
        axes: [{ show: false }, { ...look, size: 36, gap: 2 }],
        series: [
          {},
          ...controls.map((_control, index) => ({ stroke: PLOT_COLORS[index], width: 1.5, points: { show: false } })),
        ],
      },
      [times, ...values],
      holder.current,
    );
    // As when a tablet is turned.
    const resizing = new ResizeObserver(([{ contentRect }]) =>
      plot.setSize({ width: contentRect.width, height: HEIGHT }),
    );
    resizing.observe(holder.current);
    let fresh = false;
    const add = (stamp: number): void => {
      const last = times.at(-1) ?? stamp;
      const stale = stamp < last ? times.length : times.findLastIndex((time) => time < stamp - SECONDS) + 1;
      for (const series of [times, ...values]) series.splice(0, stale);
      times.push(stamp);
      controls.forEach((control, index) => values[index].push(control ? shownValue(control, stream.target) : null));
      fresh = true;
    };
    add(stream.stamp);
    stream.onFrame = add;
    const timer = setInterval(() => {
      if (fresh) plot.setData([times.slice(), ...values.map((series) => series.slice())]);
      fresh = false;
    }, REDRAW_MILLISECONDS);
    return () => {
      stream.onFrame = undefined;
      clearInterval(timer);
      resizing.disconnect();
      plot.destroy();
    };
  }, [controls, stream]);
  return (
    <div ref={holder} class="plot" role="img" aria-label={`The plotted joints over the last ${SECONDS} seconds`} />
  );
}
