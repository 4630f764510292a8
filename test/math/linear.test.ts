import fc from 'fast-check';
import { expect, it } from 'vitest';
import { factorise, multiplyByTranspose, solve } from '../../src/math/linear.js';

const numbers = (count: number) =>
  fc.array(fc.double({ min: -3, max: 3, noNaN: true }), { minLength: count, maxLength: count });

it('multiplies a matrix by its transpose, and solves the system that this makes', () => {
  const [count, width] = [9, 5];
  fc.assert(
    fc.property(numbers(count * width), numbers(count), (a, wanted) => {
      const entry = (i: number, j: number) =>
        a.slice(i * width, (i + 1) * width).reduce((sum, value, k) => sum + value * a[j * width + k], 0);
      const packed = new Float64Array((count * (count + 1)) / 2);
      multiplyByTranspose(packed, Float64Array.from(a), count, width);
      const rows = wanted.map((_, i) => packed.subarray((i * (i + 1)) / 2));
      rows.forEach((row, i) => row[i]++);
      const values = Float64Array.from(wanted, (own, i) =>
        wanted.reduce((sum, value, j) => sum + entry(i, j) * value, own),
      );
      factorise(rows);
      solve(rows, values);
      expect(Math.max(...wanted.map((value, i) => Math.abs(values[i] - value)))).toBeLessThan(1e-9);
    }),
  );
});
