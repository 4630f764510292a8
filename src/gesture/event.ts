/** A gesture that was performed. The times are the source's, in seconds. */
export interface GestureEvent {
  readonly name: string;
  readonly start: number;
  readonly end: number;
}

/** Postures a second that detectors are given, whatever the source's rate. */
export const TICK_RATE = 15;

/** Watches one performer's postures, one a tick, for one kind of gesture. */
export interface Detector {
  push(posture: Float64Array, time: number): GestureEvent | undefined;
  reset(): void;
}
