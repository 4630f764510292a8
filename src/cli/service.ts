import { basename } from 'node:path';
import type { RecordingOptions } from '../body/recording.js';
import { InputError, messageOf } from '../errors.js';
import { DEFAULT_CHARACTER } from '../formats/open-character.js';
import { DEMO } from '../formats/open-recording.js';
import type { Link } from '../links/link.js';
import { linkKindOf, Links } from '../links/links.js';
import { Controller } from '../live/controller.js';
import { readControllers, type ControlOptions } from '../live/robot-controllers.js';
import { RobotControl } from '../live/robot-control.js';
import { ShowFolder } from '../live/show/folder.js';
import { Library } from '../live/show/library.js';
import { castOptionsOf, isBuiltIn, loadInShow, nameOfCharacter } from '../live/show/open-character.js';
import { WEBCAM, WEBSOCKET } from '../live/sources.js';
import { Stage } from '../live/stage.js';
import { warmUp } from '../live/warm-up.js';
import type { Cast } from '../pipeline/cast.js';
import type { PipelineOptions } from '../pipeline/pipeline.js';
import { startServer } from '../server/server.js';
import { loadCast, type CastOptions } from '../stage/cast.js';

export interface ServeOptions extends RecordingOptions, CastOptions, ControlOptions, Omit<PipelineOptions, 'kind'> {
  readonly source?: string;
  readonly show?: string;
  readonly host: string;
  readonly port: number;
  readonly record?: string;
  readonly publish?: readonly string[];
  readonly gestures?: string;
  readonly bind?: readonly string[];
  readonly rosArguments: readonly string[];
}

export interface Service {
  /** The dashboard's address, with the access token if one is needed. */
  readonly url: string;
  close(): Promise<void>;
}

/** A fault in a flag stops the start. One in the show is named, and the rest of the show opens. */
function noting({ folder }: Library, key: string | undefined, what: string): (error: unknown) => void {
  return (error) => folder.report(key ?? what, `The show's ${what} did not open. ${messageOf(error)}`);
}

async function firstCharacter(library: Library, options: ServeOptions): Promise<{ name: string; cast: Cast }> {
  const { character, mapping, path } = options;
  const open = async (name: string, file?: string): Promise<{ name: string; cast: Cast }> => {
    const where = file === undefined ? castOptionsOf(library, name) : { character: file };
    return { name, cast: await loadInShow(library, name, { ...where, mapping, path }, loadCast) };
  };
  if (character !== undefined) {
    const name = nameOfCharacter(character);
    const first = await open(name, character);
    if (!isBuiltIn(character) && name !== DEFAULT_CHARACTER) library.refer('character', name, character);
    return first;
  }
  const name = library.folder.settings.character ?? DEFAULT_CHARACTER;
  return open(name).catch((error: unknown) => {
    if (mapping !== undefined) throw error;
    noting(library, `characters/${name}`, `character, ${name},`)(error);
    return open(DEFAULT_CHARACTER);
  });
}

/** Gives the stage to a link, a sender or a recording, which waits to be played. */
async function openSource(controller: Controller, source: string, options: ServeOptions): Promise<void> {
  const { sources, recordings, library } = controller;
  const { fps, layout, sides, animation, bodyModel } = options;
  const link = linkKindOf(source);
  if (link === 'osc') throw new InputError({ cause: 'OSC is no source', remedy: 'Give its address to --publish.' });
  // What a VMC sender gives has been through its own filters, and stands on its own floor.
  if (link !== undefined) sources.link = { name: link, address: source, kind: link === 'vmc' ? 'clip' : 'tracker' };
  if (link !== undefined || source === WEBCAM || source === WEBSOCKET) return sources.choose(link ?? source);
  if (options.source === undefined || source === DEMO) return recordings.cue(recordings.named(source));
  const name = library.unreserved(basename(source));
  return recordings.cue(
    library.refer('recording', name, source, { options: { fps, layout, sides, animation, bodyModel } }),
  );
}

/** Puts the whole service together: the show, its stage, its source, its links and the server. */
export async function startService(options: ServeOptions, warn: (message: string) => void): Promise<Service> {
  const controllers = options.control && readControllers(options.control);
  const robotLink = ['ros2', 'ros1'].find((kind) => options.publish?.includes(kind));
  if (controllers && !robotLink)
    throw new InputError({ cause: '--control sends over ROS', remedy: 'Add --publish ros2.' });
  const folder = await ShowFolder.open(options.show);
  const library = new Library(folder);
  const kept = folder.settings;
  const { name, cast } = await firstCharacter(library, options);
  cast.character.warnings.forEach(warn);
  const stage = new Stage(cast, { ...options, kind: 'tracker', mirror: options.mirror ?? kept.mirror });
  stage.on('problem', warn);
  const robot = controllers && new RobotControl(stage, controllers, options);
  const links = new Links(stage, { ...options, robot }, robotLink);
  const controller = new Controller(stage, library, links, { ...options, character: name, robot });
  const parts: Link[] = [controller, links, folder];
  const close = async (): Promise<void> => {
    for (const part of parts.splice(0)) await part.close();
  };
  try {
    robot?.findJoints();
    const source = options.source ?? kept.source ?? DEMO;
    const rest = (error: unknown): void => {
      if (options.source !== undefined) throw error;
      noting(library, library.find('source', source)?.key, `source, ${source},`)(error);
      // Not the demo, which an audience has not come for.
      controller.sources.link = undefined;
      controller.sources.choose(WEBSOCKET);
    };
    await openSource(controller, source, options).catch(rest);
    await controller.gestures.open(options.gestures, options.bind ?? []);
    // Each output is given a frame in the order in which it joins, so the WebSocket is first.
    const server = await startServer(controller, options);
    parts.splice(1, 0, server);
    const link = controller.sources.link?.address;
    if (options.publish) await links.add(options.publish, options.source && link);
    for (const output of options.publish ? [] : (kept.publish ?? []))
      await links.add([output]).catch(noting(library, output, `output, ${output},`));
    await links.add([], link).catch(rest);

    const flags = {
      source: options.source,
      character: options.character,
      mirror: options.mirror,
      publish: options.publish,
      bindings: options.bind,
    };
    await controller.keeper.start((Object.keys(flags) as (keyof typeof flags)[]).filter((one) => flags[one]));
    if (folder.isKept && options.mapping !== undefined) await controller.characters.adoptMapping();
    if (options.record !== undefined) await controller.takes.start(options.record);
    void controller.sources.player?.control({ playing: true });
    if (process.env.STANDIN_WARM_UP !== '0') void warmUp(cast, options);
    return { url: server.url, close };
  } catch (error) {
    await close();
    throw error;
  }
}
