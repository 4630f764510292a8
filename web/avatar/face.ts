import * as THREE from 'three';
import { expressionBinder, shownWeight, withoutRepeats } from '../../src/skin/expressions.js';
import type { LoadedAvatar } from './load.js';

/** Returns a function that shows expression weights: through a VRM's own expressions, or else on blend shapes. */
export function createFace({ json, nodes, vrm }: LoadedAvatar): (weights: ReadonlyMap<string, number>) => void {
  const find = expressionBinder(json);
  const manager = vrm?.expressionManager;
  // A node with several primitives is a group of meshes.
  const influences = nodes.map((node) =>
    [node, ...node.children.filter((child) => !nodes.includes(child))].flatMap((part) =>
      part instanceof THREE.Mesh && part.morphTargetInfluences ? [part.morphTargetInfluences] : [],
    ),
  );
  const rest = influences.flat().map((values) => ({ values, atRest: [...values] }));

  return (given) => {
    const weights = withoutRepeats(given, find);
    for (const { values, atRest } of rest)
      for (let shape = 0; shape < values.length; shape++) values[shape] = atRest[shape];
    manager?.resetValues();
    for (const [name, weight] of weights) manager?.setValue(find(name)?.name ?? name, weight);
    manager?.update();
    for (const [name, weight] of weights) {
      const expression = find(name);
      if (!expression || manager?.getExpression(expression.name)) continue;
      for (const bind of expression.binds) {
        for (const values of influences[bind.node])
          values[bind.shape] = Math.min(1, values[bind.shape] + bind.weight * shownWeight(expression, weight));
      }
    }
  };
}
