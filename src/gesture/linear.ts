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

/** Writes a positive definite matrix's Cholesky factor L over the rows of its lower triangle. */
export function factorise(rows: readonly Float64Array[]): void {
  for (let i = 0; i < rows.length; i++) {
    const row = rows[i];
    for (let j = 0; j < i; j++) row[j] = (row[j] - dot(row, rows[j], j)) / rows[j][j];
    row[i] = Math.sqrt(row[i] - dot(row, row, i));
  }
}

/** Writes L⁻¹ · values over `values`. */
export function solveLower(factor: readonly Float64Array[], values: Float64Array): void {
  for (let i = 0; i < factor.length; i++) values[i] = (values[i] - dot(factor[i], values, i)) / factor[i][i];
}

/** Writes (L·Lᵀ)⁻¹ · values over `values`. */
export function solve(factor: readonly Float64Array[], values: Float64Array): void {
  solveLower(factor, values);
  for (let i = factor.length - 1; i >= 0; i--) {
    values[i] /= factor[i][i];
    for (let k = 0; k < i; k++) values[k] -= factor[i][k] * values[i];
  }
}
