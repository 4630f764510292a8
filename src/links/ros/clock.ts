import { CLOCK_TYPE, toNanoseconds, toRosTime, type RosTime } from '../../recognise/ros/messages.js';
import type { RosNode } from './node.js';

/** The node's time: the wall's, or that of /clock under `use_sim_time`. */
export class RosClock {
  private simulating = false;
  private listening = false;
  private followsRestart = false;
  private simulated = 0n;
  /** What keeps the stamps rising once a simulation has started again. */
  private offset = 0n;
  private last = 0n;

  constructor(node: RosNode) {
    node.watchParameter<boolean>('follow_clock', false, (follows) => {
      if (follows && !this.followsRestart && this.offset > 0n) [this.last, this.offset] = [0n, 0n];
      this.followsRestart = follows;
    });
    node.watchParameter<boolean>('use_sim_time', false, (simulating) => {
      if (simulating !== this.simulating) [this.last, this.offset] = [0n, 0n];
      this.simulating = simulating;
      if (!simulating || this.listening) return;
      this.listening = true;
      node.subscribe('/clock', CLOCK_TYPE, 'latest', ({ clock }) => {
        const time = BigInt(clock.sec) * 1_000_000_000n + BigInt(clock.nsec ?? clock.nanosec ?? 0);
        if (time < this.simulated && this.followsRestart) this.last = 0n;
        else if (time < this.simulated) this.offset += this.simulated - time;
        this.simulated = time;
      });
    });
  }

  now(): RosTime {
    return toRosTime(this.simulating ? this.simulated : toNanoseconds(Date.now() / 1000));
  }

  /** A stamp later than all before it, unless it follows a clock that fell. `wall` is in seconds since 1970. */
  nextStamp(wall: number): RosTime {
    const time = this.simulating ? this.simulated + this.offset : toNanoseconds(wall);
    this.last = time > this.last ? time : this.last + 1n;
    return toRosTime(this.last);
  }
}
