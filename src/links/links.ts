import { InputError } from '../errors.js';
import type { Stage } from '../live/stage.js';
import type { Link, LinkOptions } from './link.js';

/** Each is loaded only when it is asked for. */
const KINDS: Readonly<Record<string, (stage: Stage, options: LinkOptions) => Promise<Link>>> = {
  ros1: async (...given) => (await import('./ros1/link.js')).connectRos1(...given),
  ros2: async (...given) => (await import('./ros2/link.js')).connectRos2(...given),
  vmc: async (...given) => (await import('./vmc/link.js')).connectVmc(...given),
  osc: async (...given) => (await import('./osc/link.js')).connectOsc(...given),
};

export const OUTPUTS = 'ros2, ros1, vmc://HOST:PORT or osc://HOST:PORT';
export const isOutput = (address: string): boolean => /^(ros1|ros2|(vmc|osc):\/\/.+)$/.test(address);

export function linkKindOf(address: string): string | undefined {
  return Object.keys(KINDS).find((kind) => address === kind || address.startsWith(`${kind}://`));
}

/** The stage's connections to other programs: one for each kind, which may be its source, its outputs, or both. */
export class Links {
  outputs: readonly string[] = [];
  private source: string | undefined;
  private readonly open = new Map<string, Link>();

  constructor(
    private readonly stage: Stage,
    private readonly options: Pick<LinkOptions, 'host' | 'rosArguments' | 'sides' | 'robot'>,
    /** The kind of link that commands the robot. */
    private readonly robotKind = 'ros2',
  ) {}

  /** Adds a source, outputs, or both. Each kind connects once. If one fails, it is as it was before. */
  async add(outputs: readonly string[], source = this.source): Promise<void> {
    const unknown = outputs.find((address) => !isOutput(address));
    if (unknown !== undefined) throw new InputError({ cause: `"${unknown}" is no output`, remedy: `Give ${OUTPUTS}.` });
    const added = [
      ...(source === this.source ? [] : [source ?? '']),
      ...outputs.filter((one) => !this.outputs.includes(one)),
    ];
    for (const kind of Object.keys(KINDS).filter((one) => added.some((address) => linkKindOf(address) === one))) {
      const before = { outputs: this.outputs, source: this.source };
      this.outputs = [...new Set([...this.outputs, ...outputs.filter((address) => linkKindOf(address) === kind)])];
      if (linkKindOf(source ?? '') === kind) this.source = source;
      await this.connect(kind).catch(async (error: unknown) => {
        [this.outputs, this.source] = [before.outputs, before.source];
        await this.connect(kind);
        throw error;
      });
    }
  }

  async remove(output: string): Promise<void> {
    if (!this.outputs.includes(output)) return;
    this.outputs = this.outputs.filter((address) => address !== output);
    await this.connect(linkKindOf(output) ?? '');
  }

  async close(): Promise<void> {
    for (const link of this.open.values()) await link.close();
    this.open.clear();
  }

  private async connect(kind: string): Promise<void> {
    const { stage, source = '' } = this;
    await this.open.get(kind)?.close();
    this.open.delete(kind);
    const [read, publish] = [linkKindOf(source) === kind, this.outputs.filter((one) => linkKindOf(one) === kind)];
    stage.gentle = this.outputs.some((address) => address.startsWith('ros'));
    const robot = kind === this.robotKind && publish.length > 0 ? this.options.robot : undefined;
    if (read || publish.length > 0)
      this.open.set(kind, await KINDS[kind](stage, { ...this.options, read, publish, source, robot }));
  }
}
