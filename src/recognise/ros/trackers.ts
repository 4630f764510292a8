import type { ReadonlyQuat } from 'gl-matrix';
import type { Body } from '../../body/body.js';
import { SIDES } from '../../body/joints.js';
import { AZURE_KINECT, NITE, type TrackerLayout } from '../../body/layouts.js';

/** A program that publishes skeletons. Plain data. */
export interface RosTracker {
  readonly title: string;
  readonly layout: TrackerLayout;
  /** Set if it cannot tell front from back, and so names the sides by habit: whether its habit is to swap them. */
  readonly usuallySwapped?: boolean;
  /** Set if it gives rotations: from a Body's axes to its joints' axes, in T-pose. */
  readonly jointAxes?: ReadonlyQuat;
}

export interface TfTracker extends RosTracker {
  /** Splits a frame's name into `prefix`, `label` and `id`. */
  readonly pattern: RegExp;
  /** Without these the frames are no person's: a robot may well have a `head_1`. */
  readonly essential: readonly string[];
}

const ROS4HRI: TrackerLayout = {
  name: 'ros4hri',
  joints: [
    ['body', 'pelvis'],
    ['torso', 'torso'],
    ['head', 'head'],
    ...SIDES.flatMap((side) =>
      (['shoulder', 'elbow', 'wrist', 'hip', 'knee', 'ankle'] as const).map(
        (joint) => [`${side[0]}_${joint}`, `${side}_${joint}`] as const,
      ),
    ),
  ],
};

const labelsOf = (layout: TrackerLayout): string => `(?<label>${layout.joints.map(([label]) => label).join('|')})`;

export const TF_TRACKERS: readonly TfTracker[] = [
  {
    title: 'openni_tracker',
    layout: NITE,
    pattern: new RegExp(`^(?<prefix>.*/)?${labelsOf(NITE)}_(?<id>\\d+)$`),
    essential: ['left_shoulder', 'right_shoulder'],
    usuallySwapped: true,
    // x to the performer's right, y up, z out of the back.
    jointAxes: [-0.5, 0.5, 0.5, 0.5],
  },
  {
    title: 'kinect2_tracker',
    layout: NITE,
    pattern: new RegExp(`^(?<prefix>.*/)?user_(?<id>\\d+)/${labelsOf(NITE)}$`),
    essential: ['left_shoulder', 'right_shoulder'],
    usuallySwapped: false,
  },
  {
    title: 'ROS4HRI',
    layout: ROS4HRI,
    pattern: new RegExp(`^(?<prefix>.*/)?${labelsOf(ROS4HRI)}_(?<id>(?!link$|frame$)[^/]+)$`),
    essential: ['body', 'l_shoulder', 'r_shoulder'],
  },
];

export const AZURE_TRACKER: RosTracker = { title: 'Azure Kinect', layout: AZURE_KINECT };

/** One person as a tracker gave them: in the root of the TF tree, with the tracker's own sides and joint axes. */
export interface Sighting {
  readonly tracker: RosTracker;
  /** Tells two running trackers apart. */
  readonly origin: string;
  /** The TF frame that the tracker measures in. */
  readonly sensor: string;
  readonly time: number;
  readonly body: Body;
}
