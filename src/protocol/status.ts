import type { Calibration } from '../tracking/calibrator.js';
import type { Body } from '../body/body.js';
import { MAIN_JOINT_COUNT } from '../body/joints.js';
import type { ExportStatus, ShowStatus } from './show.js';

export interface Playback {
  time: number;
  duration: number;
  playing: boolean;
  speed: number;
  loop: boolean;
  /** The in and out marks, between which it plays. */
  start?: number;
  end?: number;
}

export interface PerformerStatus {
  slot: number;
  id: string;
  tracking: 'waiting' | 'tracked' | 'lost';
  calibration: Calibration;
}

export interface GestureStatus {
  known: { name: string; examples: number; builtIn: boolean; action?: string }[];
  /** The gesture of which an example is being recorded. */
  recording?: string;
  /** How many examples there are of movement that must set nothing off. */
  ignored?: number;
  /** Where taught gestures are saved, unless that is nowhere or has failed. */
  file?: string;
}

/** The least share of its limits that a robot can be held to. */
export const LEAST_SCALE = 0.01;

export interface ControlStatus {
  /** Enabled, it is `waiting` for a performer, `ramping` to their pose, or `following` it. */
  state: 'off' | 'stopping' | 'waiting' | 'ramping' | 'following';
  scale: number;
}

/** What `/api/status` gives, and `/ws/joints?status` sends several times a second. */
export interface StatusMessage {
  type: 'status';
  source: string;
  sources: string[];
  /** Present while the source is a recording. */
  playback?: Playback;
  /** Frames a second from the source, and the seconds from a frame's arrival to its joint states being sent. */
  rate: number;
  latency: number;
  character: string;
  characters: string[];
  /** Changes whenever `/api/character` does. */
  characterVersion: string;
  /** What is being loaded. */
  loading?: string;
  performers: PerformerStatus[];
  /** The tracker's tilt in radians, once calibration has found it. */
  tilt?: number;
  mirror: boolean;
  frozen: boolean;
  manual: boolean;
  /** The file of the take that is being recorded, and its seconds so far. */
  take?: string;
  takeSeconds?: number;
  gestures: GestureStatus;
  outputs: readonly string[];
  /** Present with `--control`. */
  control?: ControlStatus;
  show: ShowStatus;
  export?: ExportStatus;
  problems: { topic: string; message: string }[];
}

/** A performer's smoothed and calibrated skeleton, which `/ws/joints?bodies` sends after each joint state. */
export interface BodyMessage {
  type: 'body';
  slot: number;
  /** x, y, z and confidence of each main joint. */
  joints: number[];
}

export interface GestureMessage {
  type: 'gesture';
  name: string;
  performer: string;
  slot: number;
  /** On the source's clock. */
  start: number;
  end: number;
  stamp: number;
}

export interface ErrorMessage {
  type: 'error';
  message: string;
}

export function toBodyMessage(slot: number, body: Body): BodyMessage {
  const joints = body.joints
    .slice(0, MAIN_JOINT_COUNT)
    .flatMap(({ position, confidence }) => [...position, confidence]);
  return { type: 'body', slot, joints: joints.map((value) => Math.round(value * 1e4) / 1e4) };
}
