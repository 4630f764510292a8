// URDFs built in code. Each faces +x with z up.
import { fileURLToPath } from 'node:url';
import { memorySource } from '../../../src/formats/bytes.js';
import { readUrdfCharacter } from '../../../src/formats/urdf/character.js';

type Triple = readonly number[];
export const [X, Y, Z] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];
const ORIGIN = [0, 0, 0];
const SIDES = [
  ['left', 1],
  ['right', -1],
] as const;

export interface Part {
  /** Of the link. Its joint is `<name>_joint`. */
  name: string;
  at?: Triple;
  /** With none, the joint is fixed. */
  axis?: Triple;
  /** With none, the joint is continuous. */
  range?: Triple;
  slides?: boolean;
  speed?: number;
  shape?: string;
  extra?: string;
}

export const shape = (geometry: string, at: Triple = ORIGIN, rpy = '0 0 0') =>
  `<collision><origin xyz="${at.join(' ')}" rpy="${rpy}"/><geometry>${geometry}</geometry></collision>`;

/** Links in a row, the first on `parent`. */
export function chain(parent: string, parts: Part[], prefix = '') {
  return parts
    .map(({ name, at = ORIGIN, axis, range, slides, speed = 10, shape = '', extra = '' }, index) => {
      const type = !axis ? 'fixed' : slides ? 'prismatic' : range ? 'revolute' : 'continuous';
      const bounds = range ? `lower="${Math.min(...range)}" upper="${Math.max(...range)}"` : '';
      return `<link name="${prefix}${name}">${shape}</link>
        <joint name="${prefix}${name}_joint" type="${type}">
          <parent link="${index === 0 ? parent : prefix + parts[index - 1].name}"/><child link="${prefix}${name}"/>
          <origin xyz="${at.join(' ')}"/>${extra}
          ${axis ? `<axis xyz="${axis.join(' ')}"/><limit ${bounds} effort="1" velocity="${speed}"/>` : ''}
        </joint>`;
    })
    .join('\n');
}

export const robot = (baseShape: string, ...chains: string[]) =>
  `<robot name="test"><link name="base">${baseShape}</link>${chains.join('\n')}</robot>`;

export const load = (xml: string) => readUrdfCharacter(memorySource('test.urdf', xml), fileURLToPath(import.meta.url));

const arms = (parent: string, height: number, hand = 0.03, speed = 10) =>
  SIDES.map(([side, y]) =>
    chain(
      parent,
      [
        { name: 'shoulder_pitch', at: [0, 0.2 * y, height], axis: Y, range: [-3.1, 1.5], speed },
        { name: 'shoulder_roll', axis: X, range: [-0.6 * y, 3 * y], speed },
        { name: 'shoulder_yaw', axis: Z, range: [-2, 2], speed },
        { name: 'elbow', at: [0, 0, -0.28], axis: Y, range: [-2.5, 0], speed },
        { name: 'wrist', at: [0, 0, -0.25], axis: Z, range: [-2, 2], speed },
        { name: 'hand', at: [0, 0, -0.07], shape: shape(`<sphere radius="${hand}"/>`) },
      ],
      `${side}_`,
    ),
  );

const legs = (parent: string, scale: number, ankle: number, toe = 0.13) =>
  SIDES.map(([side, y]) =>
    chain(
      parent,
      [
        { name: 'hip_yaw', at: [0, 0.09 * y, -0.05], axis: Z, range: [-1, 1] },
        { name: 'hip_roll', axis: X, range: [-1, 1] },
        { name: 'hip_pitch', axis: Y, range: [-2.2, 1] },
        { name: 'knee', at: [0, 0, -0.44 * scale], axis: Y, range: [0, 2.5] },
        { name: 'ankle_pitch', at: [0, 0, -0.42 * scale], axis: Y, range: [-1.2, 0.9] },
        { name: 'ankle_roll', axis: X, range: [-0.6, 0.6] },
        {
          name: 'sole',
          at: [0, 0, -ankle],
          shape: shape(`<box size="${toe + 0.05} 0.08 0.02"/>`, [(toe - 0.05) / 2, 0, 0.01]),
        },
      ],
      `${side}_`,
    ),
  );

const neck = (parent: string, height: number) =>
  chain(parent, [
    { name: 'neck', at: [0, 0, height], axis: Z, range: [-1.5, 1.5] },
    { name: 'head', axis: Y, range: [-0.7, 0.7], shape: shape('<sphere radius="0.09"/>', [0, 0, 0.12]) },
  ]);

const TORSO = shape('<box size="0.18 0.26 0.4"/>', [0, 0, 0.2]);
const waist = (at: Triple, end: string, endShape = ''): Part[] => [
  { name: 'waist_yaw', at, axis: Z, range: [-1, 1] },
  { name: end, axis: Y, range: [-1, 1], shape: endShape },
];

export const humanoid = ({ leg = 1, ankle = 0.08, toe = 0.13, hand = 0.03, speed = 10 } = {}) =>
  robot(
    '',
    chain('base', waist([0, 0, 0.05], 'chest', TORSO)),
    neck('chest', 0.48),
    ...arms('chest', 0.4, hand, speed),
    ...legs('base', leg, ankle, toe),
  );

/** Its root link is the chest, and its waist leads down to the legs. */
export const chestRooted = () =>
  robot(
    TORSO,
    neck('base', 0.48),
    ...arms('base', 0.4),
    chain('base', waist(ORIGIN, 'pelvis')),
    ...legs('pelvis', 1, 0.08),
  );

/** Arms that hang below the base of a trunk on a desk. */
export const bust = () => robot(TORSO, neck('base', 0.48), ...arms('base', 0.4));

const TYRE = shape('<cylinder radius="0.1" length="0.04"/>', ORIGIN, '1.5708 0 0');
const wheels = (parent: string, height: number) =>
  SIDES.map(([side, y]) =>
    chain(parent, [{ name: `${side}_wheel`, at: [0, 0.25 * y, height], axis: Y, speed: 50, shape: TYRE }]),
  );

/** Its root link is the chest, and its waist leads down to the wheels. */
export const chestOnWheels = () =>
  robot(
    TORSO,
    neck('base', 0.48),
    ...arms('base', 0.4),
    chain('base', waist(ORIGIN, 'chassis')),
    ...wheels('chassis', -0.7),
  );

export const wheeledTorso = () =>
  robot(
    shape('<box size="0.5 0.4 0.1"/>'),
    ...wheels('base', 0),
    chain('base', [{ name: 'lift', at: [0, 0, 0.5], axis: Z, slides: true, range: [0, 0.3], shape: TORSO }]),
    neck('lift', 0.48),
    ...arms('lift', 0.4),
  );

const dogLegs = () =>
  [
    ['front', 0.25],
    ['hind', -0.25],
  ].flatMap(([end, x]) =>
    SIDES.map(([side, y]) =>
      chain(
        'base',
        [
          { name: 'hip', at: [Number(x), 0.08 * y, 0], axis: X, range: [-0.8, 0.8] },
          { name: 'thigh', at: [0, 0.06 * y, 0], axis: Y, range: [-1.5, 3] },
          { name: 'calf', at: [0, 0, -0.22], axis: Y, range: [-2.7, -0.6] },
          { name: 'foot', at: [0, 0, -0.22], shape: shape('<sphere radius="0.02"/>') },
        ],
        `${end}_${side}_`,
      ),
    ),
  );

export const quadruped = () => robot(shape('<box size="0.5 0.15 0.1"/>'), ...dogLegs());

/** Six joints, stretched out level at zero, with ranges of two whole turns. */
const industrialArm = () => {
  const range = [-6.28, 6.28];
  return chain('base', [
    { name: 'pan', at: [0, 0, 0.1], axis: Z, range },
    { name: 'lift', at: [0, 0.1, 0], axis: Y, range },
    { name: 'elbow', at: [0.42, -0.1, 0], axis: Y, range },
    { name: 'wrist1', at: [0.39, 0, 0], axis: Y, range },
    { name: 'wrist2', at: [0, 0.1, 0], axis: Z, range },
    { name: 'wrist3', at: [0, 0, -0.09], axis: Y, range },
    { name: 'tool', at: [0, 0.08, 0] },
  ]);
};

export const manipulator = () => robot('', industrialArm());
export const quadrupedWithArm = () => robot('', ...dogLegs(), industrialArm());

/** Its legs stick out level at zero. */
export const hexapod = () =>
  robot(
    shape('<box size="0.3 0.14 0.04"/>'),
    ...[
      ['front', 0.14, 0.8],
      ['middle', 0, Math.PI / 2],
      ['hind', -0.14, Math.PI - 0.8],
    ].flatMap(([rank, x, angle]) =>
      SIDES.map(([side, y]) => {
        const out = (length: number) => [length * Math.cos(Number(angle)), length * Math.sin(Number(angle)) * y, 0];
        const axis = [-out(1)[1], out(1)[0], 0];
        return chain(
          'base',
          [
            { name: 'coxa', at: [Number(x), 0.07 * y, 0], axis: Z, range: [-1, 1] },
            { name: 'femur', at: out(0.04), axis, range: [-1.6, 1.6] },
            { name: 'tibia', at: out(0.1), axis, range: [-2.4, 2.4] },
            { name: 'foot', at: out(0.14) },
          ],
          `${rank}_${side}_`,
        );
      }),
    ),
  );

export const snake = (count = 12) =>
  robot(
    '',
    chain(
      'base',
      Array.from({ length: count }, (_, index) => ({
        name: `part${index}`,
        at: [0.08, 0, 0],
        axis: index % 2 ? Y : Z,
        range: [-0.8, 0.8],
      })),
    ),
  );

/** A lever that hangs down, and with `follower` a second joint that mimics the first. */
export const lever = ({ speed = 10, follower = false } = {}) =>
  robot(
    '',
    chain('base', [
      { name: 'a', axis: Y, range: [-2, 2], speed },
      follower
        ? {
            name: 'b',
            at: [0, 0, -0.3],
            axis: Y,
            range: [-1, 0.5],
            speed: 1,
            extra: '<mimic joint="a_joint" multiplier="-1" offset="0.1"/>',
          }
        : { name: 'b', at: [0, 0, -0.3] },
      { name: 'tip', at: [0, 0, -0.1] },
    ]),
  );

/** Every link and joint gets a meaningless name. `names` leads back from the new to the old. */
export function renamed(xml: string) {
  const old = [...new Set([...xml.matchAll(/<(?:link|joint)\s[^>]*?name="([^"]+)"/g)].map((match) => match[1]))];
  const fresh = new Map(old.map((name, index) => [name, `n${(((index + 1) * 2654435761) % 2 ** 32).toString(36)}`]));
  return {
    xml: xml.replace(/\b(name|link|joint)="([^"]+)"/g, (all, key, name) =>
      fresh.has(name) ? `${key}="${fresh.get(name)}"` : all,
    ),
    names: new Map([...fresh].map(([before, after]) => [after, before])),
  };
}

/** The same robot hung from a new root link at another rotation. */
export const turned = (xml: string, root: string, rpy: string) =>
  xml.replace(
    /<\/robot>\s*$/,
    `<link name="mount"/><joint name="mounting" type="fixed"><parent link="mount"/><child link="${root}"/><origin rpy="${rpy}"/></joint></robot>`,
  );
