import { batch } from '@preact/signals';
import { fromRigJson, type CharacterMessage } from '../src/protocol/character.js';
import type { JointStateMessage } from '../src/protocol/joint-state.js';
import type { BodyMessage, ErrorMessage, GestureMessage, StatusMessage } from '../src/protocol/status.js';
import { controlsOf } from '../src/rig/controls.js';
import { socketAddress } from './api.js';
import { preview, previewed } from './exporting.js';
import { newsBetween } from './news.js';
import { announce, cast, connection, reportTrouble, savedTake, status, transit, unsettled } from './state.js';
import { PoseStream } from './pose-stream.js';

type Message = JointStateMessage | BodyMessage | StatusMessage | GestureMessage | ErrorMessage;

/** In milliseconds. The status comes five times a second, so a silence this long is a dead connection. */
const RETRY = 700;
const SILENCE = 5000;
const PROBE = 2000;

/** The version of the character that is being fetched, and the newest frames, which wait for it. */
let wanted: string | undefined;
const early = new Map<string, JointStateMessage | BodyMessage>();

/** By slot. */
let latest: JointStateMessage[] = [];

function takeFrame(message: JointStateMessage | BodyMessage): void {
  const current = cast.peek();
  if (current === undefined || current.about.version !== wanted)
    return void early.set(`${message.type} ${message.slot}`, message);
  const stream = current.streams.at(message.slot ?? 0);
  if (message.type === 'body') stream?.takeBody(message.joints);
  else stream?.takeState(previewed((latest[message.slot ?? 0] = message)), performance.now());
}

async function fetchCharacter(version: string): Promise<void> {
  wanted = version;
  early.clear();
  latest = [];
  const about = (await (await fetch('api/character')).json()) as CharacterMessage;
  if (about.version !== wanted) return;
  const rig = fromRigJson(about.rig);
  const streams = Array.from({ length: about.copies }, () => new PoseStream(rig, about.channels));
  const before = cast.peek()?.about;
  const [had, has] = [before, about].map((one) => one?.mapping.examples?.poses.length ?? 0);
  if (before?.model === about.model && has === had + 1) announce(`Learnt example ${has}`);
  if (unsettled.peek()?.isDone || before?.model !== about.model) unsettled.value = undefined;
  cast.value = { about, rig, streams, controls: controlsOf(rig, about.channels) };
  for (const message of early.values()) takeFrame(message);
}

/** Those that there were when the running take began. */
let earlierTakes: string[] = [];

function takeStatus(now: StatusMessage): void {
  const before = connection.peek() === 'open' ? status.peek() : undefined;
  if (before) announce(newsBetween(before, now));
  // That a command went unanswered is no longer of use.
  else reportTrouble('command', undefined);
  const takesIn = ({ show }: StatusMessage): string[] =>
    show.items.flatMap(({ kind, name }) => (kind === 'take' ? name : []));
  const saved = savedTake.peek() ?? '';
  if (now.take !== undefined || now.source === saved || !takesIn(now).includes(saved)) savedTake.value = undefined;
  // A take that held nothing is not listed.
  if (before?.take === undefined && now.take !== undefined) earlierTakes = takesIn(before ?? now);
  if (now.take === undefined && before?.take !== undefined)
    savedTake.value = takesIn(now).findLast((name) => !earlierTakes.includes(name));
  status.value = now;
  connection.value = 'open';
}

function take(message: Message): void {
  if (message.type === 'joint_state' || message.type === 'body') return takeFrame(message);
  if (message.type === 'gesture') announce(message.name, 'Gesture spotted');
  if (message.type !== 'status') return;
  batch(() => takeStatus(message));
  // On failure the next status asks again.
  if (message.characterVersion !== wanted) fetchCharacter(message.characterVersion).catch(() => (wanted = undefined));
}

/** Measures the way to the service, and finds out whether it still accepts our token. */
async function probe(): Promise<void> {
  const response = await fetch('health', { cache: 'no-store' }).catch(() => undefined);
  await response?.text();
  const timing =
    response && (performance.getEntriesByName(response.url).at(-1) as PerformanceResourceTiming | undefined);
  if (timing) transit.value = (timing.responseStart - timing.requestStart) / 2000;
  performance.clearResourceTimings();
  if (response?.status === 401) connection.value = 'refused';
}

function open(): void {
  const socket = new WebSocket(socketAddress('ws/joints?status&bodies'));
  let heard = true;
  const retry = (): void => {
    clearInterval(watchdog);
    socket.onclose = socket.onmessage = null;
    socket.close();
    if (connection.peek() !== 'refused') connection.value = 'lost';
    setTimeout(open, RETRY);
  };
  const watchdog = setInterval(() => (heard ? (heard = false) : retry()), SILENCE);
  socket.onclose = retry;
  socket.onmessage = ({ data }: MessageEvent<string>) => {
    heard = true;
    take(JSON.parse(data) as Message);
  };
}

/** Follows the service for as long as the page is open, through any number of its restarts. */
export function connect(): void {
  open();
  // While paused, no frame would come to show that a preview has begun or ended.
  preview.subscribe(() => latest.forEach(takeFrame));
  setInterval(() => void probe(), PROBE);
}
