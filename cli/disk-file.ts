import { closeSync, openSync, readSync } from "node:fs";
import type { RandomAccessFile } from "../lib/engine/images.ts";

/** A file that is read only as it is needed. Node's own `openAsBlob` always waits, and loses the upper bits of a size. */
export class DiskFile extends File implements RandomAccessFile {
  readonly #path: string;

  constructor(path: string, size: number, name = path) {
    super([], name);
    this.#path = path;
    Object.defineProperty(this, "size", { value: size });
  }

  readInto(offset: number, buffer: Uint8Array): void {
    const descriptor = openSync(this.#path, "r");
    try {
      if (readSync(descriptor, buffer, 0, buffer.length, offset) < buffer.length)
        throw new Error("The file has shrunk.");
    } finally {
      closeSync(descriptor);
    }
  }

  override slice = (start = 0, end = this.size): Blob => {
    const bytes = new Uint8Array(Math.max(0, Math.min(end, this.size) - start));
    this.readInto(start, bytes);
    return new Blob([bytes]);
  };

  override arrayBuffer = (): Promise<ArrayBuffer> => this.slice().arrayBuffer();

  renamed(name: string): DiskFile {
    return new DiskFile(this.#path, this.size, name);
  }
}
