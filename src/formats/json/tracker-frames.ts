// JSON from trackers: Kinectron, Azure Kinect's offline processor, MediaPipe, and files shaped like theirs.
import { layoutOfLabels } from '../../body/joint-labels.js';
import { LAYOUTS, MEDIAPIPE, type TrackerLayout } from '../../body/layouts.js';
import { addTravel, aspectBetween } from '../../body/mediapipe.js';
import { createPoints, isAnySeen, setPoint, type Points } from '../../body/points.js';
import { InputError } from '../../errors.js';
import { spread } from '../../math/lists.js';
import { median } from '../../math/scalars.js';
import { isObject } from '../../protocol/skeleton.js';
import { bestReading } from '../../recognise/points/best-reading.js';
import { clockNamed, parseClockText } from '../../recognise/points/clock.js';
import { confidenceScale } from '../../recognise/points/confidence.js';
import { LAYOUT_NAMES, type Context } from '../../recognise/points/context.js';
import { peopleIn, type Person } from '../../recognise/points/people.js';
import type { FrameSource } from '../../recognise/points/recording.js';
import type { TimeUnit } from '../../recognise/points/units.js';
import { figuresIn, type Figure, type JsonJoint } from './figures.js';
import type { Records } from './records.js';

export interface Opening {
  /** The first frames in which someone is tracked, and their people. */
  readonly values: readonly unknown[];
  readonly figures: readonly Figure[];
  /** From a member such as "joint_names". */
  readonly jointNames?: readonly string[];
}

function findClock(frame: unknown): { key: string; unit: TimeUnit | 'time' } | undefined {
  const clocks = Object.entries(isObject(frame) ? frame : {}).flatMap(([key, value]) => {
    const unit = clockNamed(key);
    if (!unit || Number.isNaN(stampOf(value))) return [];
    return [{ key, unit: typeof value === 'string' && value.includes(':') ? 's' : unit }];
  });
  return clocks.find(({ unit }) => unit !== 'frames') ?? clocks.at(0);
}

function stampOf(value: unknown): number {
  if (typeof value !== 'string') return typeof value === 'number' ? value : NaN;
  return value.includes(':') ? parseClockText(value) : Number(value || NaN);
}

export function trackerFrames(
  { values, figures, jointNames }: Opening,
  records: Records,
  context: Context,
): FrameSource<Person> {
  const { file, choice, warn } = context;
  const labels = [...new Set(figures.flatMap(({ joints }) => joints.flatMap(({ label }) => label ?? [])))];
  const slots = new Map(labels.map((label, slot) => [label, slot]));
  const count = labels.length || figures[0].joints.length;
  const known = choice.layout ?? layoutOfLabels(labels.length > 0 ? labels : (jointNames ?? []));
  const layouts = (known ? [known] : LAYOUTS).filter(({ joints }) => joints.length === count);
  if (layouts.length === 0) {
    const cause = `its skeletons have ${count} joints, ${known ? `and ${known.name} has ${known.joints.length}` : 'as no known human layout does'}`;
    throw new InputError({
      file,
      cause,
      remedy: `Give --layout a layout file that lists them, or one of ${LAYOUT_NAMES.join(', ')}.`,
    });
  }

  const confidences = figures.flatMap(({ joints, image = [] }) =>
    [...joints, ...image].map(({ confidence }) => confidence),
  );
  const scales = new Map(layouts.map((layout) => [layout, confidenceScale(layout, confidences)]));
  const pointsOf = (layout: TrackerLayout, joints: readonly JsonJoint[], others?: readonly JsonJoint[]): Points => {
    const [points, scale] = [createPoints(layout), scales.get(layout)];
    joints.forEach(({ label, x, y, z, confidence }, index) => {
      const slot = label === undefined ? index : slots.get(label);
      const given = Number.isNaN(confidence) ? (others?.[index]?.confidence ?? NaN) : confidence;
      if (slot !== undefined && slot < count) setPoint(points, slot, x, y, z, scale?.(given));
    });
    return points;
  };
  const readings = layouts.map((layout) => ({
    layout,
    description: layout.name,
    sourceOf: String,
    sample: (most: number) => spread(figures, most).map(({ joints }) => pointsOf(layout, joints)),
  }));
  // No other tracker has as many joints as MediaPipe, whose image landmarks are too rough to pass as a guess.
  const { layout } = bestReading(file, readings, known ?? layouts.find((each) => each === MEDIAPIPE), warn);

  const pictures = layout.name === MEDIAPIPE.name ? figures.filter(({ image }) => image?.length === count) : [];
  const aspect = median(
    pictures.map(({ joints, image = [] }) => aspectBetween(pointsOf(layout, joints), pointsOf(layout, image))),
  );
  const personOf = ({ id = '1', joints, image }: Figure, line: number): Person => {
    if (labels.length === 0 && joints.length !== count) {
      const cause = `a skeleton has ${joints.length} joints where the others have ${count}`;
      throw new InputError({ file, place: `line ${line}`, cause, remedy: 'Correct or remove that frame.' });
    }
    const points = pointsOf(layout, joints, image);
    if (image && aspect > 0) addTravel(points, pointsOf(layout, image), aspect);
    return { id, points };
  };
  const clock = findClock(values[0]);
  return {
    format: 'JSON',
    timeUnit: choice.units?.time ?? clock?.unit,
    ...peopleIn(layout, context, aspect > 0 ? { travel: 'from the image landmarks' } : {}),
    async *read(onWarning, from) {
      for await (const batch of records(onWarning, from)) {
        yield batch
          .filter(({ key }) => key === undefined)
          .map(({ value, line, mark }) => ({
            mark,
            stamp: clock && isObject(value) ? stampOf(value[clock.key]) : NaN,
            people: figuresIn(value)
              .map((figure) => personOf(figure, line))
              .filter(({ points }) => isAnySeen(points)),
          }));
      }
    },
  };
}
