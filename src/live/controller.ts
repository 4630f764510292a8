import { InputError, messageOf, suggestName } from '../errors.js';
import { DEMO } from '../formats/open-recording.js';
import type { Command } from '../protocol/commands.js';
import type { StatusMessage } from '../protocol/status.js';
import { Characters } from './characters.js';
import { Exports } from './exports.js';
import { Gestures } from './gestures.js';
import { takeExample, withChainAssigned } from './mapping-edits.js';
import { Recordings } from './recordings.js';
import type { RobotControl } from './robot-control.js';
import { emptyTrash, restoreItem } from './show/housekeeping.js';
import { Keeper } from './show/keeper.js';
import type { Library } from './show/library.js';
import { Sources } from './sources.js';
import type { Stage } from './stage.js';
import { Takes } from './takes.js';
import { Turns } from './turns.js';

/** The programs that the stage sends to, by their addresses. */
export interface Outputs {
  readonly outputs: readonly string[];
  add(outputs: readonly string[]): Promise<void>;
  remove(output: string): Promise<void>;
}

export interface ControllerOptions {
  /** The name of the stage's first character. */
  readonly character: string;
  readonly record?: string;
  readonly fps?: number;
  readonly robot?: RobotControl;
}

/** All that a person, or a gesture, can do to a running stage. */
export class Controller {
  readonly sources: Sources;
  readonly recordings: Recordings;
  readonly characters: Characters;
  readonly takes: Takes;
  readonly gestures: Gestures;
  readonly exports: Exports;
  readonly keeper: Keeper;
  private readonly loading: (string | undefined)[] = [];
  private readonly turns = new Turns();
  private readonly robot: RobotControl | undefined;

  constructor(
    readonly stage: Stage,
    readonly library: Library,
    readonly links: Outputs,
    options: ControllerOptions,
  ) {
    this.robot = options.robot;
    this.sources = new Sources(stage);
    this.recordings = new Recordings(library, this.sources, this.turns, options.fps);
    this.characters = new Characters(stage, library, this.turns, options.character);
    this.takes = new Takes(stage, library, options.record);
    this.gestures = new Gestures(stage, library.folder, this.characters, (command) => {
      this.run(command).catch((error: unknown) => stage.report('gesture', messageOf(error)));
    });
    this.exports = new Exports(stage);
    this.keeper = new Keeper(this);
  }

  /** What it changed is saved by the time it resolves. */
  async run(command: Command): Promise<void> {
    await this.dispatch(command);
    await this.keeper.saveChoices();
    this.stage.emit('status');
  }

  /** Runs work that changes the source, the character or the show's files, while the page says `what` is loading. */
  async slowly<Value>(what: string | undefined, work: () => Promise<Value>): Promise<Value> {
    return this.turns.run(async () => {
      this.loading.push(what);
      this.stage.emit('status');
      return work().finally(() => {
        this.loading.splice(this.loading.indexOf(what), 1);
        return this.keeper.saveChoices();
      });
    });
  }

  status(): StatusMessage {
    const { stage, sources, characters } = this;
    const { performers, tilt, mirror } = stage.pipeline;
    return {
      type: 'status',
      source: sources.current,
      sources: this.sourceNames,
      playback: sources.player?.state,
      ...stage.meter.read(),
      character: characters.current,
      characters: characters.names,
      characterVersion: characters.version,
      loading: this.loading.findLast(Boolean),
      performers: performers.map(({ slot, id, calibration }) => ({
        slot,
        id,
        tracking: stage.trackingOf(slot),
        calibration,
      })),
      tilt,
      mirror,
      frozen: stage.frozen,
      manual: stage.manual,
      ...this.takes.status,
      gestures: this.gestures.status(),
      outputs: this.links.outputs,
      control: this.robot?.status,
      show: this.keeper.status(),
      export: this.exports.status,
      problems: [...stage.problems].map(([topic, message]) => ({ topic, message })),
    };
  }

  async close(): Promise<void> {
    this.sources.stop();
    this.stage.close();
    await this.robot?.stop();
    this.exports.cancel();
    await this.takes.close();
    await this.keeper.close();
  }

  private get sourceNames(): string[] {
    const namesOf = (kind: string): string[] =>
      this.library.items.flatMap((one) => (one.kind === kind ? one.name : []));
    return this.sources.namesWith([DEMO, ...namesOf('recording')]).concat(namesOf('take'));
  }

  private dispatch(command: Command): Promise<void> | void {
    const { stage, sources, recordings, characters, library } = this;
    switch (command.type) {
      case 'playback':
        recordings.present();
        return sources.player?.control(command);
      case 'mark':
        return recordings.mark(command.start, command.end);
      case 'source':
        return this.chooseSource(command.name);
      case 'character':
        return this.slowly(command.name, () => characters.choose(command.name));
      case 'assign':
        return this.remap(() => characters.change(withChainAssigned(stage.cast.plan, command.chain, command.follows)));
      case 'mapping':
        return this.remap(() => characters.change(command.changes));
      case 'example': {
        const addTo = takeExample(stage);
        return this.remap(() => characters.change(addTo(stage.cast.plan)));
      }
      case 'undo':
      case 'redo':
        return this.remap(() => characters.undo(command.type));
      case 'manual':
        return stage.setManual(command.values ?? undefined);
      case 'mirror':
        stage.pipeline.mirror = command.on ?? !stage.pipeline.mirror;
        return sources.player?.showAgain();
      case 'freeze':
        return stage.setFrozen(command.on ?? !stage.frozen);
      case 'calibrate':
        return stage.pipeline.recalibrate();
      case 'record':
        return this.takes.record(command.on);
      case 'teach':
        return this.gestures.teach(command.gesture, command.seconds);
      case 'forget':
        return this.gestures.forget(command.gesture);
      case 'bind':
        return this.gestures.bind(command.gesture, command.action ?? undefined);
      case 'export': {
        const item = recordings.named(command.source);
        return this.exports.start(recordings.jobOf(item), item.details, command);
      }
      case 'cancel-export':
        return this.exports.cancel();
      case 'output':
        return this.turns.run(() =>
          command.on ? this.links.add([command.address]) : this.links.remove(command.address),
        );
      case 'control':
        if (!this.robot)
          throw new InputError({ cause: 'no robot is controlled', remedy: 'Start Standin with --control.' });
        return this.robot.change(command);
      case 'look':
        return library.folder.change({ look: { background: command.background, view: command.view } });
      case 'keep':
        // It moves the files that a load may be reading.
        return this.turns.settled().then(() => this.slowly('the show', () => this.keeper.keep()));
      case 'rename':
        return this.turns.run(() => recordings.rename(command.name, command.to));
      case 'remove':
        return this.turns.run(() => (command.kind === 'character' ? characters : recordings).remove(command.name));
      case 'restore':
        return this.turns.run(() => restoreItem(library, command.name));
      case 'empty-trash':
        return this.turns.run(() => emptyTrash(library));
      case 'dismiss':
        return stage.report(command.topic, undefined);
    }
  }

  private chooseSource(name: string): Promise<void> {
    const { sourceNames } = this;
    if (!sourceNames.includes(name))
      throw new InputError({ cause: `there is no source "${name}"`, remedy: suggestName(name, sourceNames) });
    const item = this.recordings.find(name);
    return this.slowly(item && name, async () => {
      if (item) return this.recordings.play(item);
      this.turns.claim('source');
      this.sources.choose(name);
    });
  }

  private remap(work: () => Promise<void>): Promise<void> {
    return this.slowly('the mapping', work);
  }
}
