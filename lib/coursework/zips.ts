import { BlobReader, BlobWriter, type FileEntry, ZipReader, ZipWriter } from "@zip.js/zip.js/lib/zip-core-native.js";
import { refuse } from "../engine/errors.ts";
import type { Entry } from "./submissions.ts";

const options = { useWebWorkers: false, checkCrc32: true };
const mostEntries = 50_000;
/** Far more than an answer file may have, and enough for a site's list of senders. */
const mostEntryBytes = 2 ** 24;

export async function isZip(file: Blob): Promise<boolean> {
  return (await file.slice(0, 2).text()) === "PK";
}

export async function entriesOfZip(zip: Blob): Promise<Entry[]> {
  const entries = await new ZipReader(new BlobReader(zip), options)
    .getEntries()
    .catch(() => refuse("The zip is damaged, or cut short.", "Download it again."));
  if (entries.length > mostEntries)
    refuse(`The zip has more than ${mostEntries} files, which is the limit.`, "Split it.");
  return entries.flatMap((entry) =>
    entry.directory
      ? []
      : {
          path: entry.filename.replaceAll("\\", "/"),
          modified: entry.lastModDate.getTime(),
          open: () => unpacked(entry),
        },
  );
}

async function unpacked(entry: FileEntry): Promise<Blob> {
  if (entry.encrypted) refuse("It is locked with a password.", "Unpack the zip yourself.");
  if (entry.uncompressedSize > mostEntryBytes)
    refuse("The file is larger than 16 MiB, so it was not unpacked.", "Ask for the file that Save answers made.");
  return entry.getData(new BlobWriter()).catch(() => refuse("It is damaged in the zip.", "Download the zip again."));
}

/** Their names may hold folders. */
export async function zipOf(files: File[]): Promise<Blob> {
  const writer = new ZipWriter(new BlobWriter("application/zip"), options);
  for (const file of files) await writer.add(file.name, new BlobReader(file));
  return writer.close();
}
