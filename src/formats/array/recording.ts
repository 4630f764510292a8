// Joint positions in NumPy arrays. Their axes have no names, so each order of them is tried.
import type { Recording, RecordingOptions } from '../../body/recording.js';
import { InputError, suggestName } from '../../errors.js';
import { LIMITS } from '../../limits.js';
import { createContext } from '../../recognise/points/context.js';
import { NotHuman } from '../../recognise/points/refusals.js';
import { openSeries } from '../../recognise/points/series-frames.js';
import { seriesOf, type Series } from '../../recognise/points/series.js';
import { clockNamed } from '../../recognise/points/stamps.js';
import type { ByteSource } from '../bytes.js';
import { seriesAsTable } from '../json/as-table.js';
import { chooseLayout } from '../layout/choose-layout.js';
import { NotARecording } from '../not-a-recording.js';
import type { NumpyArray, NumpyArrays } from '../numpy/read.js';
import { recordingOfTable } from '../table/recording.js';

interface Axis {
  readonly size: number;
  /** Numbers from one item to the next. */
  readonly stride: number;
}

/** Numbers that one joint may take. */
const WIDEST_JOINT = 8;
const MOST_ARRAYS = 32;
const LIKELY = /world|3d|joint|pos|keyp|skel/i;

const ordersOf = <Item>(items: readonly Item[]): Item[][] =>
  items.length <= 1
    ? [[...items]]
    : items.flatMap((item, at) => ordersOf(items.toSpliced(at, 1)).map((rest) => [item, ...rest]));

/** The orders that read as frames, people if there are several, joints and coordinates; or as frames of flat lists. */
function frameOrders(shape: readonly number[]): Axis[][] {
  const all = shape.map((size, at) => ({ size, stride: shape.slice(at + 1).reduce((a, b) => a * b, 1) }));
  const axes = all.filter(({ size }) => size > 1);
  if (axes.length === 0 || axes.length > 4) return [];
  const single = axes.length <= 2 ? [[{ size: 1, stride: 0 }, ...axes]] : [];
  const orders = (axes.length > 1 ? ordersOf(axes) : []).filter((order) => {
    const [last, joints] = order.toReversed();
    if (order.length === 2) return last.size > WIDEST_JOINT && last.size <= LIMITS.tableColumns;
    return (
      last.size <= WIDEST_JOINT &&
      joints.size > WIDEST_JOINT &&
      (order.length < 4 || order[1].size <= Math.min(order[0].size, LIMITS.bodiesPerFrame))
    );
  });
  return [...orders, ...single.filter((order) => order.every(({ size }) => size <= LIMITS.tableColumns))];
}

function seriesIn(array: NumpyArray, arrays: readonly NumpyArray[], facts: object): Series[] {
  let numbers: ArrayLike<number> | undefined;
  const nested = (values: ArrayLike<number>, at: number, [{ size, stride }, ...inner]: readonly Axis[]): unknown[] =>
    Array.from({ length: size }, (_, index) =>
      inner.length > 0 ? nested(values, at + index * stride, inner) : values[at + index * stride],
    );
  return frameOrders(array.shape).map(([frames, ...inner]) => {
    const clocks = arrays
      .filter(
        ({ name, shape }) => clockNamed(name) && shape[0] === frames.size && shape.slice(1).every((size) => size === 1),
      )
      .map((clock) => [clock.name, clock.numbers()] as const);
    return seriesOf(array.name, frames.size, [facts], (frame) => {
      const joints = nested((numbers ??= array.numbers()), frame * frames.stride, inner);
      return {
        value:
          clocks.length === 0
            ? joints
            : { ...Object.fromEntries(clocks.map(([name, times]) => [name, times[frame]])), [array.name]: joints },
      };
    });
  });
}

/** Opens the array that holds a human. Other arrays may give the times, the rate and the joints' names. */
export async function openArrayRecording(
  { name: file }: ByteSource,
  arrays: NumpyArrays,
  options: RecordingOptions,
): Promise<Recording> {
  const context = createContext(file, await chooseLayout(options.layout), options);
  const given = context.choice.paths?.frames;
  if (given !== undefined && !arrays.has(given))
    throw new InputError({ file, cause: `it has no array "${given}"`, remedy: suggestName(given, [...arrays.keys()]) });
  const all = [...arrays.values()].filter(({ shape }) => !shape.includes(0)).slice(0, MOST_ARRAYS);
  const facts = Object.fromEntries(
    all.map((array) => [
      array.name,
      array.holds === 'text'
        ? array.texts()
        : array.holds === 'numbers' && array.shape.every((size) => size === 1) && array.numbers()[0],
    ]),
  );
  const numeric = all.filter(({ holds }) => holds === 'numbers');
  const candidates = numeric
    .filter(({ name }) => (given ?? name) === name)
    .sort((a, b) => Number(LIKELY.test(b.name)) - Number(LIKELY.test(a.name)))
    .flatMap((array) => seriesIn(array, numeric, facts));
  const opened = await openSeries('NumPy array', candidates, context, options);
  if (opened && !(opened instanceof InputError)) return opened;
  // Reading pickled objects refuses them, with the reason.
  if (candidates.length === 0) all.find(({ holds }) => holds === 'objects')?.numbers();

  // A matrix may be a table, with a time or other columns beside the joints.
  const matrix = numeric.find(({ shape }) => shape.length === 2 && shape[0] > 1 && shape[1] > WIDEST_JOINT);
  const table = matrix && (await seriesAsTable(file, seriesIn(matrix, numeric, facts)[0], context.warn));
  if (table && (!opened || opened instanceof NotHuman) && numeric.length === 1)
    return { ...(await recordingOfTable(table, context)), format: 'NumPy array' };
  const shapes = all
    .slice(0, 8)
    .map(({ name, shape }) => `${name && `${name} `}(${shape.join(', ')})`)
    .join(', ');
  throw (
    opened ??
    new NotARecording({
      file,
      cause: `it holds no joint positions, only the shapes ${shapes}`,
      remedy: 'Save an array of frames, joints and x, y, z.',
    })
  );
}
