import { ROOT_JOINT } from '../names.js';
import type { Edits } from './edits.js';
import type { Property } from './layer.js';
import type { Scanner } from './scanner.js';
import type { Scene } from './scene.js';

export interface SkeletonReport {
  /** The prim's path. */
  readonly path: string;
  readonly outcome: 'repaired' | 'rooted' | 'jointless';
  /** The arrays that gained an entry for the root. */
  readonly arrays: readonly string[];
}

const IDENTITY = '( (1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, 0), (0, 0, 0, 1) )';
const PER_JOINT = /^(bindTransforms|restTransforms|jointNames|controlRig:retarget(Tags|Transforms))$/;
/** Arrays that can be as long as `joints` only by chance. */
const NOT_PER_JOINT = /^(joints|extent|extentsHint|xformOpOrder|(primvars:)?skel:.*|primvars:display\w+|.*:indices)$/;
const GROUPS = new Set(['Xform', 'Scope', 'SkelRoot', 'Skeleton', 'SkelAnimation', 'BlendShape', 'GeomSubset']);

/** The root's entry in a per-joint array: the value of that type that does nothing. */
function neutralValue({ name, type }: Property): string {
  if (name === 'jointNames') return `"${ROOT_JOINT}"`;
  if (/^(token|string)/.test(type)) return '""';
  if (type.startsWith('asset')) return '@@';
  if (type.startsWith('quat')) return '(1, 0, 0, 0)';
  if (/^(matrix|frame)4/.test(type)) return IDENTITY;
  if (type.startsWith('matrix3')) return '( (1, 0, 0), (0, 1, 0), (0, 0, 1) )';
  if (type.startsWith('matrix2')) return '( (1, 0), (0, 1) )';
  const number = /scale/i.test(name) ? '1' : '0';
  const width = /\D([234])[dfh]?\[/.exec(type)?.[1];
  return width ? `(${new Array<string>(Number(width)).fill(number).join(', ')})` : number;
}

function lacksRoot(joints: readonly string[]): boolean {
  const [first, ...others] = joints.filter((joint) => joint !== '');
  if (first === undefined) return false;
  return !/^\/?root$/i.test(first) || others.some((joint) => !joint.startsWith(`${first}/`));
}

/** Puts a root joint above each skeleton that has none, and makes all that refers to its joints agree. */
export function addRoots(scanner: Scanner, scene: Scene, edits: Edits): SkeletonReport[] {
  const ofType = (type: string): string[] => scene.paths.filter((path) => scene.typeOf(path) === type);
  const jointsOf = (path: string): string[] => scene.properties(path, 'joints').flatMap((list) => edits.strings(list));
  const isRepaired = (path: string): boolean =>
    scene.properties(path, 'joints').some((list) => lacksRoot(edits.strings(list)));

  const decided = new Map<Property, boolean>();
  /** An array can serve several prims, which must agree on whether it changes. */
  const decide = (properties: readonly Property[], changes: boolean): readonly Property[] => {
    for (const property of properties) {
      if (decided.get(property) === !changes) {
        const cause = `"${property.name}" serves both a skeleton that needs a root and one that does not`;
        throw scanner.fault(cause, property.start, 'Give each its own copy, as "usdcat --flatten" does.');
      }
      decided.set(property, changes);
    }
    return changes ? properties : [];
  };

  const repairSkeleton = (path: string): SkeletonReport => {
    const lists = scene.properties(path, 'joints');
    for (const list of lists) decide([list], lacksRoot(edits.strings(list)));
    if (!isRepaired(path)) return { path, outcome: jointsOf(path).length > 0 ? 'rooted' : 'jointless', arrays: [] };
    const counts = lists.map((list) => edits.count(list));
    const arrays = scene.properties(path).filter((property) => {
      if (!property.type.endsWith('[]') || NOT_PER_JOINT.test(property.name)) return false;
      return PER_JOINT.test(property.name) || counts.includes(edits.count(property));
    });
    for (const list of lists) {
      edits.prepend(list, `"${ROOT_JOINT}"`);
      edits.prefix(list, ROOT_JOINT);
    }
    for (const array of arrays) edits.prepend(array, neutralValue(array));
    return { path, outcome: 'repaired', arrays: [...new Set(['joints', ...arrays.map(({ name }) => name)])] };
  };

  const reports = ofType('Skeleton').map(repairSkeleton);
  if (!reports.some(({ outcome }) => outcome === 'repaired')) return reports;
  const skeletons = reports
    .filter(({ outcome }) => outcome !== 'jointless')
    .map(({ path, outcome }) => ({
      repaired: outcome === 'repaired',
      joints: new Set(jointsOf(path)),
      hasRest: scene.properties(path, 'restTransforms').length > 0,
      animations: scene.targets(path, 'skel:animationSource'),
    }));
  /** The skeletons that a list of joints can be meant for. */
  const matching = (joints: readonly string[]): typeof skeletons =>
    skeletons.filter((skeleton) => joints.some((joint) => skeleton.joints.has(joint)));

  for (const path of ofType('SkelAnimation')) {
    const candidates = matching(jointsOf(path));
    const bound = candidates.filter(({ animations }) => animations.includes(path));
    for (const { repaired, hasRest } of bound.length > 0 ? bound : candidates) {
      for (const list of decide(scene.properties(path, 'joints'), repaired)) {
        edits.prefix(list, ROOT_JOINT);
        // An animation may leave a joint out only if the skeleton has a rest pose to fall back on.
        if (hasRest) continue;
        edits.prepend(list, `"${ROOT_JOINT}"`);
        for (const array of scene.properties(path))
          if (/^(translations|rotations|scales)$/.test(array.name)) edits.prepend(array, neutralValue(array));
      }
    }
  }

  const repairBinding = (lists: readonly Property[], indices: readonly Property[], repaired: boolean): void => {
    for (const list of decide(lists, repaired)) edits.prefix(list, ROOT_JOINT);
    for (const array of indices) if (decide([array], repaired && lists.length === 0)[0]) edits.increment(array);
  };
  const unbound: [Property[], Property[]][] = [];
  for (const path of scene.paths) {
    const lists = scene.inherited(path, 'skel:joints');
    const indices = scene.inherited(path, 'primvars:skel:jointIndices');
    if (lists.length + indices.length === 0) continue;
    const targets = scene.targets(path, 'skel:skeleton');
    if (targets.length === 0 || GROUPS.has(scene.typeOf(path))) unbound.push([lists, indices]);
    else for (const target of targets) repairBinding(lists, indices, isRepaired(target));
  }
  // What no mesh of this file binds is bound from elsewhere. It follows the skeletons that it could belong to.
  const isOpen = (property: Property): boolean => !decided.has(property);
  for (const [lists, indices] of unbound) {
    const candidates = lists.length > 0 ? matching(lists.flatMap((list) => edits.strings(list))) : skeletons;
    if (candidates.length === 0 || !candidates.every(({ repaired }) => repaired)) continue;
    repairBinding(lists.filter(isOpen), lists.length > 0 ? [] : indices.filter(isOpen), true);
  }
  return reports;
}
