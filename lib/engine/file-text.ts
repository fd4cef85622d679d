// Files as text: plain or gzipped, whole or in pieces.
import { getBOMEncoding, legacyHookDecode } from "@exodus/bytes/encoding-browser.js";
import { refuse } from "./errors.ts";

interface Limit {
  bytes: number;
  text: string;
  hint: string;
}

/** The core refuses more than this too; checking first spares reading a vast file. */
const wholeFile: Limit = { bytes: 32 * 2 ** 20, text: "32 MiB", hint: "Check that it is a scenario." };
const trace: Limit = { bytes: 2 ** 31, text: "2 GiB", hint: "Keep a part of it, as with `head`." };

const pieceBytes = 2 ** 20;
/** Small, so that the rate of unpacking is known early. */
const packedPieceBytes = 2 ** 14;
/** How far a file is unpacked only to look for damage. */
const mostCheckedBytes = 2 ** 27;

function checkSize(bytes: number, limit: Limit, unpacked = false): void {
  if (bytes > limit.bytes)
    refuse(
      `${unpacked ? "Unpacked at its rate so far, the" : "The"} file is larger than ${limit.text}, which is the limit.`,
      `${limit.hint}${unpacked ? " If it is in fact smaller, unpack it first." : ""}`,
    );
}

export function checkWholeSize(bytes: number): void {
  checkSize(bytes, wholeFile);
}

export async function bytesIn(file: Blob, start: number, end: number): Promise<Uint8Array> {
  try {
    return new Uint8Array(await file.slice(start, end).arrayBuffer());
  } catch {
    return refuse("It could not be read.", "Choose a file rather than a folder, and again if it has changed.");
  }
}

async function isPacked(file: Blob): Promise<boolean> {
  return (await bytesIn(file, 0, 2)).join() === "31,139";
}

/** Each piece comes with how many bytes of the file have been read. */
async function* piecesOf(file: Blob, limit: Limit): AsyncGenerator<[Uint8Array, number]> {
  checkSize(file.size, limit);
  const packed = await isPacked(file);
  const gunzip = packed ? new (await import("./gunzip.ts")).Gunzip() : undefined;
  for (let [start, total] = [0, 0]; start < file.size; ) {
    const bytes = await bytesIn(file, start, start + (packed ? packedPieceBytes : pieceBytes));
    start += bytes.length;
    for (const piece of gunzip?.push(bytes, start >= file.size) ?? [bytes]) {
      total += piece.length;
      checkSize(total, limit, packed);
      // The rate so far foretells the size, which gives a bomb away long before it has gone off.
      if (packed && total > 2 ** 24) checkSize((total / start) * file.size * 0.9, limit, true);
      yield [piece, start];
    }
  }
}

/** Damage spoils the text long before the CRC shows it, so a line is blamed only after this. */
export async function checkPacking(file: Blob): Promise<void> {
  if (!(await isPacked(file))) return;
  let total = 0;
  for await (const [piece] of piecesOf(file, { ...trace, bytes: Infinity })) {
    total += piece.length;
    if (total > mostCheckedBytes) return;
  }
}

/** The WHATWG "decode": UTF-8, unless a byte-order mark says otherwise. */
export async function wholeText(file: Blob, limit = wholeFile): Promise<string> {
  const pieces: Uint8Array<ArrayBuffer>[] = [];
  for await (const [piece] of piecesOf(file, limit)) pieces.push(piece as Uint8Array<ArrayBuffer>);
  return legacyHookDecode(new Uint8Array(await new Blob(pieces).arrayBuffer()));
}

/** The same, for a file too large to hold. */
export async function* streamedText(file: Blob): AsyncGenerator<[text: string, bytesRead: number]> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  for await (const [piece, bytesRead] of piecesOf(file, trace)) {
    decoder ??= new TextDecoder(getBOMEncoding(piece) ?? undefined);
    yield [decoder.decode(piece, { stream: true }), bytesRead];
  }
}
