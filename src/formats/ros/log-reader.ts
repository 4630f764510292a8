import type { Frame } from '../../body/body.js';
import type { Recording, RecordingOptions } from '../../body/recording.js';
import { decoderFor } from './decoders.js';
import type { LoggedMessage } from './message-log.js';
import { MARKERS_TYPE, TF_TYPE } from '../../recognise/ros/messages.js';
import { SkeletonAssembler, type AssemblerState } from '../../recognise/ros/skeleton-assembler.js';

/** Makes frames of a bag's messages, with times on the bag's own clock. */
export interface LogReader {
  /** Throws if the message is damaged. */
  read(message: LoggedMessage): Frame[];
  finish(): Frame[];
  /** Something that makes readers which go on from here. */
  checkpoint(): () => LogReader;
  describe(): Pick<Recording, 'kind' | 'assumed' | 'unusedJoints'> & { format?: string };
}

/** Reads the skeletons of any tracker that the live nodes know. */
export function trackerReader({ sides }: RecordingOptions, state?: AssemblerState): LogReader {
  const assembler = new SkeletonAssembler({ sides, live: false }, state);
  return {
    read({ topic: { name, type, encoding }, arrival, data }) {
      if (encoding !== 'ros1' && encoding !== 'cdr') return [];
      if (type === MARKERS_TYPE) return assembler.addMarkers(decoderFor(encoding, MARKERS_TYPE)(data), name, arrival);
      if (type !== TF_TYPE && type !== 'tf/tfMessage') return [];
      return assembler.addTransforms(decoderFor(encoding, TF_TYPE)(data), name.endsWith('tf_static'), arrival);
    },
    finish: () => assembler.finish(),
    checkpoint() {
      const saved = structuredClone(assembler.state);
      return () => trackerReader({ sides }, structuredClone(saved));
    },
    describe() {
      const { followed } = assembler.state;
      if (!followed) return { kind: 'tracker', assumed: {}, unusedJoints: [] };
      const { tracker } = followed;
      const assumed = {
        layout: `${tracker.layout.name}, from ${tracker.title}`,
        units: 'metres',
        axes: followed.toWorld?.axes ?? '',
        sides: (followed.swapped ?? tracker.usuallySwapped) ? "swapped: its left is the performer's right" : 'as named',
        rotations: tracker.jointAxes && followed.distrust === 0 ? "the tracker's" : 'from the positions',
      };
      const unusedJoints = tracker.layout.joints.filter(([, joint]) => !joint).map(([label]) => label);
      return { kind: 'tracker', assumed, unusedJoints };
    },
  };
}
