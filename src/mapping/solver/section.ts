import { z } from 'zod';
import { BASES } from '../../recognise/creature/anatomy.js';

/** The parts of a performer that can drive a chain. */
export const BODY_PARTS = ['left_arm', 'right_arm', 'left_leg', 'right_leg', 'trunk', 'head'] as const;
export type BodyPart = (typeof BODY_PARTS)[number];

export const DRIVERS = [...BODY_PARTS, 'none'] as const;
export type Driver = (typeof DRIVERS)[number];

const STYLES = ['copy', 'relative'] as const;
export type Style = (typeof STYLES)[number];

export const FILE_AXES = ['+x', '-x', '+y', '-y', '+z', '-z'] as const;
export type FileAxis = (typeof FILE_AXES)[number];

const chainEntry = z.strictObject({
  // YAML reads a joint named 12 as a number.
  chain: z.union([z.string(), z.number()]).describe("The name of the chain's first joint or bone."),
  follows: z.enum(DRIVERS).describe('The part of the performer that drives it.'),
  style: z
    .enum(STYLES)
    .optional()
    .describe("copy: point as the performer does. relative: move from the character's own rest pose."),
  gain: z.number().min(0).max(10).optional().describe('Scales relative motion. Default 1.'),
});

/** The `solver` section of a mapping file. */
export const solverSection = z
  .strictObject({
    base: z.enum(BASES).optional().describe('free: it walks. wheeled: it rolls over the floor. fixed: it stays put.'),
    up: z.enum(FILE_AXES).optional().describe("Which of the file's axes is the character's up."),
    forward: z.enum(FILE_AXES).optional().describe("Which of the file's axes the character faces."),
    rest: z.record(z.string(), z.number()).optional().describe('Joint values that replace those of the rest pose.'),
    chains: z.array(chainEntry).optional(),
  })
  .describe('Drives the chains of any character by inverse kinematics. What is left out is worked out.');

export type SolverSection = z.infer<typeof solverSection>;
export type ChainEntry = z.infer<typeof chainEntry>;

/** One of a character's chains, and what drives it. */
export interface ChainChoice {
  /** The name of its first joint or bone. */
  readonly id: string;
  /** Such as "front left leg". */
  readonly label: string;
  readonly joints: readonly string[];
  readonly follows: Driver;
  readonly style: Style;
  /** What could drive it, the best fit first. */
  readonly options: readonly Driver[];
}

/** The section with one chain given to another driver. Its style is left to be worked out afresh. */
export function reassign(section: SolverSection, chain: string, follows: Driver): SolverSection {
  const entries = section.chains ?? [];
  const old = entries.find((entry) => String(entry.chain) === chain);
  if (old?.follows === follows) return section;
  const changed = { chain, follows, ...(old?.gain !== undefined && { gain: old.gain }) };
  return {
    ...section,
    chains: old ? entries.map((entry) => (entry === old ? changed : entry)) : [...entries, changed],
  };
}
