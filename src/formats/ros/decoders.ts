// Messages are read by their published definitions. A definition in a file is never turned into code.
import { ros1, ros2galactic, ros2humble } from '@foxglove/rosmsg-msgs-common';
import { MessageReader as Ros1Reader } from '@foxglove/rosmsg-serialization';
import { MessageReader as CdrReader } from '@foxglove/rosmsg2-serialization';
import { MARKERS_TYPE, TF_TYPE, type MarkerArray, type TfMessage } from './messages.js';

export type Definition = (typeof ros1)[keyof typeof ros1];
type Catalogue = Readonly<Record<string, Definition>>;

/** A type's definition, and then those that it uses. */
export function definitionsOf(type: string, catalogue: Catalogue): Definition[] {
  const types = new Set([type]);
  for (const name of types) for (const field of catalogue[name].definitions) if (field.isComplex) types.add(field.type);
  return [...types].map((name) => catalogue[name]);
}

export interface Decoders {
  transforms(data: Uint8Array): TfMessage;
  markers(data: Uint8Array): MarkerArray;
}

function ros1Decoders(): Decoders {
  const [tf, markers] = [TF_TYPE, MARKERS_TYPE].map((type) => new Ros1Reader(definitionsOf(type, ros1)));
  return { transforms: (data) => tf.readMessage(data), markers: (data) => markers.readMessage(data) };
}

function cdrDecoders(): Decoders {
  const tf = new CdrReader(definitionsOf(TF_TYPE, ros2humble));
  // Humble added fields to Marker, and its bags do not say which form they hold.
  const forms = [ros2humble, ros2galactic].map((catalogue) => new CdrReader(definitionsOf(MARKERS_TYPE, catalogue)));
  return {
    transforms: (data) => tf.readMessage(data),
    markers(data) {
      try {
        return forms[0].readMessage(data);
      } catch {
        return forms[1].readMessage(data);
      }
    },
  };
}

const made = new Map<string, Decoders>();

export function decodersFor(encoding: 'ros1' | 'cdr'): Decoders {
  const decoders = made.get(encoding) ?? (encoding === 'ros1' ? ros1Decoders() : cdrDecoders());
  made.set(encoding, decoders);
  return decoders;
}
