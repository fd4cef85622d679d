import { type ReactElement, useEffect, useState } from "react";
import { writtenIn } from "../../lib/scenario/source.ts";
import { saveDraft } from "../state/drafts.ts";
import { useOverview, useSession, useSource } from "../state/session.ts";
import { saveScenario } from "../ui/download.ts";

/** Saves each change as it is made, and shows only if that fails. */
export function DraftNote(): ReactElement | null {
  const source = useSource();
  const typed = useSession((state) => state.typed);
  const overview = useOverview();
  const [failure, setFailure] = useState<string>();
  const isEdited = writtenIn({ source, typed }).edited;
  useEffect(() => {
    const save = (event?: StorageEvent): void => {
      if (!isEdited || event?.newValue === null) return;
      try {
        saveDraft({ source, typed }, overview.title);
        setFailure(undefined);
      } catch (error) {
        setFailure(
          (error as Error).name === "QuotaExceededError"
            ? "This browser’s storage is full"
            : "This browser refuses storage",
        );
      }
    };
    save();
    addEventListener("storage", save);
    return () => removeEventListener("storage", save);
  }, [source, typed, overview, isEdited]);
  if (!failure || !isEdited) return null;
  return (
    <div className="import-note">
      <p role="alert">{`${failure}, so your changes are not kept as a draft.`}</p>
      <button type="button" onClick={() => saveScenario(writtenIn({ source, typed }), overview)}>
        Download the scenario
      </button>
    </div>
  );
}
