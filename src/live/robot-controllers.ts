import { InputError } from '../errors.js';

/** The flags of `serve`. */
export interface ControlOptions {
  /** Each is TOPIC=JOINT,JOINT. */
  readonly control?: readonly string[];
  readonly controlScale?: number;
  readonly controlAcceleration?: number;
  readonly controlTolerance?: number;
}

/** One controller of ros2_control, with its joints in its own order. */
export interface RobotController {
  readonly topic: string;
  /** joint_trajectory_controller or forward_position_controller, as the topic's name tells. */
  readonly kind: 'joint_trajectory' | 'commands';
  readonly joints: readonly string[];
}

export function readControllers(flags: readonly string[]): RobotController[] {
  const controllers = flags.map((flag): RobotController => {
    const [, topic, kind, list] = /^([\w/~]*\b(joint_trajectory|commands))=(.*)$/.exec(flag.trim()) ?? [];
    const joints = list?.split(',').map((name) => name.trim()) ?? [];
    if (joints.length > 0 && joints.every(Boolean)) return { topic, kind: kind as RobotController['kind'], joints };
    throw new InputError({
      cause: `--control cannot be "${flag}"`,
      remedy: 'Give /CONTROLLER/joint_trajectory=JOINT,JOINT or /CONTROLLER/commands=JOINT,JOINT.',
    });
  });
  const names = controllers.flatMap(({ topic, joints }) => [topic, ...joints]);
  const repeated = names.find((name, index) => names.indexOf(name) < index);
  if (repeated !== undefined)
    throw new InputError({ cause: `--control names "${repeated}" twice`, remedy: 'Name each topic and joint once.' });
  return controllers;
}
