import { setMaxListeners } from 'node:events';
import { codeOf, messageOf } from '../../errors.js';
import { openEndpoints, type Endpoints, type Offerings } from './endpoints.js';
import type { Ros1Settings } from './settings.js';
import { call, type XmlRpcValue } from './xml-rpc.js';

export type AskMaster = (method: string, ...args: XmlRpcValue[]) => Promise<XmlRpcValue>;

/** Something that the master must be told, again whenever it has restarted. */
export interface Registration {
  make(ask: AskMaster, endpoints: Endpoints): Promise<unknown>;
  undo?(ask: AskMaster, endpoints: Endpoints): Promise<unknown>;
}

const CHECK_MILLISECONDS = 500;
const GOODBYE_MILLISECONDS = 1000;

/** Keeps a node registered: waits for the master, and notices when it has forgotten the node. */
export class Registrar {
  endpoints: Endpoints | undefined;
  private readonly registrations = new Map<string, Registration>();
  private readonly made = new Set<Registration>();

  constructor(
    private readonly settings: Ros1Settings,
    private readonly node: Offerings,
    private readonly signal: AbortSignal,
    private readonly report: (problem: string | undefined) => void,
  ) {}

  /** A later registration under the same key replaces the earlier. */
  add(key: string, registration: Registration): void {
    this.registrations.set(key, registration);
  }

  /** Resolves after the first attempt, and goes on until the signal ends it. */
  async start(): Promise<void> {
    await this.check();
    if (!this.signal.aborted) setTimeout(() => this.signal.aborted || void this.start(), CHECK_MILLISECONDS);
  }

  async withdraw(): Promise<void> {
    const { endpoints } = this;
    const deadline = AbortSignal.timeout(GOODBYE_MILLISECONDS);
    // Every call listens to it, and Node warns of a leak above ten.
    setMaxListeners(0, deadline);
    const ask = this.asker(deadline);
    if (endpoints)
      await Promise.allSettled([...this.made].map(async (registration) => registration.undo?.(ask, endpoints)));
  }

  private asker(signal: AbortSignal): AskMaster {
    return (method, ...args) => call(this.settings.master.href, method, [this.settings.name, ...args], signal);
  }

  private async check(): Promise<void> {
    const { master, host, name } = this.settings;
    const ask = this.asker(this.signal);
    let problem: string | undefined;
    try {
      const endpoints = (this.endpoints ??= await openEndpoints(this.settings, this.node, this.signal));
      for (const subscription of this.node.subscriptions.values()) subscription.connectMissing();
      if ((await ask('lookupNode', name)) !== endpoints.url) this.made.clear();
      for (const registration of this.registrations.values()) {
        if (!this.made.has(registration)) await registration.make(ask, endpoints);
        this.made.add(registration);
      }
    } catch (error) {
      const cause = codeOf(error) ?? messageOf(error);
      problem =
        this.endpoints || host === undefined
          ? `Waiting for the ROS 1 master at ${master.href} (${cause}). Start roscore, or set ROS_MASTER_URI.`
          : `The ROS 1 node cannot listen on ${host} (${cause}). Set ROS_HOSTNAME or ROS_IP to an address of this machine.`;
    }
    if (!this.signal.aborted) this.report(problem);
  }
}
