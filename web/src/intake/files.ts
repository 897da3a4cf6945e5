const BATCH_FILES = 50;
const BATCH_BYTES = 32 << 20;

export interface Picked {
  /** The file's path within what was dropped or picked. */
  path: string;
  file: File;
}

export const fromInput = (files: FileList): Picked[] =>
  [...files].map((file) => ({ path: file.webkitRelativePath || file.name, file }));

/** Must be called within the drop event: the browser empties `items` after it. */
export async function fromDrop({ items }: DataTransfer): Promise<Picked[]> {
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  return (await Promise.all(entries.map(walk))).flat();
}

async function walk(entry: FileSystemEntry): Promise<Picked[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) =>
      (entry as FileSystemFileEntry).file(resolve, reject),
    );
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: Picked[] = [];
  // A reader hands out a folder's entries a hundred at a time.
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (!some.length) return found;
    for (const picked of (await Promise.all(some.map(walk))).flat()) found.push(picked);
  }
}

/** Paths as the server would see them had it been given the folder itself, less hidden files. */
export function tidy(picked: Picked[]): Picked[] {
  const top = `${picked[0]?.path.split("/")[0]}/`;
  const cut = picked.every(({ path }) => path.startsWith(top)) ? top.length : 0;
  return picked
    .map(({ path, file }) => ({ path: path.slice(cut), file }))
    .filter(({ path }) => !/(^|\/)\./.test(path));
}

export function inBatches(picked: Picked[]): Picked[][] {
  const batches: Picked[][] = [];
  let bytes = 0;
  for (const item of picked) {
    const last = batches.at(-1);
    bytes += item.file.size;
    if (last && last.length < BATCH_FILES && bytes <= BATCH_BYTES) last.push(item);
    else {
      batches.push([item]);
      bytes = item.file.size;
    }
  }
  return batches;
}
