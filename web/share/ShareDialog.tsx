import { type ReactElement, useState } from "react";
import { Dialog } from "../shell/Dialog.tsx";
import { saveScenario } from "../shell/download.ts";
import { useWalk } from "../walk/context.ts";
import { viewOf } from "../walk/view.ts";
import { Copyable } from "./Copyable.tsx";
import { cautionsFor, pageAddress } from "./cautions.ts";
import { hashOf } from "./links.ts";

export default function ShareDialog({ onClose }: { onClose(): void }): ReactElement {
  const walk = useWalk();
  const { source, overview } = walk;
  const [atStep, setAtStep] = useState(true);
  const [hosted, setHosted] = useState(source.url ?? "");
  const url = hosted.trim();
  const hash = hashOf(
    { ...source, url, inside: false, shipped: source.shipped && !url },
    { ...viewOf(walk), ...(!atStep && { at: undefined }) },
  );
  const link = hash && pageAddress() + hash;
  const cautions = link
    ? cautionsFor(link, walk)
    : ["This scenario is larger than 1 MiB, which is the limit for a link. Send it as a file."];
  return (
    <Dialog title="Share a link" onClose={onClose}>
      <p className="description">
        {url || source.shipped
          ? "The link names the scenario, and holds the screen and the scheme."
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
        <button type="button" onClick={() => saveScenario(source, overview)}>
          Save the file
        </button>
      </div>
    </Dialog>
  );
}
