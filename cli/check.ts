import { counted } from "../web/narration/notation.ts";
import { failWith, print, report, Status } from "./output.ts";
import { runFile } from "./scenario-file.ts";

export async function check(files: string[]): Promise<void> {
  for (const file of files) {
    const results = await runFile(file);
    const mismatches = results?.flatMap((result) => result.mismatches) ?? [];
    for (const mismatch of mismatches) await report(file, "error", mismatch);
    if (mismatches.length > 0) failWith(Status.expectationFailed);
    const passed = results && mismatches.length === 0;
    await print([passed ? `ok    ${file} (${counted(results.length, "scheme")})` : `FAIL  ${file}`]);
  }
}
