import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Splitter } from '../../../src/formats/json/splitter.js';

it('gives the same frames as JSON.parse, wherever the text is divided', () => {
  fc.assert(
    fc.property(
      fc.array(fc.jsonValue({ maxDepth: 3 })),
      fc.boolean(),
      fc.integer({ min: 1, max: 9 }),
      fc.nat(2),
      (frames, wrapped, step, indent) => {
        const text = JSON.stringify(wrapped ? { note: 'a "quoted" \\', frames, fps: 30 } : frames, undefined, indent);
        const splitter = new Splitter((line, why) => new Error(`${line}: ${why}`));
        const pieces = Array.from({ length: Math.ceil(text.length / step) }, (_, index) =>
          splitter.add(text.slice(index * step, (index + 1) * step)),
        ).flat();
        const found = pieces.filter(({ key }) => key === undefined).map((piece) => JSON.parse(piece.text));
        expect(JSON.stringify(found)).toBe(JSON.stringify(frames));
        expect(pieces.flatMap(({ key }) => key ?? [])).toEqual(wrapped ? ['note', 'fps'] : []);
        expect([splitter.isOpen, splitter.line]).toEqual([false, text.split('\n').length]);
      },
    ),
  );
});
