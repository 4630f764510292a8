import { fromBuffer, type OscMessageOutput, type OscPacketOutput } from 'osc-min';
import type { Frame } from '../../body/body.js';
import { JOINT } from '../../body/joints.js';
import { LIMITS } from '../../limits.js';
import { clamp } from '../../math/scalars.js';
import { expressionName } from '../../skin/vrm-names.js';
import type { OriginalBones } from './original-bones.js';
import { VmcPerformer } from './performer.js';
import { ADDRESS, boneNamed } from './protocol.js';

const LONGEST_NAME = 128;
/** Seconds. A smaller step back in time is the network's doing, and a larger one is a new start. */
const JITTER = 0.5;
/** Metres. XR Animator hides an avatar that it has lost far under the floor. */
const HIDDEN = -100;

const messagesOf = (packet: OscPacketOutput): OscMessageOutput[] =>
  packet.oscType === 'bundle' ? packet.elements.flatMap(messagesOf) : [packet];

/**
 * Turns datagrams into frames. The protocol does not mark a frame's end, and senders order their messages as they like.
 * So a frame ends when one of its values comes again, or when the caller, hearing nothing more, calls `flush`.
 */
export class VmcDecoder {
  /** Those of the sender's avatar. Without them its bones are taken to be normalised. */
  originalBones: OriginalBones | undefined;
  private performer = new VmcPerformer();
  private readonly fresh = new Set<string>();
  private lastSize = 0;
  private loaded = true;
  private tracked = true;
  private hasMetacarpals = false;
  /** Our clock when the frame's last value came. */
  private heard = 0;
  /** The sender's time, and our clock when it came. */
  private clock: { time: number; heard: number } | undefined;
  /** Whether that time came with the present frame. */
  private timed = false;
  private time = -Infinity;

  constructor(private readonly onFrame: (frame: Frame) => void) {}

  /** Whether the present frame has begun, but has fewer values than the one before it had. */
  get isPartial(): boolean {
    return this.fresh.size > 0 && this.fresh.size < this.lastSize;
  }

  /** `now` is in seconds, on any steady clock. Returns false if the datagram is not OSC. */
  read(datagram: Uint8Array, now: number): boolean {
    let messages: OscMessageOutput[];
    try {
      messages = messagesOf(fromBuffer(datagram));
    } catch {
      return false;
    }
    for (const message of messages) this.take(message, now);
    return true;
  }

  flush(): void {
    const size = this.fresh.size;
    this.fresh.delete(ADDRESS.time);
    if (this.fresh.size === 0) return;
    this.lastSize = size;
    // Some senders say that tracking is lost when any one tracker is, and go on sending good bones.
    const isPosed = [...this.fresh].some((key) => key.startsWith(ADDRESS.bone));
    this.fresh.clear();
    const clock = (this.clock ??= { time: 0, heard: this.heard });
    const time = this.timed ? clock.time : clock.time + this.heard - clock.heard;
    this.timed = false;
    if (time > this.time || time < this.time - JITTER) this.time = time;
    if (!this.performer.hasSpoken) return;
    const body = this.loaded && (this.tracked || isPosed) ? this.performer.toBody(this.originalBones) : undefined;
    this.onFrame({ time: this.time, bodies: body && body.joints[JOINT.pelvis].position[2] > HIDDEN ? [body] : [] });
  }

  /** Drops the avatar's bones and expressions, as the next sender's may be others. */
  forget(): void {
    this.performer = new VmcPerformer();
    this.loaded = this.tracked = true;
    this.hasMetacarpals = false;
  }

  private begin(key: string, now: number): void {
    if (this.fresh.has(key)) this.flush();
    this.fresh.add(key);
    this.heard = now;
  }

  private take({ address, args }: OscMessageOutput, now: number): void {
    const name = args.at(0)?.type === 'string' ? (args[0].value as string) : '';
    const numbers = args.slice(name ? 1 : 0).map(({ value }) => (typeof value === 'number' ? value : NaN));
    if (!Number.isFinite(numbers[0])) return;
    if (address === ADDRESS.bone || address === ADDRESS.root) {
      this.hasMetacarpals ||= name.endsWith('ThumbMetacarpal');
      const bone = address === ADDRESS.root ? 'root' : boneNamed(name, this.hasMetacarpals);
      const values = numbers.slice(0, 7);
      if (!bone || values.length < 7 || !values.every((value) => Math.abs(value) < LIMITS.coordinate)) return;
      this.begin(`${address} ${bone === 'root' ? '' : name}`, now);
      this.performer.place(bone, values);
    } else if (address === ADDRESS.expression && name && name.length <= LONGEST_NAME) {
      const { expressions } = this.performer;
      const expression = expressionName(name);
      if (expressions.size >= LIMITS.expressions && !expressions.has(expression)) return;
      this.begin(`:${expression}`, now);
      expressions.set(expression, clamp(numbers[0], 0, 1));
    } else if (address === ADDRESS.time) {
      this.begin(address, now);
      // Some senders give the same time for ever.
      if (numbers[0] === this.clock?.time) return;
      this.clock = { time: numbers[0], heard: now };
      this.timed = true;
    } else if (address === ADDRESS.status) {
      this.begin(address, now);
      // The first number says whether an avatar is loaded, and the fourth whether it is tracked.
      this.loaded = numbers[0] !== 0;
      this.tracked = numbers[3] !== 0;
    }
  }
}
