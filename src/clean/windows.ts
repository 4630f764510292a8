export interface Timed {
  /** Seconds. It never falls. */
  readonly time: number;
}

/** An item, among all that lie within some seconds of it. */
export interface Window<Item> {
  readonly items: readonly Item[];
  readonly at: number;
}

/** A window holds no more than this many items on each side, whatever their times say. */
const MOST_ITEMS = 256;

/** Each item in turn with those around it. Memory does not grow with their number. */
export async function* windowsOf<Item extends Timed>(
  stream: AsyncIterable<Item>,
  reach: number,
): AsyncGenerator<Window<Item>> {
  const items: Item[] = [];
  let at = 0;
  const advance = (): void => {
    for (at++; at < items.length && (items[at].time - items[0].time > reach || at > MOST_ITEMS); at--) items.shift();
  };
  for await (const item of stream) {
    items.push(item);
    for (; item.time - items[at].time > reach || items.length - at > MOST_ITEMS; advance()) yield { items, at };
  }
  for (; at < items.length; advance()) yield { items, at };
}
