// The open scenario and the step that it is at. opening.ts, editing.ts and stepping.ts change it.

import { useMemo } from "react";
import { create } from "zustand";
import type { Diagnostic, Overview, Snapshot } from "../../lib/engine/generated.ts";
import { newId } from "../../lib/engine/ids.ts";
import type { Work } from "../../lib/engine/pace.ts";
import type { Opened } from "../../lib/engine/session.ts";
import { captionedAfter } from "../../lib/scenario/captions.ts";
import { firstExample } from "../../lib/scenario/examples.ts";
import type { Source, Version } from "../../lib/scenario/source.ts";
import { writtenIn } from "../../lib/scenario/source.ts";
import type { Notation } from "../../lib/text/notation.ts";
import { notationFor } from "../../lib/text/notation.ts";
import { openingOverview, recordedAt } from "./opening-example.ts";
import { usePreferences } from "./preferences.ts";

/** Something that could not be opened, or could not be run to its end. What was open stays open. */
export interface Failure {
  diagnostic: Diagnostic;
  source: Source;
}

export interface SessionState extends Version, Opened {
  failure?: Failure;
  /** Set while a long move is under way. */
  progress?: Work;
}

export const useSession = create<SessionState>(() => ({
  source: { ...firstExample, id: newId(), captioned: captionedAfter(undefined, openingOverview) },
  overview: openingOverview,
  snapshot: recordedAt({ action: 0, event: 0 }).snapshot,
}));

/** The last good version, which the picture shows. */
export const useSource = (): Source => useSession((state) => state.source);
/** The text as it stands in the editor, right or wrong. */
export const useWritten = (): Source => useSession(writtenIn);
export const useOverview = (): Overview => useSession((state) => state.overview);
export const useSnapshot = (): Snapshot => useSession((state) => state.snapshot);

export function useNotation(): Notation {
  const [lane, radix] = [useSession((state) => state.overview.lane), usePreferences((state) => state.radix)];
  return useMemo(() => notationFor(lane, radix), [lane, radix]);
}

export function reportFailure(failure: Failure | undefined): void {
  useSession.setState({ failure });
}
