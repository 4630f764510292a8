// The part of rclnodejs that Standin uses. It installs only where ROS 2 is, so its own types cannot be imported.
import { createRequire } from 'node:module';
import { codeOf, InputError, messageOf } from '../../errors.js';

export interface Parameter {
  readonly name: string;
  readonly type: number;
  readonly value: unknown;
}

export interface Context {
  tryShutdown(): void;
}

interface EntityOptions {
  readonly qos: object;
  readonly isRaw?: boolean;
}

export interface Node {
  createPublisher(type: string, topic: string, options: EntityOptions): { publish(message: Buffer): void };
  createSubscription(type: string, topic: string, options: EntityOptions, receive: (message: Buffer) => void): void;
  createService(type: string, name: string, handle: () => object): void;
  getFullyQualifiedName(): string;
  setParameter(parameter: Parameter): void;
  hasParameter(name: string): boolean;
  getParameterOverrides(): Parameter[];
  declareParameter(parameter: Parameter, descriptor?: object, ignoreOverride?: boolean): void;
  addPostSetParametersCallback(callback: (parameters: readonly Parameter[]) => void): void;
  spin(): void;
}

export interface Rclnodejs {
  init(context: Context, argv: readonly string[]): Promise<void>;
  removeSignalHandlers(): void;
  readonly Context: new () => Context;
  readonly Node: new (name: string, namespace: string, context: Context, options: { enableRosout: boolean }) => Node;
  readonly QoS: new (history: number, depth: number, reliability: number, durability: number) => object;
  readonly Parameter: new (name: string, type: number, value: unknown) => Parameter;
  readonly ParameterType: { readonly PARAMETER_BOOL: number; readonly PARAMETER_STRING: number };
}

export function loadRclnodejs(): Rclnodejs {
  // Without ROS's libraries on the path, rclnodejs would set about compiling itself.
  if (!process.env.AMENT_PREFIX_PATH) {
    throw new InputError({
      cause: 'ROS 2 is not set up in this shell',
      remedy:
        'Install ROS 2 (Humble or later), source its setup.bash, and then install Standin again, which adds rclnodejs. See docs/ros.md.',
    });
  }
  try {
    // Unlike `import`, this also looks along NODE_PATH.
    const loaded = createRequire(import.meta.url)('rclnodejs') as Rclnodejs & { default?: Rclnodejs };
    return loaded.default ?? loaded;
  } catch (error) {
    const missing = codeOf(error) === 'MODULE_NOT_FOUND';
    throw new InputError({
      cause: `ROS 2 needs rclnodejs, which ${missing ? 'is not installed' : `does not load (${messageOf(error).split('\n')[0]})`}`,
      remedy:
        'In Standin\'s folder, run "npm ci --foreground-scripts" in this shell: it adds rclnodejs, or shows why it cannot. See docs/ros.md.',
    });
  }
}
