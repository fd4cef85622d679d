// Files that a person opens, drops or pastes.

import { answer } from "../../lib/engine/errors.ts";
import { objectIn } from "../../lib/engine/json.ts";
import type { Corrections } from "../../lib/scenario/import/kinds.ts";
import type { Source } from "../../lib/scenario/source.ts";
import { writtenIn } from "../../lib/scenario/source.ts";
import { saveScenario } from "../ui/download.ts";
import { load } from "./loading.ts";
import { showScreen } from "./navigation.ts";
import { reportFailure, useSession } from "./session.ts";
import { withEngine } from "./walk-engine.ts";

export function pastedFile(text: string): File {
  return new File([text], "pasted.txt");
}

/** A scenario with its traces, a file to import, or a problem set. */
export function openFiles(files: File[], corrections: Corrections = {}): Promise<boolean> {
  return withEngine(async ({ failure, typed, source: open, overview }) => {
    const taken = await answer(async () => files[0] && (await import("./practice.ts")).takeProblemFile(files[0]));
    reportFailure(
      taken.diagnostic && { diagnostic: taken.diagnostic, source: { name: files[0]?.name ?? "", text: "" } },
    );
    if (taken.value) showScreen("Practice");
    if (taken.diagnostic || taken.value) return !taken.diagnostic;

    const { sourceFrom, inPlaceOf } = await import("../../lib/scenario/import/sources.ts");
    const kept = (imported: Source): Source => inPlaceOf(open, objectIn(overview.document), imported);
    const lacksTrace = [failure, typed].find((refused) => refused?.diagnostic?.path.endsWith(".file"));
    const { source, diagnostic } = await sourceFrom(files, corrections, lacksTrace?.source);
    if (diagnostic) reportFailure({ diagnostic, source });
    if (diagnostic || !(await load(kept(source)))) return false;

    const opened = useSession.getState();
    const hasOnlyFetches = source.origin && opened.overview.actions === 0 && corrections.fetches === undefined;
    if (!hasOnlyFetches) return true;
    const fetching = await sourceFrom(files, { ...corrections, fetches: true });
    return load({ ...kept(fetching.source), id: opened.source.id }, { unremembered: true });
  });
}

export function saveOpenScenario(): void {
  const state = useSession.getState();
  saveScenario(writtenIn(state), state.overview);
}
