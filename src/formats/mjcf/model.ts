// A model as MuJoCo compiles it, with defaults, angles and frames worked out. The fields are those of its mjModel.
import loadMujoco from '@mujoco/mujoco';
import { XMLSerializer, type Element } from '@xmldom/xmldom';
import type { quat, vec3 } from 'gl-matrix';
import { InputError, messageOf } from '../../errors.js';
import { newQuat } from '../../math/rotations.js';
import { newVec3 } from '../../math/vectors.js';

export const JOINT_TYPES = ['free', 'ball', 'slide', 'hinge'] as const;
export const GEOM_TYPES = ['plane', 'hfield', 'sphere', 'capsule', 'ellipsoid', 'cylinder', 'box', 'mesh'] as const;

const KINDS = ['body', 'jnt', 'geom', 'mesh', 'mat', 'eq'] as const;
type Kind = (typeof KINDS)[number];
type Arrays = Readonly<Record<string, ArrayLike<number> & Iterable<number>>>;

/** One body, joint, geom, mesh, material or equality. `pos` of a body is its row of `body_pos`. */
export class Row {
  constructor(
    private readonly field: (name: string) => number[],
    readonly id: number,
    readonly name: string,
  ) {}

  list(name: string): number[] {
    return this.field(name);
  }

  number(name: string): number {
    return this.field(name)[0];
  }

  vector(name: string): vec3 {
    return newVec3(...this.field(name));
  }

  rotation(name: string): quat {
    const [w, x, y, z] = this.field(name);
    return newQuat(x, y, z, w);
  }
}

export type Model = Readonly<Record<Kind, readonly Row[]>> & { readonly qpos0: readonly number[] };

/** Compiles the first of `models`, which may attach the others by their names. */
export async function compile(models: ReadonlyMap<string, Element>, file: string): Promise<Model> {
  // Each model gets an instance of its own, whose memory goes with it, so nothing need be freed by hand.
  const mujoco = await loadMujoco({ print: () => {}, printErr: () => {} });
  const files = new mujoco.MjVFS();
  for (const [name, top] of models) files.addBuffer(name, Buffer.from(new XMLSerializer().serializeToString(top)));
  let compiled: Arrays;
  try {
    compiled = mujoco.MjModel.from_xml_path([...models.keys()][0], files) as unknown as Arrays;
  } catch (error) {
    // Its line numbers are those of the text that it was given, not of the user's file.
    const reason = messageOf(error)
      .replace(/\b(MuJoCo|Loading|XML)? ?[Ee]rror: |, line \d+/g, '')
      .trim();
    const cause = `MuJoCo cannot compile it: ${reason.replaceAll('\n', '; ').slice(0, 300)}`;
    throw new InputError({
      file,
      cause,
      remedy: 'Correct that element. If this file is included by another, name that one.',
    });
  }
  const names = Buffer.from(Uint8Array.from(compiled.names));
  const rowsOf = (kind: Kind): Row[] => {
    const starts = [...compiled[`name_${kind}adr`]];
    return starts.map((start, id) => {
      const field = (name: string): number[] => {
        const values = compiled[`${kind}_${name}`];
        const width = values.length / starts.length;
        return Array.from({ length: width }, (_, at) => values[id * width + at]);
      };
      return new Row(field, id, names.toString('utf8', start, names.indexOf(0, start)));
    });
  };
  const rows = Object.fromEntries(KINDS.map((kind) => [kind, rowsOf(kind)])) as Record<Kind, Row[]>;
  return { ...rows, qpos0: [...compiled.qpos0] };
}
