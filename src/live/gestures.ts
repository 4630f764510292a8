import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { InputError, messageOf, suggestName } from '../errors.js';
import { fileSource } from '../formats/bytes.js';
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
  type GestureSet,
  type TimedBody,
} from '../gesture/set.js';
import { Spotter } from '../gesture/spotter.js';
import { isIdle } from '../gesture/stillness.js';
import type { Command } from '../protocol/commands.js';
import type { GestureStatus } from '../protocol/status.js';
import { inBackground } from './background/jobs.js';
import type { StagedFrame } from './events.js';
import { inTurn } from './in-turn.js';
import type { Stage } from './stage.js';
import type { Characters } from './characters.js';

const ACTIONS = ['calibrate', 'record', 'freeze', 'mirror'] as const;
const BECOME = 'character:';

function commandOf(action: string): Command {
  const type = ACTIONS.find((own) => own === action);
  return type ? { type } : { type: 'character', name: action.slice(BECOME.length) };
}

/** Spots gestures in the stream, runs what they are bound to, and learns new ones from it. */
export class Gestures {
  private set: GestureSet = EMPTY_SET;
  private model = buildSpottingModel(EMPTY_SET);
  /** Each change starts from the set that the one before it left. */
  private readonly queue = inTurn();
  private file: string | undefined;
  private spotters: Spotter[] = [];
  /** From a gesture's name to its action. */
  private readonly bindings = new Map<string, string>();
  private lesson: { name: string; bodies: TimedBody[] } | undefined;

  constructor(
    private readonly stage: Stage,
    private readonly characters: Characters,
    private readonly run: (command: Command) => void,
  ) {
    stage.on('spot', (frame) => this.spot(frame));
  }

  /** Takes the set in `file`, which is created if gestures are taught, and bindings written as GESTURE=ACTION. */
  async open(file: string | undefined, bindings: readonly string[]): Promise<void> {
    this.file = file;
    if (file !== undefined && existsSync(file)) {
      const set = await readGestureSet(await fileSource(file));
      this.use(set, buildSpottingModel(set));
    } else if (file !== undefined)
      this.stage.emit('problem', `${file} does not exist yet. Teaching a gesture creates it.`);
    for (const binding of bindings) {
      const [, name, action] = /^([^=]+)=(.+)$/.exec(binding) ?? [];
      if (!action)
        throw new InputError({
          cause: `"${binding}" is not GESTURE=ACTION`,
          remedy: 'Write, for one, t-pose=calibrate.',
        });
      const character = action.startsWith(BECOME) ? action.slice(BECOME.length) : undefined;
      if (character !== undefined && !this.characters.names.includes(character))
        await this.characters.add(basename(character), { character });
      this.bind(name, character === undefined ? action : BECOME + basename(character));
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

  /** Records the first performer's next `seconds` as an example. */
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

  /** The present set, as the text of its file. */
  serialize(): Promise<string> {
    return inBackground('serializeGestures', this.set);
  }

  status(): GestureStatus {
    const taught = listGestures(this.set).map((gesture) => ({ ...gesture, builtIn: false }));
    const builtIn = BUILT_IN_GESTURES.filter((name) => !taught.some((gesture) => gesture.name === name));
    const known = [...taught, ...builtIn.map((name) => ({ name, examples: 0, builtIn: true }))];
    return {
      known: known.map((gesture) => ({ ...gesture, action: this.bindings.get(gesture.name) })),
      recording: this.lesson?.name,
      file: this.file,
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
      if (this.file === undefined) return;
      const saving = writeWholeFile(this.file, async (sink) => sink.write(await this.serialize()));
      this.stage.report('gestures', await saving.then(() => undefined, messageOf));
    });
  }

  private spot({ source, performances, stamp }: StagedFrame): void {
    for (const { slot, id, tracking } of performances) {
      const body = tracking === 'tracked' && source?.bodies.find((candidate) => candidate.id === id);
      if (!source || !body) continue;
      if (slot === 0) this.lesson?.bodies.push({ time: source.time, body });
      // What is being taught must not set anything off.
      const found = !this.lesson && (this.spotters[slot] ??= new Spotter(this.model)).push(body, source.time);
      if (!found) continue;
      const { name, start, end } = found;
      this.stage.emit('gesture', { name, start, end, slot, performer: id, stamp });
      const action = this.bindings.get(name);
      if (action) this.run(commandOf(action));
    }
  }
}
