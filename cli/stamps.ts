// An exported picture ends with a digest of its name and its bytes. So --force can tell one that we wrote from one that
// was edited, renamed or made elsewhere, with no list of files kept in the user's folder.
import { createHash } from "node:crypto";
import { extname } from "node:path";
import { crc32 } from "node:zlib";
import type { Series } from "./write.ts";

interface Stamping {
  stampOf(text: string): Buffer;
  /** The bytes that must stay last. */
  trailerBytes: number;
}

/** PNG, third edition, 5.3: a length, a type with its data, and their CRC. */
function textChunk(text: string): Buffer {
  const chunk = Buffer.from(`....tEXtSoftware\0${text}....`);
  chunk.writeUInt32BE(chunk.length - 12);
  chunk.writeUInt32BE(crc32(chunk.subarray(4, -4)), chunk.length - 4);
  return chunk;
}

const stampings: Record<string, Stamping> = {
  ".png": { stampOf: textChunk, trailerBytes: 12 },
  ".svg": { stampOf: (text) => Buffer.from(`<!-- ${text} -->\n`), trailerBytes: 0 },
};

function stampFor(name: string, body: Buffer, { stampOf }: Stamping): Buffer {
  return stampOf(`Pagewalk ${createHash("sha256").update(name).update(body).digest("hex").slice(0, 16)}`);
}

export async function stamped(file: File): Promise<File> {
  const stamping = stampings[extname(file.name)];
  if (!stamping) return file;
  const bytes = Buffer.from(await file.arrayBuffer());
  const end = bytes.length - stamping.trailerBytes;
  const stamp = stampFor(file.name, bytes.subarray(0, end), stamping);
  return new File([Buffer.concat([bytes.subarray(0, end), stamp, bytes.subarray(end)])], file.name);
}

/** The numbered pictures of the same name and format as these files. */
export function picturesLike(files: File[], stem: string): Series[] {
  return Object.entries(stampings)
    .filter(([ending]) => files.some(({ name }) => name.endsWith(ending)))
    .map(([ending, stamping]) => ({
      within: ".",
      fileOf: (entry) => (entry.replace(/-\d+(?=\.\w+$)/, "") === stem + ending ? entry : undefined),
      isOurs: (contents, name) => {
        const end = contents.length - stamping.trailerBytes;
        const start = end - stampFor(name, Buffer.alloc(0), stamping).length;
        return stampFor(name, contents.subarray(0, start), stamping).equals(contents.subarray(start, end));
      },
    }));
}
