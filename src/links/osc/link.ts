import type { OscMessageInput } from 'osc-min';
import type { GestureEvent, StagedFrame } from '../../live/events.js';
import type { Stage } from '../../live/stage.js';
import { controlsOf, type Control } from '../../rig/controls.js';
import type { Link, LinkOptions } from '../link.js';
import { bundle, findPeer, openOutlet } from '../udp.js';
import { PerformerMeasures } from './performer-measures.js';

const prefixOf = (slot: number): string => `/standin/${slot + 1}`;
/** A part of an OSC address is printable ASCII, without what patterns use. */
const partOf = (name: string): string => name.replace(/[^!-~]|[#*,/?[\]{}]/gu, '_');
const whole = (value: number): { type: 'integer'; value: number } => ({ type: 'integer', value });

/** Sends joint values, measures of the performer and gestures to each target. docs/osc.md lists the addresses. */
export async function connectOsc(stage: Stage, { publish }: Pick<LinkOptions, 'publish'>): Promise<Link> {
  const peers = await Promise.all(publish.map((name) => findPeer(name, 'osc')));
  const outlets = peers.map((peer) => openOutlet(stage, peer));
  const send = (messages: readonly OscMessageInput[]): void => {
    for (const datagram of bundle(messages)) for (const outlet of outlets) outlet.send(datagram);
  };
  const measures: PerformerMeasures[] = [];
  let controls = new Map<string, Control>();

  const onCast = (): void => {
    controls = new Map();
    for (const control of controlsOf(stage.cast.character.rig, stage.cast.plan.channels)) {
      let part = partOf(control.name);
      while (controls.has(part)) part += '_';
      controls.set(part, control);
    }
  };
  const onFrame = ({ time, performances }: StagedFrame): void => {
    for (const { slot, tracking, body, pose } of performances) {
      const prefix = prefixOf(slot);
      const measured = tracking === 'waiting' ? {} : (measures[slot] ??= new PerformerMeasures()).read(body, time);
      send([
        { address: `${prefix}/tracked`, args: [whole(Number(tracking === 'tracked'))] },
        ...Object.entries(measured).map(([name, values]) => ({ address: `${prefix}/body/${name}`, args: [...values] })),
        ...[...controls].map(([part, control]) => ({ address: `${prefix}/joint/${part}`, args: [control.read(pose)] })),
      ]);
    }
  };
  const onGesture = ({ slot, name }: GestureEvent): void =>
    send([
      { address: `${prefixOf(slot)}/gesture`, args: [name] },
      { address: `${prefixOf(slot)}/gesture/${partOf(name)}`, args: [whole(1)] },
    ]);

  onCast();
  stage.on('cast', onCast).on(stage.hardwareEvent, onFrame).on('gesture', onGesture);
  return {
    async close() {
      stage.off('cast', onCast).off(stage.hardwareEvent, onFrame).off('gesture', onGesture);
      await Promise.all(outlets.map((outlet) => outlet.close()));
    },
  };
}
