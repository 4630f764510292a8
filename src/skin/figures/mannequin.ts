import type { BlendShape, SkinMesh } from '../mesh.js';
import { AMBER, GRAPHITE, IVORY, type Figure } from './figure.js';
import { ball, buildLofts, type Loft } from './loft.js';
import { FINGERS, MANNEQUIN_JOINTS, SHOULDER_HEIGHT as ARM, WRIST, type Finger } from './mannequin-joints.js';

const LEG = 0.092;
const EYE_HEIGHT = 1.664;

const SPINE = {
  axis: 1,
  joint: 'Hips',
  sides: 40,
  handovers: [
    { joint: 'Spine', at: 1.07, width: 0.13 },
    { joint: 'Spine1', at: 1.18, width: 0.16 },
    { joint: 'Spine2', at: 1.29, width: 0.16 },
  ],
};

// prettier-ignore
const SHELLS: readonly Loft[] = [
  { ...SPINE, caps: [0.02, 0.02], squareness: 2.3, step: 0.01, sections: [
    [0, 0.865, 0, 0.035, 0.055], [0, 0.92, -0.008, 0.1, 0.098], [0, 0.985, -0.004, 0.15, 0.1], [0, 1.04, 0, 0.136, 0.092]] },
  { ...SPINE, caps: [0.035, 0.085], squareness: 2.3, sections: [
    [0, 1.165, 0.004, 0.124, 0.09], [0, 1.25, 0.008, 0.143, 0.104], [0, 1.34, 0.009, 0.16, 0.11], [0, 1.415, 0, 0.168, 0.098]] },
  { axis: 1, joint: 'Head', sides: 48, caps: [0.128, 0.095], sections: [[0, 1.675, 0.01, 0.078, 0.095]] },
];

// prettier-ignore
const CORE: readonly Loft[] = [
  { ...SPINE, caps: [0.03, 0.03], squareness: 2.2, sections: [
    [0, 1.01, 0, 0.122, 0.08], [0, 1.1, 0.002, 0.108, 0.077], [0, 1.2, 0.004, 0.116, 0.082]] },
  { axis: 1, joint: 'Spine2', caps: [0.02, 0.02], step: 0.01,
    handovers: [{ joint: 'Neck', at: 1.49, width: 0.06 }, { joint: 'Head', at: 1.575, width: 0.06 }],
    sections: [[0, 1.46, -0.006, 0.056, 0.052], [0, 1.52, -0.002, 0.039, 0.042], [0, 1.61, 0.004, 0.04, 0.044]] },
  ball('Head', [0, EYE_HEIGHT - 0.004, 0.035], [0.069, 0.058, 0.079], 48),
];

function fingerLoft({ name, points, radius }: Finger): Loft {
  return {
    axis: 0,
    sections: points.map(([x, y, z], index) => [
      x - (index === 3 ? 0.007 : 0),
      y,
      z,
      radius * (1 - 0.08 * index),
      radius * (1 - 0.08 * index),
    ]),
    caps: [0.012, 0.008],
    joint: 'LeftHand',
    handovers: points.slice(0, 3).map(([at], index) => ({ joint: `LeftHand${name}${index + 1}`, at, width: 0.014 })),
    sides: 10,
    step: 0.006,
  };
}

// prettier-ignore
const LEFT_SHELLS: readonly Loft[] = [
  { axis: 0, joint: 'LeftArm', caps: [0.04, 0.012], step: 0.012, handovers: [{ joint: 'LeftForeArm', at: 0.465, width: 0.06 }],
    sections: [[0.225, ARM, 0, 0.052, 0.052], [0.32, ARM, 0, 0.046, 0.047], [0.45, ARM, 0, 0.035, 0.035],
      [0.53, ARM, 0, 0.038, 0.04], [0.63, ARM, 0, 0.027, 0.031], [0.697, ARM, 0, 0.021, 0.026]] },
  { axis: 0, joint: 'LeftHand', caps: [0.014, 0.014], squareness: 2.8, step: 0.008, sections: [
    [WRIST + 0.022, ARM - 0.001, 0, 0.017, 0.029], [WRIST + 0.055, ARM - 0.002, 0.001, 0.017, 0.04], [WRIST + 0.084, ARM, 0, 0.013, 0.041]] },
  ...FINGERS.map(fingerLoft),
  { axis: 1, joint: 'LeftLeg', caps: [0.015, 0.06], sides: 28, handovers: [{ joint: 'LeftUpLeg', at: 0.5, width: 0.11 }],
    sections: [[LEG, 0.112, 0, 0.029, 0.033], [LEG, 0.2, -0.002, 0.035, 0.04], [LEG, 0.36, -0.012, 0.054, 0.06],
      [LEG, 0.47, 0, 0.047, 0.05], [LEG, 0.53, 0.004, 0.051, 0.055], [LEG, 0.7, 0.008, 0.072, 0.079], [LEG + 0.003, 0.83, 0.003, 0.077, 0.083]] },
  { axis: 2, joint: 'LeftFoot', caps: [0.035, 0.035], squareness: 2.8, step: 0.01, handovers: [{ joint: 'LeftToeBase', at: 0.13, width: 0.04 }],
    sections: [[LEG, 0.036, -0.025, 0.033, 0.036], [LEG, 0.04, 0.035, 0.038, 0.04], [LEG, 0.023, 0.12, 0.046, 0.023], [LEG, 0.017, 0.165, 0.042, 0.017]] },
];

const LEFT_CORE: readonly Loft[] = [
  ball('LeftArm', [0.18, ARM, 0], [0.054, 0.054, 0.054], 24),
  ball('LeftHand', [WRIST, ARM, 0], [0.022, 0.018, 0.022]),
  ball('LeftUpLeg', [LEG - 0.004, 0.908, 0], [0.07, 0.074, 0.074], 28),
  ball('LeftFoot', [LEG, 0.084, 0], [0.029, 0.031, 0.032]),
];

const LEFT_EYE = ball('Head', [0.026, EYE_HEIGHT, 0.105], [0.009, 0.012, 0.007], 16);

/** The eyes close to slits, so that a face tracker has something to show. */
function withBlinks(eyes: SkinMesh): SkinMesh {
  const blink = (name: string, side: number): BlendShape => ({
    name,
    positions: eyes.positions.map((value, at) =>
      at % 3 === 1 && eyes.positions[at - 1] * side > 0 ? 0.85 * (EYE_HEIGHT - value) : 0,
    ),
  });
  return { ...eyes, blendShapes: [blink('eyeBlinkLeft', 1), blink('eyeBlinkRight', -1)] };
}

export function mannequinFigure(): Figure {
  const names = MANNEQUIN_JOINTS.map((joint) => joint.name);
  const build = (middle: readonly Loft[], left: readonly Loft[]): SkinMesh =>
    buildLofts([...middle, ...left, ...left.map((loft) => ({ ...loft, mirrored: true }))], names);
  return {
    joints: MANNEQUIN_JOINTS,
    parts: [
      { name: 'Shell', mesh: build(SHELLS, LEFT_SHELLS), color: IVORY, roughness: 0.42 },
      { name: 'Core', mesh: build(CORE, LEFT_CORE), color: GRAPHITE, roughness: 0.35 },
      { name: 'Eyes', mesh: withBlinks(build([], [LEFT_EYE])), color: AMBER, roughness: 0.3 },
    ],
  };
}
