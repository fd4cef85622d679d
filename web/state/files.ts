// Files that a person opens, drops or pastes.

import { answer } from "../../lib/engine/errors.ts";
import { objectIn } from "../../lib/engine/json.ts";
import type { ImageReader } from "../../lib/scenario/import/images/importer.ts";
import type { Corrections } from "../../lib/scenario/import/kinds.ts";
import type { Source } from "../../lib/scenario/source.ts";
import { writtenIn } from "../../lib/scenario/source.ts";
import { saveScenario } from "../ui/download.ts";
import { load } from "./loading.ts";
import { showScreen, useNavigation } from "./navigation.ts";
import { reportFailure, useSession } from "./session.ts";
import { arrive } from "./stepping.ts";
import { walkEngine, withEngine } from "./walk-engine.ts";

export function pastedFile(text: string): File {
  return new File([text], "pasted.txt");
}

/** A scenario with its traces, a file to import, or a problem set. On Teach, a teacher's files. */
export async function openFiles(files: File[], corrections: Corrections = {}): Promise<boolean> {
  if (useNavigation.getState().screen === "Teach") return (await import("./teaching.ts")).takeTeachingFiles(files);
  return withEngine(async ({ failure, typed, source: open, overview }, engine) => {
    const taken = await answer(async () => files[0] && (await import("./practice.ts")).takeProblemFile(files[0]));
    reportFailure(
      taken.diagnostic && { diagnostic: taken.diagnostic, source: { name: files[0]?.name ?? "", text: "" } },
    );
    if (taken.value) showScreen("Practice");
    if (taken.diagnostic || taken.value) return !taken.diagnostic;

    const { sourceFrom, inPlaceOf, registersAmong } = await import("../../lib/scenario/import/sources.ts");
    const kept = (imported: Source): Source => inPlaceOf(open, objectIn(overview.document), imported);
    const lacksTrace = [failure, typed].find((refused) => refused?.diagnostic?.path.endsWith(".file"));
    const images = (await walkEngine()).images as ImageReader;
    // Registers belong to the image that is open, or that has just been refused for want of them.
    const image = [failure?.source.origin, open.origin].find((origin) => origin?.kind === "image");
    const registers = image && (await registersAmong(files));
    const { source, diagnostic } = await (image && registers
      ? sourceFrom([image.file], { ...image.corrections, root: undefined, registers }, images)
      : sourceFrom(files, corrections, images, lacksTrace?.source));
    useSession.setState({ progress: undefined });
    if (diagnostic) reportFailure({ diagnostic, source });
    const wasCancelled = source.origin && source.text === "";
    if (diagnostic || wasCancelled || !(await load(kept(source)))) return false;
    if (source.origin?.isReport) arrive(await engine.find("fault"));

    const opened = useSession.getState();
    const hasOnlyFetches = source.origin && opened.overview.actions === 0 && corrections.fetches === undefined;
    if (!hasOnlyFetches) return true;
    const fetching = await sourceFrom(files, { ...corrections, fetches: true }, images);
    return load({ ...kept(fetching.source), id: opened.source.id }, { unremembered: true });
  });
}

export function saveOpenScenario(): void {
  const state = useSession.getState();
  saveScenario(writtenIn(state), state.overview);
}
