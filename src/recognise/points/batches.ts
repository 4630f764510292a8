/** Characters of text in a batch. What is parsed from it then dies young, which keeps the heap small. */
export const BATCH_LENGTH = 1 << 14;

function* smallBatches(lines: readonly string[]): Generator<string[]> {
  let [start, length] = [0, 0];
  for (let end = 1; end <= lines.length; end++) {
    length += lines[end - 1].length;
    if (length < BATCH_LENGTH && end < lines.length) continue;
    yield lines.slice(start, end);
    [start, length] = [end, 0];
  }
}

export async function* inSmallBatches(batches: AsyncIterable<readonly string[]>): AsyncGenerator<string[]> {
  for await (const lines of batches) yield* smallBatches(lines);
}
