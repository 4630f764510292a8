import { existsSync } from 'node:fs';
import { InputError, messageOf, suggestName } from '../errors.js';
import { fileSource, type ByteSource } from '../formats/bytes.js';
import { readGestureSet } from '../formats/gestures/set-file.js';
import { writeWholeFile } from '../formats/output-file.js';
import { BUILT_IN_GESTURES } from '../gesture/built-in.js';
import { buildSpottingModel, type SpottingModel } from '../gesture/model.js';
import {
  addExample,
  EMPTY_SET,
  faultOfName,
  listGestures,
  NO_GESTURE,
  removeGesture,
  type Example,
  type GestureSet,
  type TimedBody,
} from '../gesture/set.js';
import { Spotter } from '../gesture/spotter.js';
import { isIdle } from '../gesture/stillness.js';
import { LIMITS } from '../limits.js';
import type { Command } from '../protocol/commands.js';
import type { GestureStatus } from '../protocol/status.js';
import { inBackground } from './background/jobs.js';
import type { StagedFrame } from './events.js';
import { inTurn } from './in-turn.js';
import type { ShowFolder } from './show/folder.js';
import type { Stage } from './stage.js';
import type { Characters } from './characters.js';

const ACTIONS = ['calibrate', 'record', 'freeze', 'mirror'] as const;
const BECOME = 'character:';
const KEY = 'gestures.json';
const TOPIC = 'gestures';
/** Performers who set off one action within this many seconds of each other mean it once. */
const TOGETHER = 2;

function commandOf(action: string): Command {
  const type = ACTIONS.find((own) => own === action);
  return type ? { type } : { type: 'character', name: action.slice(BECOME.length) };
}

/** Spots gestures in the stream, runs what they are bound to, and learns new ones from it. */
export class Gestures {
  private set: GestureSet = EMPTY_SET;
  model = buildSpottingModel(EMPTY_SET);
  /** Each change starts from the set that the one before it left. */
  private readonly queue = inTurn();
  private isUnsaved = false;
  private file: string | undefined;
  private spotters: Spotter[] = [];
  /** From a gesture's name to its action. */
  readonly bindings = new Map<string, string>();
  private lesson: { name: string; slot?: number; bodies: TimedBody[] } | undefined;
  /** Who last set off each action, and when by the source's clock. */
  private readonly acted = new Map<string, { slot: number; time: number }>();

  constructor(
    private readonly stage: Stage,
    private readonly folder: ShowFolder,
    private readonly characters: Characters,
    private readonly run: (command: Command) => void,
  ) {
    stage.on('spot', (frame) => this.spot(frame));
  }

  /** Takes the show's set or the one in `file`, which teaching creates, and bindings written as GESTURE=ACTION. */
  async open(file: string | undefined, bindings: readonly string[]): Promise<void> {
    const { folder } = this;
    const read = async (path: string, name?: string): Promise<void> => {
      const set = await readGestureSet(await fileSource(path, name));
      this.use(set, buildSpottingModel(set));
    };
    this.file = file;
    if (file !== undefined && existsSync(file)) await read(file);
    else if (file !== undefined)
      this.stage.emit('problem', `${file} does not exist yet. Teaching a gesture creates it.`);
    else if (folder.has(KEY))
      await read(folder.path(KEY), KEY).catch((error: unknown) => folder.noteDamage(KEY, messageOf(error)));
    // These are not checked, so that they outlast a file that is missing for a while.
    for (const [name, action] of Object.entries(folder.settings.bindings ?? {})) this.bindings.set(name, action);
    for (const binding of bindings) {
      const [, name, action] = /^([^=]+)=(.+)$/.exec(binding) ?? [];
      if (!action)
        throw new InputError({
          cause: `"${binding}" is not GESTURE=ACTION`,
          remedy: 'Write, for one, t-pose=calibrate.',
        });
      this.bind(
        name,
        action.startsWith(BECOME) ? BECOME + (await this.characters.refer(action.slice(BECOME.length))) : action,
      );
    }
  }

  bind(name: string, action: string | undefined): void {
    const names = this.status().known.map((gesture) => gesture.name);
    if (!names.includes(name))
      throw new InputError({ cause: `there is no gesture "${name}"`, remedy: suggestName(name, names) });
    if (action === undefined) return void this.bindings.delete(name);
    const actions = [...ACTIONS, ...this.characters.names.map((character) => BECOME + character)];
    if (!actions.includes(action))
      throw new InputError({ cause: `there is no action "${action}"`, remedy: suggestName(action, actions) });
    this.bindings.set(name, action);
  }

  /** Records the next `seconds` of the first performer in view as an example. */
  async teach(name: string, seconds: number): Promise<void> {
    if (this.lesson)
      throw new InputError({ cause: `"${this.lesson.name}" is being taught`, remedy: 'Wait until that is done.' });
    const fault = faultOfName(name);
    if (fault) throw new InputError(fault);
    const lesson = (this.lesson = { name, bodies: [] });
    this.stage.emit('status');
    await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
    this.lesson = undefined;
    await this.change((before) => {
      const set = addExample(before, name, lesson.bodies);
      if (name === NO_GESTURE || !isIdle(set.examples[set.examples.length - 1])) return set;
      throw new InputError({
        cause: `the performer only stood there, so "${name}" was not taught`,
        remedy: 'Try again.',
      });
    });
  }

  async forget(name: string): Promise<void> {
    await this.change((set) => removeGesture(set, name));
    this.bindings.delete(name);
  }

  /** Adds the examples in a file, but for those that the set has. */
  async merge(source: ByteSource): Promise<void> {
    const { examples } = await readGestureSet(source);
    const textOf = ({ name, postures }: Example): string => `${name} ${postures.join()}`;
    await this.change((set) => {
      const known = new Set(set.examples.map(textOf));
      const merged = [...set.examples, ...examples.filter((example) => !known.has(textOf(example)))];
      if (merged.length <= LIMITS.gestureExamples) return { examples: merged };
      throw new InputError({ file: source.name, cause: `a set holds at most ${LIMITS.gestureExamples} examples` });
    });
  }

  /** Gives a show that has no set the present one. */
  async bringAllIn(): Promise<void> {
    if (this.set.examples.length > 0 && !this.folder.has(KEY)) await this.folder.write(KEY, await this.serialize());
  }

  /** The present set, as the text of its file. */
  serialize(): Promise<string> {
    return inBackground('serializeGestures', this.set);
  }

  status(): GestureStatus {
    const listed = listGestures(this.set);
    const taught = listed.filter(({ name }) => name !== NO_GESTURE).map((gesture) => ({ ...gesture, builtIn: false }));
    const builtIn = BUILT_IN_GESTURES.filter((name) => !taught.some((gesture) => gesture.name === name));
    const known = [...taught, ...builtIn.map((name) => ({ name, examples: 0, builtIn: true }))];
    return {
      known: known.map((gesture) => ({ ...gesture, action: this.bindings.get(gesture.name) })),
      recording: this.lesson?.name,
      ignored: listed.find(({ name }) => name === NO_GESTURE)?.examples,
      file: this.isUnsaved ? undefined : (this.file ?? (this.folder.isSaved ? this.folder.path(KEY) : undefined)),
    };
  }

  private use(set: GestureSet, model: SpottingModel): void {
    [this.set, this.model, this.spotters] = [set, model, []];
  }

  /** The old set is spotted until the new one has been learnt. */
  private change(edit: (set: GestureSet) => GestureSet): Promise<void> {
    return this.queue(async () => {
      const set = edit(this.set);
      this.use(set, await inBackground('learnGestures', set));
      if (this.file === undefined) return this.folder.write(KEY, await this.serialize());
      const saving = writeWholeFile(this.file, async (sink) => sink.write(await this.serialize()));
      const failure = await saving.then(() => undefined, messageOf);
      this.isUnsaved = failure !== undefined;
      this.stage.report(TOPIC, failure);
    });
  }

  private spot({ source, performances, stamp }: StagedFrame): void {
    for (const { slot, id, tracking } of performances) {
      const body = tracking === 'tracked' && source?.bodies.find((candidate) => candidate.id === id);
      if (!source || !body) continue;
      if (this.lesson && (this.lesson.slot ??= slot) === slot) this.lesson.bodies.push({ time: source.time, body });
      // What is being taught must not set anything off.
      const found = !this.lesson && (this.spotters[slot] ??= new Spotter(this.model)).push(body, source.time);
      if (!found) continue;
      const { name, start, end } = found;
      this.stage.emit('gesture', { name, start, end, slot, performer: id, stamp });
      const action = this.bindings.get(name);
      const other = action === undefined ? undefined : this.acted.get(action);
      if (!action || (other && other.slot !== slot && Math.abs(source.time - other.time) < TOGETHER)) continue;
      this.acted.set(action, { slot, time: source.time });
      this.run(commandOf(action));
    }
  }
}
