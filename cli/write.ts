import { lstatSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { getSystemErrorMap } from "node:util";
import { refuse } from "../web/engine/problems.ts";

/** Every file is whole before the first takes its name, so a failure leaves no part of one. */
export async function writeAll(folder: string, files: File[], force = false): Promise<void> {
  let scratch: string | undefined;
  try {
    for (const path of files.map(({ name }) => join(folder, name))) {
      const held = lstatSync(path, { throwIfNoEntry: false });
      if (held?.isDirectory()) refuse(`"${path}" is a folder, so nothing was written.`, "Choose another --out.");
      if (held && !force)
        refuse(
          `"${path}" exists already, so nothing was written.`,
          "Add --force to replace it, or choose another --out.",
        );
    }
    mkdirSync(folder || ".", { recursive: true });
    scratch = mkdtempSync(join(folder, ".pagewalk-"));
    for (const [index, file] of files.entries())
      writeFileSync(join(scratch, String(index)), new Uint8Array(await file.arrayBuffer()));
    for (const [index, { name }] of files.entries()) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      renameSync(join(scratch, String(index)), join(folder, name));
    }
  } catch (error) {
    const reason = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1];
    if (reason) refuse(`Cannot write in "${folder || "."}": ${reason}.`, "Choose another --out.");
    throw error;
  } finally {
    if (scratch) rmSync(scratch, { recursive: true, force: true });
  }
}
