import { InputError } from '../../errors.js';
import type { ByteSource } from '../bytes.js';
import { cutShortWarning, newTopic } from '../ros/message-log.js';
import type { Block, LoggedMessage, MessageLog, Topic } from '../ros/message-log.js';
import { MARKERS_TYPE, STRING_TYPE, TF_TYPE, toRosTime } from '../../recognise/ros/messages.js';
import { SqliteFile, type Row, type Value } from './sqlite-file.js';

const SCHEMA_PAGE = 1;
/** Other messages, such as pictures, are not fetched from their overflow pages. */
const WANTED_TYPES: readonly string[] = [TF_TYPE, MARKERS_TYPE, STRING_TYPE];

async function readTable(file: SqliteFile, root: number): Promise<{ id: number; values: readonly Value[] }[]> {
  const rows: Row[] = [];
  for (const leaf of await file.leavesOf(root)) rows.push(...(await file.rowsOn(leaf)));
  const table = [];
  for (const row of rows) table.push({ id: row.id, values: await row.values() });
  return table;
}

const isMessage = ({ leading: [, topic, stamp] }: Row): boolean =>
  typeof topic === 'bigint' && typeof stamp === 'bigint';
const textOf = (value: Value | undefined): string => (typeof value === 'string' ? value : '');

function onlyDamage(error: unknown): undefined {
  if (error instanceof RangeError) return undefined;
  throw error;
}

/** Opens a ROS 2 bag in SQLite: a table of topics, and one of messages with a topic, a time and the data. */
export async function openDb3Log(source: ByteSource): Promise<MessageLog> {
  const refuse = (cause: string, remedy: string): never => {
    throw new InputError({ file: source.name, cause, remedy });
  };
  const broken = (error: unknown): never =>
    onlyDamage(error) ?? refuse('its list of tables or topics is damaged or cut short', 'Copy it again.');
  const file = await SqliteFile.open(source).catch(broken);
  const tables = await readTable(file, SCHEMA_PAGE).catch(broken);
  const rootOf = (name: string): number =>
    Number(
      tables.find(({ values }) => values[0] === 'table' && values[1] === name)?.values[3] ??
        refuse(
          `it is an SQLite database with no table "${name}", so not a ROS 2 bag`,
          "Name a bag's folder or its .db3 file.",
        ),
    );
  const topics = new Map<number, Topic>();
  for (const { id, values } of await readTable(file, rootOf('topics')).catch(broken))
    topics.set(id, newTopic(textOf(values[1]), textOf(values[2]), textOf(values[3])));

  const warnings = new Set<string>();
  const listed = file.isCut ? undefined : await file.leavesOf(rootOf('messages')).catch(onlyDamage);
  if (!listed)
    warnings.add(
      file.isCut
        ? cutShortWarning(`byte ${source.size}`)
        : 'its table of messages is damaged, and what is left of it plays',
    );
  // A recorder only appends, so without the table's tree the order of the pages will do.
  const pages = listed ?? Array.from({ length: file.pageCount }, (_, index) => index + 1);

  async function readPage(page: number, messages: LoggedMessage[]): Promise<void> {
    for (const row of (await file.rowsOn(page)).filter(isMessage)) {
      const topic = topics.get(Number(row.leading[1]));
      if (!topic || !WANTED_TYPES.includes(topic.type)) continue;
      const [, , stamp, data] = await row.values();
      if (typeof stamp === 'bigint' && data instanceof Uint8Array)
        messages.push({ topic, arrival: toRosTime(stamp), data });
    }
  }

  async function* blocks(from = 0): AsyncGenerator<Block> {
    for (let index = from; index < pages.length; index++) {
      const place = `page ${pages[index]}`;
      const messages: LoggedMessage[] = [];
      await readPage(pages[index], messages).catch((error: unknown) => {
        onlyDamage(error);
        if (listed) warnings.add(`${place} is damaged, and was left out`);
      });
      yield { next: index + 1, place, messages };
    }
  }
  return { name: source.name, format: 'ROS 2 bag (SQLite)', topics, warnings, blocks };
}
