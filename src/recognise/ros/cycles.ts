// Gathers the people of one tracker cycle, who come one after another, into one Frame.
import type { Body } from '../../body/body.js';
import { LIMITS } from '../../limits.js';
import { clamp } from '../../math/scalars.js';

export interface Cycle {
  readonly time: number;
  readonly bodies: Body[];
}

export interface Cycles {
  open?: Cycle;
  /** The time and the people of the last cycle. */
  time: number;
  ids: string[];
}

/** Seconds within which anyone belongs to the open cycle. */
const SAME_CYCLE = 0.01;
/** Someone who was in the last cycle may be late by this share of a cycle, up to this many seconds. */
const LATENESS = 0.75;
const MOST_LATENESS = 0.1;

export function closeCycle(cycles: Cycles): Cycle[] {
  const { open } = cycles;
  if (!open) return [];
  cycles.open = undefined;
  cycles.time = open.time;
  cycles.ids = open.bodies.map(({ id }) => id);
  return [open];
}

/** Returns the cycles that this body ends. When `eager`, a cycle ends as soon as all who were in the last have come. */
export function addToCycle(cycles: Cycles, body: Body, time: number, eager: boolean): Cycle[] {
  const known = cycles.ids.includes(body.id);
  if (eager && !cycles.open && !known && Math.abs(time - cycles.time) < SAME_CYCLE) {
    // Their cycle has gone out already. The next one waits for them.
    if (cycles.ids.length < LIMITS.bodiesPerFrame) cycles.ids.push(body.id);
    return [];
  }
  const fits = (cycle: Cycle): boolean => {
    const patience = known ? clamp(LATENESS * (cycle.time - cycles.time), SAME_CYCLE, MOST_LATENESS) : SAME_CYCLE;
    return Math.abs(time - cycle.time) < patience && !cycle.bodies.some(({ id }) => id === body.id);
  };
  const ended = cycles.open && !fits(cycles.open) ? closeCycle(cycles) : [];
  const { bodies } = (cycles.open ??= { time, bodies: [] });
  if (bodies.length < LIMITS.bodiesPerFrame) bodies.push(body);
  const stale = Math.abs(time - cycles.time) > 1;
  if (eager && (stale || cycles.ids.every((id) => bodies.some((present) => present.id === id))))
    ended.push(...closeCycle(cycles));
  return ended;
}
