import { AMBER, GRAPHITE, type Figure, type FigureJoint } from './figure.js';
import { buildLofts } from './loft.js';

const RADIUS = 0.11;
const HEIGHT = 1.2;
const FOOT = 0.2;
const MIDDLE = 0.7;

/** A tube that leans either way at its foot and bends in the middle: skinning at its plainest. */
export function cylinderFigure(): Figure {
  const joints: FigureJoint[] = [
    { name: 'base', position: [0, 0, 0] },
    { name: 'sway', parent: 'base', position: [0, FOOT, 0], hinge: { axis: [0, 0, 1], range: 1 } },
    { name: 'lean', parent: 'sway', position: [0, FOOT, 0], hinge: { axis: [1, 0, 0], range: 1 } },
    { name: 'bend', parent: 'lean', position: [0, MIDDLE, 0], hinge: { axis: [0, 0, 1], range: 2 } },
    { name: 'tip', parent: 'bend', position: [0, HEIGHT, 0] },
  ];
  const names = joints.map((joint) => joint.name);
  const tube = buildLofts(
    [
      {
        axis: 1,
        sections: [
          [0, 0.02, 0, RADIUS, RADIUS],
          [0, HEIGHT - 0.02, 0, RADIUS, RADIUS],
        ],
        caps: [0.02, 0.02],
        joint: 'base',
        handovers: [
          { joint: 'lean', at: FOOT, width: 0.3 },
          { joint: 'bend', at: MIDDLE, width: 0.5 },
        ],
        sides: 40,
      },
    ],
    names,
  );
  const plate = buildLofts(
    [{ axis: 1, sections: [[0, 0.02, 0, 0.22, 0.22]], caps: [0.02, 0.02], joint: 'base', sides: 40 }],
    names,
  );
  return {
    joints,
    parts: [
      { name: 'tube', mesh: tube, color: AMBER, roughness: 0.35 },
      { name: 'plate', mesh: plate, color: GRAPHITE, roughness: 0.5 },
    ],
  };
}
