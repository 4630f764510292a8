import type { TrackerLayout } from '../../body/layouts.js';

import type { Points } from '../../body/points.js';
import { spread } from '../../math/lists.js';
import { createBodyMaker } from './body-maker.js';
import type { Context } from './context.js';
import type { FrameSource } from './recording.js';
import { watchSize } from './size-watch.js';

export interface Person {
  readonly id: string;
  readonly points: Points;
}

/** The part of a FrameSource that all files of joint positions share. `found` is added to what was assumed. */
export function peopleIn(
  layout: TrackerLayout,
  context: Context,
  found: Readonly<Record<string, string>> = {},
): Pick<FrameSource<Person>, 'tracker' | 'watch' | 'settle'> {
  const watch = watchSize(layout, context.file);
  return {
    tracker: layout.name,
    watch: ({ points }, frame) => watch(points, frame),
    settle(sample) {
      const maker = createBodyMaker(
        layout,
        spread(sample, 32).map(({ points }) => points),
        context,
      );
      return {
        assumed: { layout: `${layout.name} (${layout.joints.length} joints)`, ...found, ...maker.assumed },
        unusedJoints: maker.unusedJoints,
        bodyOf: ({ id, points }) => maker.make(id, points),
      };
    },
  };
}
