/** The dot product of two arrays' first `length` numbers. */
export function dot(a: Float64Array, b: Float64Array, length = a.length): number {
  // Four sums, so that the processor need not wait for one addition before the next.
  let first = 0;
  let second = 0;
  let third = 0;
  let fourth = 0;
  let at = 0;
  for (; at + 3 < length; at += 4) {
    first += a[at] * b[at];
    second += a[at + 1] * b[at + 1];
    third += a[at + 2] * b[at + 2];
    fourth += a[at + 3] * b[at + 3];
  }
  for (; at < length; at++) first += a[at] * b[at];
  return first + second + third + fourth;
}

/**
 * Writes the lower triangle of A·Aᵀ, a row after another. `count`, the number of A's rows, must be a multiple of 3:
 * the products are made in blocks of 3 × 3, which reads each number a third as often.
 */
export function multiplyByTranspose(out: Float64Array, a: Float64Array, count: number, width: number): void {
  for (let i = 0; i < count; i += 3) {
    for (let j = 0; j <= i; j += 3) {
      // prettier-ignore
      let s00 = 0, s01 = 0, s02 = 0, s10 = 0, s11 = 0, s12 = 0, s20 = 0, s21 = 0, s22 = 0;
      for (let p = i * width, q = j * width, end = p + width; p < end; p++, q++) {
        const y0 = a[q];
        const y1 = a[q + width];
        const y2 = a[q + 2 * width];
        let x = a[p];
        s00 += x * y0;
        s01 += x * y1;
        s02 += x * y2;
        x = a[p + width];
        s10 += x * y0;
        s11 += x * y1;
        s12 += x * y2;
        x = a[p + 2 * width];
        s20 += x * y0;
        s21 += x * y1;
        s22 += x * y2;
      }
      const top = (i * (i + 1)) / 2 + j;
      const middle = top + i + 1;
      const bottom = middle + i + 2;
      out[top] = s00;
      out[middle] = s10;
      out[middle + 1] = s11;
      out[bottom] = s20;
      out[bottom + 1] = s21;
      out[bottom + 2] = s22;
      if (j === i) continue;
      out[top + 1] = s01;
      out[top + 2] = s02;
      out[middle + 2] = s12;
    }
  }
}

/** Writes a positive definite matrix's Cholesky factor L over the rows of its lower triangle. Rounding takes no pivot below `least`. */
export function factorise(rows: readonly Float64Array[], least = 0): void {
  for (let i = 0; i < rows.length; i++) {
    const row = rows[i];
    for (let j = 0; j < i; j++) row[j] = (row[j] - dot(row, rows[j], j)) / rows[j][j];
    row[i] = Math.sqrt(Math.max(row[i] - dot(row, row, i), least));
  }
}

/** Writes (L·Lᵀ)⁻¹ · values over `values`. */
export function solve(factor: readonly Float64Array[], values: Float64Array): void {
  for (let i = 0; i < factor.length; i++) values[i] = (values[i] - dot(factor[i], values, i)) / factor[i][i];
  for (let i = factor.length - 1; i >= 0; i--) {
    values[i] /= factor[i][i];
    for (let k = 0; k < i; k++) values[k] -= factor[i][k] * values[i];
  }
}
