// From a series of nested frames to people: the figures that make a human are the joints.
import { layoutOfLabels } from '../../body/joint-labels.js';
import { layoutsWith, MEDIAPIPE, type TrackerLayout } from '../../body/layouts.js';
import { addTravel, aspectBetween, pictureOf } from '../../body/mediapipe.js';
import { createPoints, isAnySeen, setPoint, type Points } from '../../body/points.js';
import type { Recording, RecordingOptions } from '../../body/recording.js';
import { InputError } from '../../errors.js';
import { spread } from '../../math/lists.js';
import { median } from '../../math/scalars.js';
import { bestReading, type Reading } from './best-reading.js';
import { confidenceScale } from './confidence.js';
import type { Context, Warn } from './context.js';
import { figuresIn, isTracked, type Figure } from './figures.js';
import { peopleIn, type Person } from './people.js';
import { notIn3d } from './picture.js';
import { framesOfRows, openFrames, type FrameSource, type StampedFrame } from './recording.js';
import { NotHuman, refuseMarkers } from './refusals.js';
import { layoutAround, rateOf, stampsOf } from './series-facts.js';
import type { Entry, Series } from './series.js';

const WORLD = /world|3d[^.]*(#|\.)/i;
const IMAGE = /landmarks|image/i;
const NOT_POSITIONS = /orient|rotat|quat|face|hand|box|cov|floor|colou?r|depth|2d|veloc|local|conf|score|weight/i;
/** Added to the cost of figures under such a key. */
const MISNAMED = 0.05;
/** Frames that are searched whole, the paths that are followed up in the others, and the figures kept of each. */
const SEARCHED_FRAMES = 8;
const MOST_PATHS = 32;
const MOST_FIGURES = 200;

const depthOf = (path: string): number => path.split('.').length;

interface FigureReading extends Reading {
  readonly path: string;
  readonly figures: readonly Figure[];
  readonly isNamed: boolean;
  /** `others` have the confidences, where the figure lacks them. */
  pointsOf(figure: Figure, line?: number, others?: Figure): Points;
}

/** The layouts that the figures at one path may have. */
function readingsOf(figures: readonly Figure[], series: Series, { file, choice }: Context): FigureReading[] {
  const [{ path, joints: first }] = figures;
  const labels = [...new Set(figures.flatMap(({ joints }) => joints.flatMap(({ label }) => label ?? [])))];
  const slots = new Map(labels.map((label, slot) => [label, slot]));
  const count = labels.length || first.length;
  const named = labels.length > 0 ? layoutOfLabels(labels) : layoutAround(series, count);
  const known = choice.layout ?? named;
  const layouts = layoutsWith(count, known && [known]);
  const unknown: TrackerLayout = { name: '', joints: Array.from({ length: count }, (_, at) => [labels.at(at) ?? '']) };
  const confidences = figures.flatMap(({ joints }) => joints.map(({ confidence }) => confidence));
  return (layouts.length > 0 ? layouts : [unknown]).map((layout) => {
    const scale = confidenceScale(layout, confidences, { isNamed: true });
    const pointsOf: FigureReading['pointsOf'] = ({ joints }, line, others) => {
      if (line !== undefined && labels.length === 0 && joints.length !== count) {
        const cause = `a skeleton has ${joints.length} joints where the others have ${count}`;
        throw new InputError({
          file,
          place: line ? `line ${line}` : undefined,
          cause,
          remedy: 'Correct or remove that frame.',
        });
      }
      const points = createPoints(layout);
      joints.forEach(({ label, position: [x, y, z], confidence }, index) => {
        const slot = label === undefined ? index : (slots.get(label) ?? count);
        const seen = others?.joints.at(index)?.confidence ?? NaN;
        if (slot < count)
          setPoint(points, slot, x, y, z, scale?.(confidence) ?? (seen >= 0 ? Math.max(seen, 0.01) : 1));
      });
      return points;
    };
    return {
      layout,
      path,
      figures,
      pointsOf,
      isNamed: layout === named,
      isCounted: true,
      oddness: NOT_POSITIONS.test(path) ? MISNAMED : 0,
      description: layout.name,
      sourceOf: String,
      sample: (most) => spread(figures, most).map((figure) => pointsOf(figure)),
    };
  });
}

function chooseFigures(series: Series, context: Context): { reading: FigureReading; all: FigureReading[] } | undefined {
  const { file, choice } = context;
  const given = choice.paths?.joints;
  const paths = new Set(
    spread(series.opening, SEARCHED_FRAMES)
      .flatMap(({ value }) => figuresIn(value).filter(isTracked))
      .map(({ path }) => path),
  );
  const groups = [...paths]
    .filter((path) => given === undefined || path.startsWith(given === '' ? '#' : `.${given}#`))
    .sort((a, b) => depthOf(a) - depthOf(b))
    .slice(0, MOST_PATHS)
    .map((path) =>
      series.opening.flatMap(({ value }) => figuresIn(value, path).filter(isTracked)).slice(0, MOST_FIGURES),
    );
  // What is likeliest to be meant as the joints comes first, and is what a refusal speaks of.
  const rank = ({ path, layout }: FigureReading): number =>
    Number(NOT_POSITIONS.test(path)) * 4 + Number(!layout.name) * 2 + Number(!WORLD.test(path));
  const all = groups
    .flatMap((figures) => readingsOf(figures, series, context))
    .sort(
      (a, b) =>
        rank(a) - rank(b) || depthOf(a.path) - depthOf(b.path) || b.layout.joints.length - a.layout.joints.length,
    );
  if (all.length === 0) return undefined;
  const isSolid = ({ figures }: FigureReading): boolean =>
    figures[0].joints.every(({ position }) => position.length === 3);
  const solid = all.filter(isSolid);
  if (!isSolid(all[0]) && !solid.some(({ layout }) => layout.name)) throw notIn3d(file);
  const [likeliest] = solid;
  refuseMarkers(
    file,
    likeliest.layout.joints.map(([label]) => label),
  );
  const found = `its skeletons have ${likeliest.layout.joints.length} joints`;
  if (choice.layout && !solid.some(({ layout }) => layout.name)) {
    const cause = `${found}, and ${choice.layout.name} has ${choice.layout.joints.length}`;
    throw new NotHuman({ file, cause, remedy: 'List each of its joints in a layout file, or leave --layout out.' });
  }
  // No other tracker has as many joints as MediaPipe, whose landmarks are too rough to pass as a guess.
  const isKnown = likeliest.isNamed || likeliest.layout.name === MEDIAPIPE.name;
  const rivals = isKnown && rank(likeliest) < 2 ? solid.filter((each) => rank(each) === rank(likeliest)) : solid;
  return {
    reading: bestReading(rivals, choice.layout ?? (isKnown ? likeliest.layout : undefined), found, context),
    all,
  };
}

function seriesFrames(format: string, series: Series, context: Context): FrameSource<Person> | undefined {
  const chosen = chooseFigures(series, context);
  if (!chosen) return undefined;
  const { reading, all } = chosen;
  const { layout, path } = reading;
  // MediaPipe's world landmarks stay at the origin, and those in the image show where the performer goes.
  const isImage = (other: FigureReading): boolean =>
    other.layout === layout && !WORLD.test(other.path) && IMAGE.test(other.path);
  const image = layout.name === MEDIAPIPE.name && WORLD.test(path) ? all.find(isImage) : undefined;
  const pairs = (image?.figures ?? []).slice(0, reading.figures.length);
  const aspect = median(
    pairs.map((each, at) => aspectBetween(reading.pointsOf(reading.figures[at]), reading.pointsOf(each))),
  );
  const stamps = stampsOf(series, context);
  const frameOf = (entry: Entry): StampedFrame<Person> & { id?: string } => {
    const figures = figuresIn(entry.value, path);
    const images = image ? figuresIn(entry.value, image.path) : [];
    const people = figures.map((figure, place) => {
      const inImage = images.at(place);
      const points = reading.pointsOf(figure, entry.line ?? 0, inImage);
      const inPicture = inImage && aspect > 0 ? reading.pointsOf(inImage) : undefined;
      if (inPicture) addTravel(points, inPicture, aspect);
      return { id: figure.id ?? '1', points, picture: inPicture && pictureOf(inPicture, aspect) };
    });
    // An entry of one person with an id may share its frame with the next.
    const id = stamps && !path.includes('*') ? figures.at(0)?.id : undefined;
    return {
      mark: entry.mark,
      stamp: stamps?.of(entry) ?? NaN,
      id,
      people: people.filter(({ points }) => isAnySeen(points)),
    };
  };
  async function* entries(warn: Warn, mark?: number): AsyncGenerator<ReturnType<typeof frameOf>[]> {
    for await (const batch of series.read(warn, mark)) yield batch.map(frameOf);
  }
  const paths = [
    series.path && `frames in ${series.path}`,
    path[0] === '.' && `joints in ${path.slice(1, path.lastIndexOf('#'))}`,
    stamps?.column.name && `time in ${stamps.column.name}`,
  ]
    .filter(Boolean)
    .join(', ');
  return {
    format,
    times: { unit: context.choice.units?.time ?? stamps?.unit, name: stamps?.column.name },
    ...peopleIn(layout, context, {
      ...(paths && { paths }),
      ...(aspect > 0 && { travel: 'from the image landmarks' }),
    }),
    read: (warn, mark) => framesOfRows(entries(warn, mark), true),
  };
}

/**
 * Opens the first series that holds a human. Otherwise it gives the refusal that says most, or nothing if no series
 * holds anything like joints.
 */
export async function openSeries(
  format: string,
  candidates: readonly Series[],
  context: Context,
  { fps }: RecordingOptions,
): Promise<Recording | InputError | undefined> {
  const refusals: InputError[] = [];
  const kindOf = ({ path }: Series): string => path.replace(/[^.]*\d[^.]*/g, '*');
  for (const series of candidates) {
    const rated = { ...context, fps: fps ?? rateOf(series) ?? context.fps };
    let frames: FrameSource<Person> | undefined;
    try {
      frames = seriesFrames(format, series, rated);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      refusals.push(error);
    }
    if (!frames) continue;
    const isRival = (other: Series): boolean =>
      other.path !== series.path && kindOf(other) === kindOf(series) && other.length > 1 && other.opening.length > 0;
    if (candidates.some(isRival))
      context.warn(
        `it holds several sequences, and that in "${series.path}" plays; paths.frames in a layout file picks another`,
      );
    return openFrames(frames, rated);
  }
  return refusals.find((error) => !(error instanceof NotHuman)) ?? refusals.at(0);
}
