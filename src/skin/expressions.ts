import { clamp } from '../math/scalars.js';
import { PRESETS_FROM_SHAPES } from '../body/face-presets.js';
import { readVrm, shapeBind, shapeNamesOf, type Expression, type ShapeBind, type ShapedGltf, type Vrm } from './vrm.js';
import { EXPRESSION_PRESETS } from './vrm-names.js';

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

const moves = (binds: readonly ShapeBind[] = []): boolean => binds.some(({ empty }) => !empty);

/** Finds what an expression of a Pose moves in one character. Undefined if it has nothing of that name. */
export type ExpressionBinder = (name: string) => Expression | undefined;

/** Looks among a VRM's expressions, then among the blend shapes' own names, then their usual ones. Case is ignored. */
export function expressionBinder(json: ShapedGltf): ExpressionBinder {
  const shapes = new Map<string, ShapeBind[]>();
  json.nodes.forEach(({ mesh }, node) => {
    shapeNamesOf(json.meshes?.[mesh ?? -1]).forEach((name, shape) => {
      // Exporters put the deformer's name in front, as in "blendShape1.jawOpen", and some shorten the side to "_L".
      const bare = name.slice(name.lastIndexOf('.') + 1);
      const spelt = bare.replace(/_L$/, 'Left').replace(/_R$/, 'Right');
      for (const key of new Set([name, bare, spelt].map((text) => text.toLowerCase())))
        shapes.set(key, [...(shapes.get(key) ?? []), shapeBind(json, node, shape, 1)]);
    });
  });
  const known = new Map<string, Expression>();
  for (const [name, choices] of USUAL_SHAPES) {
    const found = choices.map((names) => names.flatMap((shape) => shapes.get(shape.toLowerCase()) ?? []));
    const binds = found.find((choice) => moves(choice));
    if (binds) known.set(name, { name, binary: false, binds });
  }
  for (const [name, binds] of shapes) known.set(name, { name, binary: false, binds });
  for (const expression of readVrm(json)?.expressions ?? []) {
    known.set(expression.name.toLowerCase(), expression).set(expression.name, expression);
  }
  return (name) => known.get(name) ?? known.get(name.toLowerCase());
}

/** What rounding leaves of a preset. Even that much could stop a VRM's blinks. */
const LEFTOVER = 0.02;

/**
 * A face comes both as ARKit's shapes and as VRM's presets, and a character that has both would show it twice. So each
 * preset keeps only what the shapes do not show, such as an emotion that a performer has switched on.
 */
export function withoutRepeats(
  weights: ReadonlyMap<string, number>,
  find: ExpressionBinder,
): ReadonlyMap<string, number> {
  const repeated = PRESETS_FROM_SHAPES.filter(
    ([preset, shape]) => weights.has(preset) && weights.has(shape) && moves(find(shape)?.binds),
  );
  if (repeated.length === 0) return weights;
  const kept = new Map(weights);
  for (const [preset, , weightFrom] of repeated) {
    const rest = (weights.get(preset) ?? 0) - weightFrom((shape) => weights.get(shape) ?? 0);
    kept.set(preset, rest < LEFTOVER ? 0 : rest);
  }
  return kept;
}

/**
 * Returns what fits weights to another program's copy of a VRM, which knows only the expressions that the file
 * declares, and only as it spells them. For any other character they stay as they are.
 */
export function vrmWeightsFor(
  vrm: Vrm | undefined,
): (weights: ReadonlyMap<string, number>) => ReadonlyMap<string, number> {
  const declared = new Map(vrm?.expressions.map((expression) => [expression.name.toLowerCase(), expression]));
  const exact = new Set(vrm?.expressions.map(({ name }) => name));
  const find: ExpressionBinder = (name) => declared.get(name.toLowerCase());
  const spell = (name: string): string =>
    exact.has(name) || EXPRESSION_PRESETS.has(name) ? name : (find(name)?.name ?? name);
  return (weights) => new Map([...withoutRepeats(weights, find)].map(([name, weight]) => [spell(name), weight]));
}

/** How far an expression shows at a given weight, from 0 to 1. */
export function shownWeight(expression: Expression, weight: number): number {
  return expression.binary ? Number(weight > 0.5) : clamp(weight, 0, 1);
}
