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

/** Less hidden files, and zips inside a folder, which an import would pass over. */
export const tidy = (picked: Picked[]) =>
  picked.filter(({ path }) => !/(^|\/)\.|\/.*\.zip$/i.test(path));

/** One request: several whole files, or one piece of a large file from `offset` on. */
export interface Batch {
  offset: number;
  bytes: number;
  parts: { path: string; data: Blob }[];
}

export function inBatches(picked: Picked[]): Batch[] {
  const batches: Batch[] = [];
  let open: Batch | undefined;
  for (const { path, file } of picked) {
    if (file.size > BATCH_BYTES) {
      for (let offset = 0; offset < file.size; offset += BATCH_BYTES) {
        const data = file.slice(offset, offset + BATCH_BYTES);
        batches.push({ offset, bytes: data.size, parts: [{ path, data }] });
      }
      continue;
    }
    if (!open || open.parts.length === BATCH_FILES || open.bytes + file.size > BATCH_BYTES) {
      open = { offset: 0, bytes: 0, parts: [] };
      batches.push(open);
    }
    open.parts.push({ path, data: file });
    open.bytes += file.size;
  }
  return batches;
}
