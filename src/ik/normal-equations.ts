/**
 * A symmetric positive definite system, some of whose unknowns can be held at given values. Elimination skips zeros,
 * so a tree whose unknowns come leaves first costs little more than its limbs would apart.
 */
export class NormalEquations {
  /** Row by row; only the upper triangle is used. */
  readonly matrix: Float64Array;
  readonly right: Float64Array;
  readonly solution: Float64Array;
  /** 1 where `solution` is given. */
  readonly held: Uint8Array;
  private readonly work: Float64Array;
  private readonly reduced: Float64Array;
  private readonly inverses: Float64Array;
  /** For each row, the later columns that are not zero, and how many they are. */
  private readonly columns: Int32Array;
  private readonly counts: Int32Array;

  constructor(readonly size: number) {
    this.matrix = new Float64Array(size * size);
    this.work = new Float64Array(size * size);
    this.columns = new Int32Array(size * size);
    this.counts = new Int32Array(size);
    this.right = new Float64Array(size);
    this.reduced = new Float64Array(size);
    this.inverses = new Float64Array(size);
    this.solution = new Float64Array(size);
    this.held = new Uint8Array(size);
  }

  clear(): void {
    this.matrix.fill(0);
    this.right.fill(0);
  }

  /** How fast the cost falls as one unknown rises, at the point `at`. */
  pullOn(i: number, at: Float64Array): number {
    const { size, matrix } = this;
    let pull = this.right[i];
    for (let j = 0; j < size; j++) pull -= matrix[j < i ? j * size + i : i * size + j] * at[j];
    return pull;
  }

  solve(): void {
    const { size, work, reduced, solution, held, columns, counts, inverses } = this;
    work.set(this.matrix);
    reduced.set(this.right);
    for (let i = 0; i < size; i++) {
      if (held[i] === 0) continue;
      for (let j = 0; j < size; j++) reduced[j] -= work[j < i ? j * size + i : i * size + j] * solution[i];
    }
    for (let i = 0; i < size; i++) {
      if (held[i] === 1) continue;
      const row = i * size;
      let end = row;
      const inverse = 1 / work[row + i];
      // The row is packed to its own start, which nothing reads any more.
      for (let j = i + 1; j < size; j++) {
        const value = work[row + j];
        if (value === 0 || held[j] === 1) continue;
        work[end] = value;
        columns[end++] = j;
      }
      inverses[i] = inverse;
      counts[i] = end - row;
      // Two rows at a time, which halves the reads. What lands below the diagonal is never used.
      for (let a = row; a < end; a += 2) {
        const next = Math.min(a + 1, end - 1);
        const first = work[a] * inverse;
        const second = next === a ? 0 : work[next] * inverse;
        const firstRow = columns[a] * size;
        const secondRow = columns[next] * size;
        reduced[columns[a]] -= first * reduced[i];
        reduced[columns[next]] -= second * reduced[i];
        for (let b = a; b < end; b++) {
          const column = columns[b];
          const value = work[b];
          work[firstRow + column] -= first * value;
          work[secondRow + column] -= second * value;
        }
      }
    }
    for (let i = size - 1; i >= 0; i--) {
      if (held[i] === 1) continue;
      const row = i * size;
      let sum = reduced[i];
      for (let a = row; a < row + counts[i]; a++) sum -= work[a] * solution[columns[a]];
      solution[i] = sum * inverses[i];
    }
  }
}
