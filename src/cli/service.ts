import { basename } from 'node:path';
import type { RecordingOptions } from '../body/recording.js';
import { DEMO } from '../formats/open-recording.js';
import type { Link, LinkOptions } from '../links/link.js';
import { startServer } from '../server/server.js';
import { openInBackground } from '../live/background/recording.js';
import { loadCast, type CastOptions } from '../stage/cast.js';
import type { PipelineOptions } from '../pipeline/pipeline.js';
import { Controller } from '../live/controller.js';
import { WEBCAM, WEBSOCKET } from '../live/sources.js';
import { Stage } from '../live/stage.js';
import { warmUp } from '../live/warm-up.js';

export interface ServeOptions extends RecordingOptions, CastOptions, Omit<PipelineOptions, 'kind'> {
  readonly source: string;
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

/** Each is loaded only when it is asked for. They send each frame in this order, after the WebSocket. */
const LINKS: Readonly<Record<string, (stage: Stage, options: LinkOptions) => Promise<Link>>> = {
  ros1: async (...given) => (await import('../links/ros1/link.js')).connectRos1(...given),
  ros2: async (...given) => (await import('../links/ros2/link.js')).connectRos2(...given),
  vmc: async (...given) => (await import('../links/vmc/link.js')).connectVmc(...given),
};

const linkOf = (name: string): string | undefined =>
  Object.keys(LINKS).find((link) => name === link || name.startsWith(`${link}://`));

/** Puts the whole service together: the stage, its source, its links and the server. */
export async function startService(options: ServeOptions, warn: (message: string) => void): Promise<Service> {
  const { source, publish = [] } = options;
  const link = linkOf(source);
  const isFile = link === undefined && ![DEMO, WEBCAM, WEBSOCKET].includes(source);
  const [recording, cast] = await Promise.all([
    isFile ? openInBackground(source, options) : undefined,
    loadCast(options),
  ]);
  cast.character.warnings.forEach(warn);

  const gentle = publish.some((output) => output.startsWith('ros'));
  const stage = new Stage(cast, { ...options, kind: 'tracker', gentle });
  stage.on('problem', warn);
  // What a VMC sender gives has been through its own filters, and stands on its own floor.
  const kind = link === 'vmc' ? 'clip' : 'tracker';
  const controller = new Controller(stage, options, link === undefined ? undefined : { name: link, kind });
  const parts: Link[] = [controller];
  const close = async (): Promise<void> => {
    for (const part of parts.splice(0)) await part.close();
  };
  try {
    await controller.gestures.open(options.gestures, options.bind ?? []);
    warmUp(cast, options);
    const server = await startServer(controller, options);
    parts.push(server);
    for (const [name, connect] of Object.entries(LINKS)) {
      const outputs = publish.filter((output) => linkOf(output) === name);
      if (name !== link && outputs.length === 0) continue;
      parts.push(await connect(stage, { ...options, read: name === link, publish: outputs }));
    }
    controller.sources.choose(recording ? controller.sources.add(basename(source), recording) : (link ?? source));
    if (options.record !== undefined) await controller.takes.start(options.record);
    controller.sources.player?.control({ playing: true });
    return { url: server.url, close };
  } catch (error) {
    await close();
    throw error;
  }
}
