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
    const { size, work, reduced, solution, held, columns, counts } = this;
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
      for (let j = i + 1; j < size; j++) if (work[row + j] !== 0 && held[j] === 0) columns[end++] = j;
      counts[i] = end - row;
      const inverse = 1 / work[row + i];
      for (let a = row; a < end; a++) {
        const j = columns[a];
        const factor = work[row + j] * inverse;
        const below = j * size;
        reduced[j] -= factor * reduced[i];
        for (let b = a; b < end; b++) work[below + columns[b]] -= factor * work[row + columns[b]];
      }
    }
    for (let i = size - 1; i >= 0; i--) {
      if (held[i] === 1) continue;
      const row = i * size;
      let sum = reduced[i];
      for (let a = row; a < row + counts[i]; a++) sum -= work[row + columns[a]] * solution[columns[a]];
      solution[i] = sum / work[row + i];
    }
  }
}
