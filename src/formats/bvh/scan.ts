import { InputError } from '../../errors.js';
import { SAMPLE_COUNT } from '../../recognise/humanoid/clip-recording.js';
import type { ByteSource } from '../bytes.js';
import { isCutNumber } from '../cut-number.js';
import { streamLines } from '../text.js';
import { HierarchyParser, readNumber, type BvhNode } from './hierarchy.js';
import { isRow, RowScanner } from './rows.js';

/** What one pass through a BVH file finds. */
export interface BvhFile {
  readonly nodes: readonly BvhNode[];
  /** The numbers in a frame. */
  readonly width: number;
  /** As the header has them; NaN where it does not. */
  readonly statedFrames: number;
  readonly frameTime: number;
  /** The line on which the first frame starts, counting from 1. */
  readonly firstLine: number;
  /** More than 1 where a frame is wrapped over several lines. */
  readonly linesPerFrame: number;
  /** Whole frames. */
  readonly frameCount: number;
  /** Whether part of a frame follows them. */
  readonly isCut: boolean;
  /** The rows of the first two frames, and of others from all through the file. */
  readonly samples: readonly string[];
}

/** Counts frames, and keeps a bounded, evenly spread choice of them. It reads the numbers of only the first and last. */
class FrameCounter {
  linesPerFrame = 0;
  count = 0;
  samples: { index: number; row: string }[] = [];
  private stride = 1;
  private pending: string[] = [];
  private numbersInFirst = 0;
  private last = '';

  constructor(private readonly scanner: RowScanner) {}

  add(row: string): void {
    this.pending.push(row);
    if (this.linesPerFrame === 0) {
      this.numbersInFirst = this.scanner.scan(row, this.numbersInFirst);
      const width = this.scanner.values.length;
      if (this.numbersInFirst < width && this.scanner.badWord === undefined) return;
      // Lines that do not add up to a frame are frames of the wrong width, which reading them will report.
      const rows = this.pending.splice(0);
      this.linesPerFrame = this.numbersInFirst === width ? rows.length : 1;
      return rows.forEach((each) => this.add(each));
    }
    if (this.pending.length < this.linesPerFrame) return;
    this.last = this.pending.splice(0).join(' ');
    // Copied, because a slice keeps the whole piece of the file alive.
    if (this.isKept(this.count)) this.samples.push({ index: this.count, row: Buffer.from(this.last).toString() });
    this.count++;
    if (this.samples.length < 1.5 * SAMPLE_COUNT) return;
    this.stride *= 2;
    this.samples = this.samples.filter(({ index }) => this.isKept(index));
  }

  /** Drops an unfinished last frame, and says whether there was one. */
  finish(isUnended: boolean): boolean {
    if (this.pending.length > 0 || this.count === 0) return this.pending.length > 0;
    const isFull = this.scanner.scan(this.last) >= this.scanner.values.length;
    if (isFull && !(isUnended && this.endsInCut())) return false;
    this.count--;
    this.samples = this.samples.filter(({ index }) => index < this.count);
    return true;
  }

  private endsInCut(): boolean {
    const lastNumber = (row: string): string => /[^\s;]*(?=\s*$)/.exec(row.slice(-40))?.[0] ?? '';
    const above = this.samples.filter(({ index }) => index < this.count - 1).map(({ row }) => lastNumber(row));
    return /\S/.test(this.last.slice(-1)) && isCutNumber(lastNumber(this.last), above);
  }

  private isKept(index: number): boolean {
    return index === 1 || index % this.stride === 0;
  }
}

export async function scanBvh(source: ByteSource): Promise<BvhFile> {
  const parser = new HierarchyParser(source.name);
  const header = { statedFrames: NaN, frameTime: NaN, firstLine: 0, width: 0 };
  let counter: FrameCounter | undefined;
  let inMotion = false;
  let line = 0;
  let isUnended = false;
  for await (const lines of streamLines(source, () => (isUnended = true))) {
    for (const row of lines) {
      line++;
      if (!isRow(row)) continue;
      if (counter) {
        counter.add(row);
        continue;
      }
      if (!inMotion) {
        inMotion = parser.isComplete && /^\s*MOTION\b/i.test(row);
        if (!inMotion) parser.read(row, line);
      } else {
        const [, key, value] = /^\s*(frames|frame[\s;]*time)[\s:;]*([^\s;]*)/i.exec(row) ?? [];
        if (key) header[/time/i.test(key) ? 'frameTime' : 'statedFrames'] = readNumber(value);
        else {
          header.firstLine = line;
          header.width = parser.nodes.reduce((sum, node) => sum + node.channels.length, 0);
          counter = new FrameCounter(new RowScanner(header.width, row));
          counter.add(row);
        }
      }
    }
  }
  if (!parser.isComplete) {
    const cause = parser.nodes.length > 0 ? 'it ends in the middle of its hierarchy' : 'it has no ROOT joint';
    throw new InputError({ file: source.name, place: `line ${line}`, cause, remedy: 'Export or copy it again.' });
  }
  const isCut = counter?.finish(isUnended) ?? false;
  return {
    ...header,
    nodes: parser.nodes,
    linesPerFrame: counter?.linesPerFrame ?? 1,
    frameCount: counter?.count ?? 0,
    isCut,
    samples: counter?.samples.map(({ row }) => row) ?? [],
  };
}
