import type { OpenMotionWriter } from '../motion-writer.js';

/**
 * What a spreadsheet would run as a formula gets an apostrophe in front: also after a semicolon, a tab or a line end,
 * where some spreadsheets start a cell whatever the quotes.
 */
export const asText = (name: string): string => name.replace(/(^|[;\t\r\n])(?=[ "]{0,99}[=+\-@])/g, "$1'");

export function csvField(name: string): string {
  const text = asText(name);
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** A name that comes again, as a joint called "time" does, gets a number. */
function distinct(names: readonly string[]): string[] {
  const [given, taken] = [new Set(names), new Set<string>()];
  return names.map((name) => {
    let free = name;
    for (let number = 2; taken.has(free) || (free !== name && given.has(free)); number++) free = `${name}_${number}`;
    taken.add(free);
    return free;
  });
}

export function sixDecimals(value: number): string {
  const text = value.toFixed(6);
  return text === '-0.000000' ? '0.000000' : text;
}

/** A row a frame: the time, the root if it moves, each joint, and then each free bone that the mapping moves. */
export const openCsvWriter: OpenMotionWriter = async (sink, { character: { rig }, channels }) => {
  const position = (name: string): string[] => ['x', 'y', 'z'].map((axis) => `${name}.${axis}`);
  const rotation = (name: string): string[] => ['x', 'y', 'z', 'w'].map((axis) => `${name}.q${axis}`);
  const header = [
    'time',
    ...(channels.root ? [...position('root'), ...rotation('root')] : []),
    ...rig.joints.map((joint) => joint.name),
    ...channels.translations.flatMap((node) => position(rig.names[node])),
    ...channels.rotations.flatMap((node) => rotation(rig.names[node])),
  ];
  await sink.write(`${distinct(header).map(csvField).join(',')}\n`);
  return {
    write(time, pose) {
      let row = time.toFixed(9).replace(/0{1,3}$/, '');
      const add = (values: ArrayLike<number>, start: number, count: number): void => {
        for (let at = start; at < start + count; at++) row += `,${sixDecimals(values[at])}`;
      };
      if (channels.root) {
        add(pose.rootPosition, 0, 3);
        add(pose.rootRotation, 0, 4);
      }
      add(pose.values, 0, pose.values.length);
      for (const node of channels.translations) add(pose.translations, node * 3, 3);
      for (const node of channels.rotations) add(pose.rotations, node * 4, 4);
      return sink.write(`${row}\n`);
    },
    finish() {},
  };
};
