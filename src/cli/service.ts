import { basename } from 'node:path';
import type { RecordingOptions } from '../body/recording.js';
import { DEMO } from '../formats/open-recording.js';
import type { Link, LinkOptions } from '../links/link.js';
import { startServer } from '../server/server.js';
import { openInBackground } from '../live/background/recording.js';
import { loadCast, type CastOptions } from '../stage/cast.js';
import type { PipelineOptions } from '../pipeline/pipeline.js';
import { Show } from '../live/show.js';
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

const LINKS: Readonly<Record<string, () => Promise<(stage: Stage, options: LinkOptions) => Promise<Link>>>> = {
  ros1: async () => (await import('../links/ros1/link.js')).connectRos1,
  ros2: async () => (await import('../links/ros2/link.js')).connectRos2,
  vmc: async () => (await import('../links/vmc/link.js')).connectVmc,
};

const linkOf = (name: string): string | undefined =>
  Object.keys(LINKS).find((link) => name === link || name.startsWith(`${link}://`));

/** Puts the whole service together: the stage, its source, its links and the server. */
export async function startService(options: ServeOptions, warn: (message: string) => void): Promise<Service> {
  const { source, host, publish = [], rosArguments, sides } = options;
  const link = linkOf(source);
  const isFile = link === undefined && ![DEMO, WEBCAM, WEBSOCKET].includes(source);
  const [recording, cast] = await Promise.all([
    isFile ? openInBackground(source, options) : undefined,
    loadCast(options),
  ]);
  cast.character.warnings.forEach(warn);

  const stage = new Stage(cast, {
    ...options,
    kind: 'tracker',
    gentle: publish.some((output) => output.startsWith('ros')),
  });
  stage.on('problem', warn);
  // What a VMC sender gives has been through its own filters, and stands on its own floor.
  const show = new Show(
    stage,
    options,
    link === undefined ? undefined : { name: link, kind: link === 'vmc' ? 'clip' : 'tracker' },
  );
  const parts: Link[] = [show];
  const close = async (): Promise<void> => {
    for (const part of parts.splice(0)) await part.close();
  };
  try {
    await show.gestures.open(options.gestures, options.bind ?? []);
    warmUp(cast, options);
    const server = await startServer(show, options);
    parts.push(server);
    for (const [name, load] of Object.entries(LINKS)) {
      const outputs = publish.filter((output) => linkOf(output) === name);
      if (name !== link && outputs.length === 0) continue;
      parts.push(
        await (
          await load()
        )(stage, { read: name === link, publish: outputs, source, host, rosArguments, sides }),
      );
    }
    show.sources.choose(recording ? show.sources.add(basename(source), recording) : (link ?? source));
    if (options.record !== undefined) await show.takes.start(options.record);
    show.sources.player?.control({ playing: true });
    return { url: server.url, close };
  } catch (error) {
    await close();
    throw error;
  }
}
