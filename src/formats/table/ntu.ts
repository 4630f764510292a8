// NTU RGB+D's .skeleton: the number of frames; for each, the number of bodies; for each, a line that starts with its
// id, the number of joints, and a line for each joint that starts with x y z and ends with its tracking state.
import { KINECT_V2 } from '../../body/layouts.js';
import { createPoints, isAnySeen, setPoint } from '../../body/points.js';
import { InputError } from '../../errors.js';
import { LIMITS } from '../../limits.js';
import type { ByteSource } from '../bytes.js';
import { confidenceOfState } from '../../recognise/points/confidence.js';
import type { Context } from '../../recognise/points/context.js';
import { peopleIn, type Person } from '../../recognise/points/people.js';
import type { FrameSource, StampedFrame } from '../../recognise/points/recording.js';
import { streamLines } from '../text.js';
import { isMissing, numberIn } from './cells.js';

const JOINT_COUNT = KINECT_V2.joints.length;

export function isNtuSkeleton(head: string): boolean {
  const lines = head
    .slice(0, 20_000)
    .split(/[\r\n]+/)
    .map((line) => line.trim())
    .filter(Boolean);
  const body = lines.findIndex((line) => !/^\d+$/.test(line));
  return body < 0
    ? lines.length > 1 && lines.slice(1).every((line) => line === '0')
    : body >= 2 && lines[body + 1] === String(JOINT_COUNT);
}

type Line = readonly string[];

/** Takes a line at each `yield`, and returns the people of one frame. */
function* parseFrame(first: Line, refuse: (wanted: string) => never): Generator<void, Person[], Line> {
  const count = first.length === 1 && /^\d+$/.test(first[0]) ? Number(first[0]) : Infinity;
  if (count > LIMITS.bodiesPerFrame) refuse("a frame's number of bodies");
  const people: Person[] = [];
  for (let body = 0; body < count; body++) {
    const [id] = yield;
    if ((yield).join() !== String(JOINT_COUNT)) refuse(`the number of joints, ${JOINT_COUNT},`);
    const points = createPoints(KINECT_V2);
    let width = 3;
    for (let joint = 0; joint < JOINT_COUNT; joint++) {
      const cells = yield;
      if (joint === 0) width = Math.max(width, cells.length);
      if (cells.length >= 3 && cells.length < width) refuse(`a joint's ${width} numbers`);
      const [x, y, z] = cells.slice(0, 3).map((cell) => numberIn(cell, true));
      const isNumber = (cell: string): boolean => isMissing(cell) || !Number.isNaN(numberIn(cell, true));
      if (cells.length < 3 || (Number.isNaN(x + y + z) && !cells.every(isNumber))) refuse("a joint's x, y and z");
      setPoint(points, joint, x, y, z, cells.length === 12 ? confidenceOfState(Number(cells[11])) : 1);
    }
    if (isAnySeen(points)) people.push({ id, points });
  }
  return people;
}

export function ntuFrames(source: ByteSource, context: Context): FrameSource<Person> {
  return {
    format: 'NTU RGB+D skeleton',
    ...peopleIn(KINECT_V2, context),
    async *read(warn, from = 0) {
      let [line, mark, frameCount] = [0, 0, 0];
      let announced: number | undefined;
      let parser: ReturnType<typeof parseFrame> | undefined;
      // A fault in the last line is only the place where the file was cut.
      let fault: InputError | undefined;
      const refuse = (wanted: string): never => {
        const cause = `${wanted} should be here`;
        throw new InputError({ file: source.name, place: `line ${line}`, cause, remedy: 'Copy the file again.' });
      };
      for await (const texts of streamLines(source)) {
        const batch: StampedFrame<Person>[] = [];
        for (const text of texts) {
          if (++line < from && announced !== undefined) continue;
          const cells = text.trim().split(/\s+/);
          if (cells[0] === '') continue;
          if (fault) throw fault;
          if (announced === undefined) {
            announced = Number(cells[0]);
            continue;
          }
          if (!parser) mark = line;
          try {
            const step = (parser ??= parseFrame(cells, refuse)).next(cells);
            if (!step.done) continue;
            batch.push({ stamp: NaN, mark, people: step.value });
            [parser, frameCount] = [undefined, frameCount + 1];
          } catch (error) {
            if (!(error instanceof InputError)) throw error;
            fault = error;
          }
        }
        yield batch;
      }
      if (parser || frameCount < (announced ?? 0))
        warn(`it is cut short after ${frameCount} of its ${announced} frames, and plays up to there`);
      else if (frameCount !== announced) warn(`it announces ${announced} frames and holds ${frameCount}; all are read`);
    },
  };
}
