// Gathers the people of one tracker cycle, who come one after another, into one Frame.
import type { Body } from '../../body/body.js';
import { LIMITS } from '../../limits.js';
import { clamp } from '../../math/scalars.js';

export interface Roll {
  readonly time: number;
  readonly bodies: Body[];
}

export interface RollCall {
  open?: Roll;
  /** The time and the people of the last roll. */
  time: number;
  ids: string[];
}

/** Seconds within which anyone belongs to the open roll. */
const SAME_CYCLE = 0.01;
/** Someone who was in the last roll may be late by this share of a cycle, up to this many seconds. */
const LATENESS = 0.75;
const MOST_LATENESS = 0.1;

export function closeRoll(call: RollCall): Roll[] {
  const { open } = call;
  if (!open) return [];
  call.open = undefined;
  call.time = open.time;
  call.ids = open.bodies.map(({ id }) => id);
  return [open];
}

/** Returns the rolls that this body ends. When `eager`, a roll ends as soon as all who were in the last have come. */
export function answerRoll(call: RollCall, body: Body, time: number, eager: boolean): Roll[] {
  const known = call.ids.includes(body.id);
  if (eager && !call.open && !known && Math.abs(time - call.time) < SAME_CYCLE) {
    // Their cycle has gone out already. The next one waits for them.
    if (call.ids.length < LIMITS.bodiesPerFrame) call.ids.push(body.id);
    return [];
  }
  const fits = (roll: Roll): boolean => {
    const patience = known ? clamp(LATENESS * (roll.time - call.time), SAME_CYCLE, MOST_LATENESS) : SAME_CYCLE;
    return Math.abs(time - roll.time) < patience && !roll.bodies.some(({ id }) => id === body.id);
  };
  const ended = call.open && !fits(call.open) ? closeRoll(call) : [];
  const { bodies } = (call.open ??= { time, bodies: [] });
  if (bodies.length < LIMITS.bodiesPerFrame) bodies.push(body);
  const stale = Math.abs(time - call.time) > 1;
  if (eager && (stale || call.ids.every((id) => bodies.some((present) => present.id === id))))
    ended.push(...closeRoll(call));
  return ended;
}
