import { InputError } from '../../errors.js';
import { LIMITS } from '../../limits.js';
import { NodeKind, type NodeDescription } from '../../rig/rig.js';

/** A joint, or an End Site (a fixed node). Channels 0 to 2 move along x, y and z; 3 to 5 turn about them; 6 to 8 scale. */
export interface BvhNode extends NodeDescription {
  translation: [number, number, number];
  readonly channels: number[];
}

const CHANNELS = ['position', 'rotation', 'scale'].flatMap((kind) => ['x', 'y', 'z'].map((axis) => axis + kind));

/** A number that may have a decimal comma; NaN for anything else. */
export function readNumber(word: string | undefined): number {
  return word !== undefined && /^[-+]?[\d.,]+(e[-+]?\d+)?$/i.test(word) ? Number(word.replace(',', '.')) : NaN;
}

/** Reads the HIERARCHY section a line at a time. What comes before the first ROOT is passed over. */
export class HierarchyParser {
  readonly nodes: BvhNode[] = [];
  private readonly open: number[] = [];
  private readonly names = new Set<string>();
  /** Whether a joint has been named and its brace has yet to come. */
  private awaitsBrace = false;
  private line = 0;

  constructor(private readonly file: string) {}

  get isComplete(): boolean {
    return this.nodes.length > 0 && this.open.length === 0 && !this.awaitsBrace;
  }

  read(text: string, line: number): void {
    this.line = line;
    if (this.nodes.length === 0 && !/^\s*(HIERARCHY\s+)?ROOT\b/i.test(text)) return;
    for (const part of text.replace(/^\s*HIERARCHY\b/i, '').split(/([{}])/)) {
      const words = part.split(/[\s;]+/).filter(Boolean);
      while (words.length > 0) this.readStatement(words);
    }
  }

  refuse(cause: string, remedy = 'Correct it there, or export the file again.'): never {
    throw new InputError({ file: this.file, place: `line ${this.line}`, cause, remedy });
  }

  /** Takes one statement from the front of `words`. */
  private readStatement(words: string[]): void {
    const [word] = words.splice(0, 1);
    const keyword = word.toUpperCase();
    if (/^(#|\/\/)/.test(word)) return void words.splice(0);
    if (this.awaitsBrace !== (keyword === '{')) {
      this.refuse(this.awaitsBrace ? 'a "{" is missing before this line' : 'this "{" follows no joint');
    }
    if (keyword === 'ROOT') return this.addNode(words.splice(0).join(' '), -1, NodeKind.free);
    if (keyword === '{') {
      this.awaitsBrace = false;
      if (this.open.push(this.nodes.length - 1) > LIMITS.nestingDepth) {
        this.refuse(`its joints are nested deeper than the limit of ${LIMITS.nestingDepth}`);
      }
      return;
    }
    const parent = this.open.at(-1) ?? this.refuse(`"${word.slice(0, 40)}" stands where ROOT or MOTION should`);
    const node = this.nodes[parent];
    if (keyword === '}') this.open.pop();
    else if (keyword === 'JOINT') this.addNode(words.splice(0).join(' '), parent, NodeKind.free);
    else if (keyword === 'OFFSET') this.readOffset(node, words);
    else if (keyword === 'CHANNELS') this.readChannels(node, words);
    else if (keyword === 'END' || keyword === 'ENDSITE') {
      words.length = 0;
      this.addNode(`${node.name}_End`, parent, NodeKind.fixed);
    } else if (keyword === 'MOTION') this.refuse(`the joint "${node.name}" has no closing "}"`);
    else this.refuse(`"${word.slice(0, 40)}" is not a word of a BVH hierarchy`);
  }

  private addNode(wanted: string, parent: number, kind: NodeKind): void {
    if (this.nodes.length >= LIMITS.rigNodes) this.refuse(`it has more than the limit of ${LIMITS.rigNodes} joints`);
    let name = wanted || `joint_${this.nodes.length}`;
    while (this.names.has(name)) name += `_${this.nodes.length}`;
    this.names.add(name);
    this.nodes.push({ name, parent, kind, translation: [0, 0, 0], channels: [] });
    this.awaitsBrace = true;
  }

  private readOffset(node: BvhNode, words: string[]): void {
    const [x, y, z] = [0, 1, 2].map(() => readNumber(words.shift()));
    if (!Number.isFinite(x + y + z)) this.refuse(`the OFFSET of "${node.name}" is not three numbers`);
    node.translation = [x, y, z];
  }

  private readChannels(node: BvhNode, words: string[]): void {
    // The rows follow the order of the CHANNELS lines, and are read in the order of the joints.
    if (node !== this.nodes.at(-1) || node.channels.length > 0)
      this.refuse(`these CHANNELS of "${node.name}" come too late`);
    const count = readNumber(words.shift());
    if (!Number.isInteger(count) || count < 0 || count > Math.min(words.length, CHANNELS.length)) {
      this.refuse(`the CHANNELS of "${node.name}" are not a count followed by that many names`);
    }
    for (const name of words.splice(0, count)) {
      const channel = CHANNELS.indexOf(name.toLowerCase());
      if (channel < 0) this.refuse(`"${name.slice(0, 40)}" is not a channel`, 'Channels are Xposition to Zrotation.');
      node.channels.push(channel);
    }
  }
}
