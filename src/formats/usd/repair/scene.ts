import { posix } from 'node:path';
import { remembered } from '../../mesh/mesh.js';
import { targetsOf, type Layer, type PrimSpec, type Property } from './layer.js';
import type { Scanner } from './scanner.js';

/** Far more than real files have. It ends cycles of references. */
const MOST_SOURCES = 64;

function* selfAndAncestors(path: string): Generator<string> {
  for (let at = path; at !== '/'; at = posix.dirname(at)) yield at;
}

/** As much of USD's composition as one file needs: overs, all variants at once, and arcs within the file. */
export class Scene {
  private readonly byPath = new Map<string, PrimSpec[]>();
  private readonly composed = new Map<string, PrimSpec[]>();

  constructor(
    private readonly scanner: Scanner,
    layer: Layer,
  ) {
    for (const spec of layer.specs) remembered(this.byPath, spec.path, () => []).push(spec);
  }

  get paths(): string[] {
    return [...this.byPath.keys()];
  }

  typeOf(path: string): string {
    return this.specsOf(path).find((spec) => spec.type !== '')?.type ?? '';
  }

  /** The prim's properties that have a value, or those of one name. */
  properties(path: string, name?: string): Property[] {
    const all = this.specsOf(path).flatMap((spec) => spec.properties);
    return all.filter((property) => property.values.length > 0 && (name === undefined || property.name === name));
  }

  /** UsdSkel's bindings pass down the tree: the nearest prim that has one decides. */
  inherited(path: string, name: string): Property[] {
    for (const at of selfAndAncestors(path)) {
      const found = this.properties(at, name);
      if (found.length > 0) return found;
    }
    return [];
  }

  /** What an inherited relationship points at. */
  targets(path: string, name: string): string[] {
    for (const at of selfAndAncestors(path)) {
      const targets = this.specsOf(at).flatMap((spec) =>
        spec.properties
          .flatMap((property) => (property.name === name ? property.values : []))
          .flatMap((value) => targetsOf(this.scanner, value, spec.path)),
      );
      if (targets.length > 0) return targets;
    }
    return [];
  }

  private specsOf(path: string): PrimSpec[] {
    let specs = this.composed.get(path);
    if (specs) return specs;
    const sources = new Set([path]);
    for (const source of sources) {
      for (const at of selfAndAncestors(source)) {
        for (const arc of (this.byPath.get(at) ?? []).flatMap((spec) => spec.arcs))
          if (sources.size < MOST_SOURCES) sources.add(arc + source.slice(at.length));
      }
    }
    specs = [...sources].flatMap((source) => this.byPath.get(source) ?? []);
    this.composed.set(path, specs);
    return specs;
  }
}
