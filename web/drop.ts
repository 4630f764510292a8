// Files and folders that a person drops or opens, on their way to the service.
import { signal } from '@preact/signals';
import type { DropResult } from '../src/protocol/show.js';
import { post } from './api.js';
import { note, reportTrouble } from './state.js';
import { isVideo, openVideo } from './webcam/video.js';

/** A file with its path from the top of the drop. */
type Placed = readonly [path: string, file: File];

/** The name of the file that is being sent. */
export const sending = signal<string | undefined>(undefined);

async function filesIn(entry: FileSystemEntry): Promise<Placed[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [[entry.fullPath.slice(1), file]];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: Placed[] = [];
  // A folder comes a hundred entries at a time.
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (some.length === 0) return files;
    for (const inner of some) if (!inner.name.startsWith('.')) files.push(...(await filesIn(inner)));
  }
}

/** They go as one drop, so that a robot finds its meshes. A bad file is named, and costs no other. */
async function send(all: readonly Placed[], as?: 'recording'): Promise<void> {
  const saveTake = async (name: string, frames: Blob): Promise<boolean> =>
    (await post(`api/take?${new URLSearchParams({ name })}`, frames)) !== undefined;
  for (const [path, file] of all) if (isVideo(file) && !path.includes('/')) openVideo(file, saveTake);
  const drop = String(Math.random());
  const faults: string[] = [];
  const onFault = (message: string | undefined): void => void faults.push(message ?? '');
  let arrived = false;
  for (const [name, file] of all.filter(([, one]) => !isVideo(one))) {
    sending.value = file.name;
    if (await post(`api/file?${new URLSearchParams({ name, drop })}`, file, onFault)) arrived = true;
  }
  sending.value = undefined;
  const query = new URLSearchParams({ drop, ...(as && { as }) });
  const result = arrived ? await post<DropResult>(`api/drop?${query}`, new Blob(), onFault) : undefined;
  reportTrouble('drop', [...new Set([...faults, ...(result?.faults ?? [])])].filter(Boolean).join('\n') || undefined);
  if (result?.notes.length) note.value = { text: result.notes.join('\n') };
}

export function openDropped({ items }: DataTransfer, as?: 'recording'): void {
  // The items must be asked before the event ends.
  const found = [...items].map((item): Promise<Placed[]> => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? filesIn(entry) : Promise.resolve(file ? [[file.name, file]] : []);
  });
  Promise.all(found).then(
    (lists) => send(lists.flat(), as),
    () => reportTrouble('drop', 'The browser could not read that folder. Drop it as a zip.'),
  );
}

export function askForFiles({ folder = false } = {}): void {
  const input = Object.assign(document.createElement('input'), {
    type: 'file',
    multiple: true,
    webkitdirectory: folder,
  });
  input.onchange = () =>
    void send([...(input.files ?? [])].map((file) => [file.webkitRelativePath || file.name, file]));
  input.click();
}
