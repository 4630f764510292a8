// Messages are read by their published definitions. A definition in a file is never turned into code.
import { ros1, ros2galactic, ros2humble } from '@foxglove/rosmsg-msgs-common';
import { createParsers, StandardTypeReader } from '@foxglove/rosmsg-serialization';
import { MessageReader as CdrReader } from '@foxglove/rosmsg2-serialization';
import type { Messages, MessageType } from '../../recognise/ros/messages.js';

export type Definition = (typeof ros1)[keyof typeof ros1];
type Catalogue = Readonly<Record<string, Definition>>;

/** A type's definition, and then those that it uses. */
export function definitionsOf(type: string, catalogue: Catalogue): Definition[] {
  const types = new Set([type]);
  for (const name of types) for (const field of catalogue[name].definitions) if (field.isComplex) types.add(field.type);
  return [...types].map((name) => catalogue[name]);
}

type Decoder = (data: Uint8Array) => unknown;

function cdrDecoder(type: MessageType): Decoder {
  // Humble added fields to Marker, and neither its bags nor its messages say which form they hold.
  const [recent, old] = [ros2humble, ros2galactic].map((catalogue) => new CdrReader(definitionsOf(type, catalogue)));
  return (data) => {
    try {
      return recent.readMessage(data);
    } catch {
      return old.readMessage(data);
    }
  };
}

/** The parser allocates whatever an array's count says, and reads it as a uint32. */
class CountChecker extends StandardTypeReader {
  override uint32(): number {
    const count = super.uint32();
    if (count > this.view.byteLength - this.offset) throw new RangeError('A count is larger than its message.');
    return count;
  }
}

function ros1Decoder(type: MessageType): Decoder {
  // Then only counts are uint32. The one other, a header's `seq`, is not used.
  const definitions = definitionsOf(type, ros1).map((each) => ({
    ...each,
    definitions: each.definitions.map((field) => (field.type === 'uint32' ? { ...field, type: 'int32' } : field)),
  }));
  const Parser = createParsers({ definitions, topLevelReaderKey: 'top' }).get('top') as new (
    reader: StandardTypeReader,
  ) => unknown;
  return (data) => new Parser(new CountChecker(data));
}

const made = { ros1: new Map<string, Decoder>(), cdr: new Map<string, Decoder>() };

/** The decoder throws if a message is damaged. */
export function decoderFor<Type extends MessageType>(
  encoding: 'ros1' | 'cdr',
  type: Type,
): (data: Uint8Array) => Messages[Type] {
  let decoder = made[encoding].get(type);
  if (!decoder) made[encoding].set(type, (decoder = encoding === 'ros1' ? ros1Decoder(type) : cdrDecoder(type)));
  return decoder as (data: Uint8Array) => Messages[Type];
}
