import { type ReactElement, useEffect, useState } from "react";
import { saveScenario } from "../shell/download.ts";
import { useWalk } from "../walk/context.ts";
import { writtenIn } from "../walk/source.ts";
import { saveDraft } from "./drafts.ts";

/** Saves each change as it is made, and shows only if that fails. */
export function DraftKeeper(): ReactElement | null {
  const { source, typed, overview } = useWalk();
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
