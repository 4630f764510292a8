import { posix } from 'node:path';
import { InputError } from '../../errors.js';
import { NODE_NAME } from '../ros/node.js';

/** What the environment and `name:=value` arguments say of a ROS 1 node. */
export interface Ros1Settings {
  /** With its namespace. */
  readonly name: string;
  readonly master: URL;
  /** The name or address under which other nodes reach this one, if the user gave one. */
  readonly host: string | undefined;
  /** From `_name:=value`. */
  readonly parameters: ReadonlyMap<string, string>;
  /** A relative, global or `~private` name as a global one, remapped. */
  resolve(name: string): string;
}

export function readRos1Settings(rosArguments: readonly string[], env = process.env): Ros1Settings {
  const end = rosArguments.indexOf('--ros-args');
  const pairs = (end < 0 ? rosArguments : rosArguments.slice(0, end)).flatMap((argument) => {
    const split = argument.indexOf(':=');
    return split > 0 ? [[argument.slice(0, split), argument.slice(split + 2)] as const] : [];
  });
  const given = new Map(pairs);
  const namespace = posix.join('/', given.get('__ns') ?? env.ROS_NAMESPACE ?? '');
  const name = posix.join(namespace, given.get('__name') ?? NODE_NAME);
  const expand = (text: string): string =>
    text.startsWith('~') ? posix.join(name, text.slice(1)) : posix.resolve(namespace, text);
  const remapped = new Map(
    pairs.filter(([from]) => !from.startsWith('_')).map(([from, to]) => [expand(from), expand(to)]),
  );

  const master = given.get('__master') ?? (env.ROS_MASTER_URI || 'http://localhost:11311');
  if (!URL.canParse(master) || !master.startsWith('http://')) {
    throw new InputError({
      cause: `ROS_MASTER_URI cannot be "${master}"`,
      remedy: 'Write it as http://localhost:11311.',
    });
  }
  return {
    name,
    master: new URL(master),
    host: given.get('__hostname') || given.get('__ip') || env.ROS_HOSTNAME || env.ROS_IP || undefined,
    parameters: new Map(pairs.filter(([key]) => /^_[^_]/.test(key)).map(([key, value]) => [key.slice(1), value])),
    resolve: (text) => remapped.get(expand(text)) ?? expand(text),
  };
}
