import { readVrm, shapeNamesOf, type Expression, type ShapeBind, type ShapedGltf } from './vrm.js';

/** The blend shapes that stand for a VRM preset in other avatars: VRoid's, then Oculus visemes or ARKit's. */
const USUAL_SHAPES = new Map<string, readonly (readonly string[])[]>(
  Object.entries({
    happy: [['Fcl_ALL_Joy'], ['mouthSmileLeft', 'mouthSmileRight']],
    angry: [['Fcl_ALL_Angry'], ['browDownLeft', 'browDownRight']],
    sad: [['Fcl_ALL_Sorrow'], ['browInnerUp', 'mouthFrownLeft', 'mouthFrownRight']],
    relaxed: [['Fcl_ALL_Fun']],
    surprised: [['Fcl_ALL_Surprised'], ['eyeWideLeft', 'eyeWideRight', 'browInnerUp']],
    aa: [['Fcl_MTH_A'], ['viseme_aa'], ['jawOpen']],
    ih: [['Fcl_MTH_I'], ['viseme_I']],
    ou: [['Fcl_MTH_U'], ['viseme_U'], ['mouthPucker']],
    ee: [['Fcl_MTH_E'], ['viseme_E']],
    oh: [['Fcl_MTH_O'], ['viseme_O'], ['mouthFunnel']],
    blink: [['Fcl_EYE_Close'], ['eyeBlinkLeft', 'eyeBlinkRight']],
    blinkleft: [['Fcl_EYE_Close_L'], ['eyeBlinkLeft']],
    blinkright: [['Fcl_EYE_Close_R'], ['eyeBlinkRight']],
  }),
);

/** Finds what an expression of a Pose moves in one character. Undefined if it has nothing of that name. */
export type ExpressionBinder = (name: string) => Expression | undefined;

/** Looks among a VRM's expressions, then among the blend shapes' own names, then their usual ones. Case is ignored. */
export function expressionBinder(json: ShapedGltf): ExpressionBinder {
  const shapes = new Map<string, ShapeBind[]>();
  json.nodes.forEach(({ mesh }, node) => {
    shapeNamesOf(json.meshes?.[mesh ?? -1]).forEach((name, shape) => {
      // Exporters put the deformer's name in front, as in "blendShape1.jawOpen".
      for (const key of new Set([name, name.slice(name.lastIndexOf('.') + 1)].map((text) => text.toLowerCase())))
        shapes.set(key, [...(shapes.get(key) ?? []), { node, shape, weight: 1 }]);
    });
  });
  const known = new Map<string, Expression>();
  for (const [name, choices] of USUAL_SHAPES) {
    const found = choices.map((names) => names.flatMap((shape) => shapes.get(shape.toLowerCase()) ?? []));
    const binds = found.find((choice) => choice.length > 0);
    if (binds) known.set(name, { name, binary: false, binds });
  }
  for (const [name, binds] of shapes) known.set(name, { name, binary: false, binds });
  for (const expression of readVrm(json)?.expressions ?? []) {
    known.set(expression.name.toLowerCase(), expression).set(expression.name, expression);
  }
  return (name) => known.get(name) ?? known.get(name.toLowerCase());
}

/** How far an expression shows at a given weight, from 0 to 1. */
export function shownWeight(expression: Expression, weight: number): number {
  return expression.binary ? Number(weight > 0.5) : Math.min(1, Math.max(0, weight));
}
