import { type ReactElement, useState } from "react";
import { hashOf } from "../../../lib/scenario/links.ts";
import { cautionsFor, pageAddress } from "../../panels/cautions.ts";
import { Dialog } from "../../panels/Dialog.tsx";
import { presentView } from "../../state/navigation.ts";
import { useOverview } from "../../state/session.ts";
import { useShareable } from "../../state/sharing.ts";
import { Copyable } from "../../ui/Copyable.tsx";
import { saveScenario } from "../../ui/download.ts";

export default function ShareDialog({ onClose }: { onClose(): void }): ReactElement {
  const { value: source, diagnostic, isExcerpt } = useShareable();
  const overview = useOverview();
  const [atStep, setAtStep] = useState(true);
  const [hosted, setHosted] = useState(source?.url ?? "");
  const url = hosted.trim();
  const hash =
    source &&
    hashOf(
      { ...source, url, inside: false, shipped: source.shipped && !url },
      { ...presentView(), ...(!atStep && { at: undefined }) },
    );
  const link = hash && pageAddress() + hash;
  const cautions = link
    ? cautionsFor(link)
    : [
        diagnostic
          ? `${diagnostic.message} ${diagnostic.hint}`
          : source
            ? "This scenario is larger than 1 MiB, which is the limit for a link. Send it as a file."
            : "Gathering the entries…",
      ];
  return (
    <Dialog title="Share a link" onClose={onClose}>
      <p className="description">
        {url || source?.shipped
          ? "The link names the scenario, and holds the screen and the scheme."
          : isExcerpt
            ? "The link holds only the entries and bytes that the program reads. The image stays on this computer."
            : "The whole scenario is inside the link, with the screen and the scheme. Nothing is uploaded."}
      </p>
      {link && <Copyable name="Link" text={link} rows={4} />}
      <label className="ticked">
        <input type="checkbox" checked={atStep} onChange={({ target }) => setAtStep(target.checked)} />
        Open at this step
      </label>
      {cautions.map((caution) => (
        <p key={caution} className="caution" role="note">
          {caution}
        </p>
      ))}
      <div className="toolbar hosting">
        <label>
          For a short link that follows your later changes, save the file, host it, and give its address
          <input type="url" placeholder="https://" value={hosted} onChange={({ target }) => setHosted(target.value)} />
        </label>
        <button type="button" onClick={() => source && saveScenario(source, overview)}>
          Save the file
        </button>
      </div>
    </Dialog>
  );
}
