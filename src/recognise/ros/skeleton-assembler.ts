import type { Frame } from '../../body/body.js';
import type { RecordingOptions } from '../../body/recording.js';
import { bodiesInMarkers } from './azure-markers.js';
import { frameName, secondsOf, type MarkerArray, type RosTime, type TfMessage } from './messages.js';
import { addToCycle, closeCycle, type Cycle, type Cycles } from './cycles.js';
import * as people from './tf-people.js';
import { AZURE_TRACKER, type Sighting } from './trackers.js';
import { newTransform, placeInRoot, setTransform, type TransformTree } from './transform-tree.js';
import { interpret, startFollowing, type FollowedTracker } from './followed-tracker.js';

export interface AssemblerOptions extends Pick<RecordingOptions, 'sides'> {
  /** A live frame goes out the moment it is whole, with its stamp as its time. A recorded one waits for latecomers. */
  readonly live: boolean;
}

/** Plain data, so that a copy lets a recording resume in its middle. */
export interface AssemblerState {
  readonly tree: TransformTree;
  readonly people: Map<string, people.TfPerson>;
  readonly cycles: Cycles;
  followed?: FollowedTracker;
  /** The whole second that times count from. */
  epoch?: number;
  /** The stamps of the markers on this topic, less the times at which they arrived. */
  markers?: { readonly topic: string; readonly clockOffset: number };
}

/** Seconds for which a tracker must be silent before another is followed. */
const TRACKER_SILENCE = 2;
const MOST_CACHED_NAMES = 20_000;

/**
 * Turns ROS messages into Frames, for bags and live nodes alike. Each method returns the frames that its message ends.
 *
 * @example
 * const assembler = new SkeletonAssembler({ live: true });
 * for (const frame of assembler.addTransforms(message, false, now)) stage.accept(frame);
 */
export class SkeletonAssembler {
  private readonly names = new Map<string, people.JointFrame[]>();
  private readonly sensor = newTransform();

  constructor(
    private readonly options: AssemblerOptions,
    readonly state: AssemblerState = { tree: new Map(), people: new Map(), cycles: { time: -Infinity, ids: [] } },
  ) {}

  /** `arrival` stands in for stamps that were left at zero. */
  addTransforms({ transforms }: TfMessage, isStatic: boolean, arrival: RosTime): Frame[] {
    const frames: Frame[] = [];
    const moved = new Set<people.TfPerson>();
    for (const transform of transforms) {
      const name = frameName(transform.child_frame_id);
      for (const named of this.jointsNamed(name)) {
        const person = people.personOf(this.state.people, named);
        person.frames[named.joint] = name;
        if (isStatic) {
          person.fixed |= 1 << named.joint;
          continue;
        }
        const time = this.timeOf(transform.header.stamp, arrival);
        if (people.beginsCycle(person, named.joint, time)) {
          if (people.isWorthKeeping(person, named.joint)) frames.push(...this.giveOut(person));
          people.endCycle(person);
        }
        people.noteJoint(person, named.joint, time);
        moved.add(person);
      }
      setTransform(this.state.tree, transform, isStatic);
    }
    for (const person of moved) if (people.isWhole(person)) frames.push(...this.giveOut(person));
    return frames;
  }

  addMarkers(message: MarkerArray, topic: string, arrival: RosTime): Frame[] {
    const { state } = this;
    const header = message.markers.at(-1)?.header;
    const sensor = frameName(header?.frame_id ?? '');
    placeInRoot(this.sensor, state.tree, sensor);
    const seen = bodiesInMarkers(message, this.sensor);
    const tracker = AZURE_TRACKER.layout.name;
    if (!header || seen.length === 0) {
      // With no one in view there are no markers, and so no stamp.
      if (state.markers?.topic !== topic || state.followed?.origin !== topic) return [];
      return [{ time: this.timeOf(arrival, arrival) + state.markers.clockOffset, bodies: [], tracker }];
    }
    const time = this.timeOf(header.stamp, arrival);
    const frames: Frame[] = [];
    const bodies = seen.filter((body) =>
      this.follow({ tracker: AZURE_TRACKER, origin: topic, sensor, time, body }, frames),
    );
    if (bodies.length === 0) return frames;
    state.markers = { topic, clockOffset: time - this.timeOf(arrival, arrival) };
    return [...frames, { time, bodies, tracker }];
  }

  /** The frame that was waiting for more people. */
  finish(): Frame[] {
    return this.toFrames(closeCycle(this.state.cycles));
  }

  private giveOut(person: people.TfPerson): Frame[] {
    person.done = true;
    const frames: Frame[] = [];
    const sighting = people.sightingOf(person, this.state.tree);
    if (!sighting || !this.follow(sighting, frames)) return frames;
    return [
      ...frames,
      ...this.toFrames(addToCycle(this.state.cycles, sighting.body, sighting.time, this.options.live)),
    ];
  }

  /** Whether the sighting is usable, and from the one tracker that is followed. A change of tracker adds to `ended`. */
  private follow(sighting: Sighting, ended: Frame[]): boolean {
    const { state } = this;
    let { followed } = state;
    if (followed?.origin !== sighting.origin) {
      if (followed && Math.abs(sighting.time - followed.time) < TRACKER_SILENCE) return false;
      followed = startFollowing(sighting, this.options.sides);
    }
    if (!Number.isFinite(sighting.time) || !interpret(followed, sighting, state.tree)) return false;
    if (followed !== state.followed) ended.push(...this.finish());
    followed.time = sighting.time;
    state.followed = followed;
    return true;
  }

  private toFrames(cycles: readonly Cycle[]): Frame[] {
    return cycles.map((cycle) => ({ ...cycle, tracker: this.state.followed?.tracker.layout.name }));
  }

  private timeOf(stamp: RosTime, arrival: RosTime): number {
    const given = secondsOf(stamp) === 0 && secondsOf(arrival) > 1 ? arrival : stamp;
    return secondsOf(given, (this.state.epoch ??= this.options.live ? 0 : given.sec));
  }

  private jointsNamed(name: string): people.JointFrame[] {
    let joints = this.names.get(name);
    if (joints) return joints;
    if (this.names.size >= MOST_CACHED_NAMES) this.names.clear();
    this.names.set(name, (joints = people.jointsNamed(name)));
    return joints;
  }
}
