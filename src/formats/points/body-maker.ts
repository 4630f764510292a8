import { vec3 } from 'gl-matrix';
import { judgeAnatomy } from '../../body/anatomy.js';
import { createBody, type Body } from '../../body/body.js';
import { axisVector, completeAxes, findAxes, observeStance, type FileAxes } from '../../body/file-axes.js';
import { JOINT, OPPOSITE_JOINTS } from '../../body/joints.js';
import type { TrackerLayout } from '../../body/layouts.js';
import type { Points } from '../../body/points.js';
import type { RecordingOptions } from '../../body/recording.js';
import { LIMITS } from '../../limits.js';
import { newVec3 } from '../../math/vectors.js';
import type { LayoutChoice } from './layout-choice.js';
import { LENGTH_UNITS, lengthUnitFor, UNIT_WORDS } from './units.js';

export interface BodyMaker {
  readonly assumed: Readonly<Record<string, string>>;
  readonly unusedJoints: readonly string[];
  make(id: string, points: Points): Body;
}

const point = newVec3();
const signed = (axis: string): string => (axis.startsWith('-') ? axis : `+${axis}`);

/** Settles units, axes and sides from a sample of people. */
export function createBodyMaker(
  layout: TrackerLayout,
  sample: readonly Points[],
  {
    choice,
    sides = 'auto',
    warn,
  }: { choice: LayoutChoice; sides: RecordingOptions['sides']; warn: (message: string) => void },
): BodyMaker {
  const size = judgeAnatomy(layout, sample).size || 1;
  const unit = choice.units?.length ?? lengthUnitFor(size);
  if (!unit) warn("its lengths are in no usual unit, so the performer was given an adult's size");
  const scale = unit ? LENGTH_UNITS[unit] : 1 / size;

  const { up, forward, mirrored } = findAxes(layout, observeStance(layout, sample, size));
  const swapped = sides === 'swapped' || (sides === 'auto' && mirrored && !choice.axes && layout.swapsSides === true);
  const axes: FileAxes = choice.axes ?? completeAxes(forward, up, mirrored !== swapped);
  const [x, y, z] = [axes.forward, axes.left, axes.up].map((name) => vec3.scale(newVec3(), axisVector(name), scale));
  const targets = layout.joints.map(([, joint]) =>
    !joint ? -1 : swapped ? OPPOSITE_JOINTS[JOINT[joint]] : JOINT[joint],
  );
  const leftHanded = vec3.dot(vec3.cross(point, x, y), z) < 0;
  return {
    assumed: {
      units: unit ? UNIT_WORDS[unit] : 'unknown, scaled to an adult',
      axes: `${signed(axes.up)} up, ${signed(axes.forward)} forward, ${signed(axes.left)} left${leftHanded ? ' (left-handed)' : ''}`,
      sides: swapped ? 'swapped' : 'as named',
    },
    unusedJoints: layout.joints.filter(([, joint]) => !joint).map(([label]) => label),
    make(id, points) {
      const body = createBody(id);
      for (let index = 0; index < targets.length; index++) {
        vec3.set(point, points[4 * index], points[4 * index + 1], points[4 * index + 2]);
        if (targets[index] < 0 || points[4 * index + 3] === 0 || vec3.length(point) * scale > LIMITS.coordinate)
          continue;
        const joint = body.joints[targets[index]];
        vec3.set(joint.position, vec3.dot(point, x), vec3.dot(point, y), vec3.dot(point, z));
        joint.confidence = points[4 * index + 3];
      }
      return body;
    },
  };
}
