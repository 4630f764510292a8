import type { RecordingOptions } from '../body/recording.js';
import { InputError, messageOf } from '../errors.js';
import { roleOf } from '../formats/role.js';
import type { Command } from '../protocol/commands.js';
import type { StatusMessage } from '../protocol/status.js';
import { openInBackground } from './background/recording.js';
import type { CastOptions } from '../stage/cast.js';
import { Gestures } from './gestures.js';
import { inTurn } from './in-turn.js';
import { Sources, type LinkedSource } from './sources.js';
import type { Stage } from './stage.js';
import { Takes } from './takes.js';
import { Characters } from './characters.js';

/** All that a person, or a gesture, can do to a running stage. */
export class Controller {
  readonly sources: Sources;
  readonly characters: Characters;
  readonly takes: Takes;
  readonly gestures: Gestures;
  private loading: string | undefined;
  /** Slow commands run one after another, so that the last one given is the one that holds. */
  private readonly queue = inTurn();

  constructor(
    readonly stage: Stage,
    private readonly options: CastOptions & RecordingOptions & { readonly record?: string },
    link?: LinkedSource,
  ) {
    this.sources = new Sources(stage, link);
    this.characters = new Characters(stage, options);
    this.takes = new Takes(stage, options.record);
    this.gestures = new Gestures(stage, this.characters, (command) => {
      this.run(command).catch((error: unknown) => stage.report('gesture', messageOf(error)));
    });
  }

  /** Opens a take, or a file that a person has dropped, as a character, a mapping or a recording. `name` is theirs for it. */
  open(path: string, name: string, as?: 'character' | 'recording'): Promise<void> {
    return this.slowly(name, async () => {
      const role = as ?? (await roleOf(path, name));
      if (role === 'mapping') return this.characters.openMapping(path, name);
      if (role === 'recording')
        return this.play(this.sources.add(name, await openInBackground(path, { fps: this.options.fps }, name)));
      await this.characters.add(name, { character: path, characterName: name });
      return this.characters.choose(name);
    });
  }

  status(): StatusMessage {
    const { stage, sources, characters } = this;
    const { performers, tilt, mirror } = stage.pipeline;
    return {
      type: 'status',
      source: sources.current,
      sources: [...new Set([...sources.names, ...this.takes.saved])],
      playback: sources.player?.state,
      ...stage.meter.read(),
      character: characters.current,
      characters: characters.names,
      characterVersion: characters.version,
      loading: this.loading,
      performers: performers.map(({ slot, id, tracking, calibration }) => ({ slot, id, tracking, calibration })),
      tilt,
      mirror,
      frozen: stage.frozen,
      manual: stage.manual,
      take: this.takes.path,
      gestures: this.gestures.status(),
      problems: [...stage.problems].map(([topic, message]) => ({ topic, message })),
    };
  }

  async close(): Promise<void> {
    this.sources.stop();
    this.stage.close();
    await this.takes.stop();
  }

  async run(command: Command): Promise<void> {
    const { stage } = this;
    switch (command.type) {
      case 'playback':
        if (!this.sources.player)
          throw new InputError({ cause: 'the source is live', remedy: 'Choose a recording first.' });
        return this.sources.player.control(command);
      case 'source':
        if (this.sources.names.includes(command.name) || !this.takes.saved.includes(command.name))
          return this.play(command.name);
        return this.open(command.name, command.name, 'recording');
      case 'character':
        return this.slowly(command.name, () => this.characters.choose(command.name));
      case 'assign':
        return this.slowly('the mapping', () => this.characters.assign(command.chain, command.follows));
      case 'manual':
        return stage.setManual(command.values ?? undefined);
      case 'mirror':
        return void (stage.pipeline.mirror = command.on ?? !stage.pipeline.mirror);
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
      case 'dismiss':
        return stage.report(command.topic, undefined);
    }
  }

  private play(source: string): void {
    this.sources.choose(source);
    if (this.sources.player) this.sources.player.control({ playing: true });
    else this.stage.glide();
  }

  private slowly(what: string, work: () => Promise<void>): Promise<void> {
    return this.queue(async () => {
      this.loading = what;
      this.stage.emit('status');
      await work().finally(() => (this.loading = undefined));
    });
  }
}
