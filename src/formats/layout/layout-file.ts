import { z } from 'zod';
import { AXIS_NAMES } from '../../recognise/points/file-axes.js';
import { JOINT_NAMES } from '../../body/joints.js';
import type { ByteSource } from '../bytes.js';
import { readSettings } from '../settings-file.js';
import type { LayoutChoice } from '../../recognise/points/context.js';

const axis = z.enum(AXIS_NAMES);
const column = z.int().min(1).optional();
const path = z.string().max(1000).optional();

const layoutFile = z.strictObject({
  version: z.literal(1),
  joints: z
    .array(z.enum([...JOINT_NAMES, 'skip']))
    .min(3)
    .max(1000)
    .optional(),
  paths: z.strictObject({ frames: path, joints: path, time: path }).optional(),
  columns: z.strictObject({ first: column, perJoint: z.int().min(3).optional(), time: column }).optional(),
  units: z
    .strictObject({
      length: z.enum(['m', 'cm', 'mm', 'in']).optional(),
      time: z.enum(['s', 'ms', 'us', 'ticks', 'ns', 'min', 'h', 'days', 'frames']).optional(),
    })
    .optional(),
  axes: z.strictObject({ forward: axis, left: axis, up: axis }).optional(),
});

/** Reads a user's description of a table or JSON file. docs/recordings.md has an example. */
export async function readLayoutFile(source: ByteSource): Promise<LayoutChoice> {
  const { value, complain } = await readSettings(source, layoutFile, 'a layout');
  const { joints = [], axes, units, columns, paths } = value;
  joints.forEach((joint, index) => {
    if (joint === 'skip' || joints.indexOf(joint) === index) return;
    complain(['joints', index], `"${joint}" is listed twice`, 'Write "skip" for a joint that should not be read.');
  });
  if (axes && new Set(Object.values(axes).map((name) => name.at(-1))).size < 3) {
    complain(['axes'], 'two directions lie along the same axis', 'Use each of x, y and z once.');
  }
  const rows = joints.map((joint, index) =>
    joint === 'skip' ? ([`joint ${index + 1}`] as const) : ([joint, joint] as const),
  );
  return { layout: value.joints && { name: source.name, joints: rows }, axes, units, columns, paths };
}
