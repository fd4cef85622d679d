// Memory images, which the core reads in place, a few bytes at a time.

import { refuse } from "./errors.ts";

/** A file that can be read without waiting, as a walk needs. The command's files are such. */
export interface RandomAccessFile {
  size: number;
  /** It fills all of `buffer`, or throws. */
  readInto(offset: number, buffer: Uint8Array): void;
}

interface WorkerScope {
  FileReaderSync?: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };
}

export function randomAccessTo(file: Blob | RandomAccessFile): RandomAccessFile {
  if ("readInto" in file) return file;
  const reader = new (
    (globalThis as WorkerScope).FileReaderSync ??
    refuse(
      "Reading a memory image needs a worker, which this page may not start.",
      "Use another copy of Pagewalk, or its command.",
    )
  )();
  return {
    size: file.size,
    readInto: (offset, buffer) =>
      buffer.set(new Uint8Array(reader.readAsArrayBuffer(file.slice(offset, offset + buffer.length)))),
  };
}
