import { type ReactElement, useState } from "react";
import { diagnosticOf } from "../../../lib/engine/errors.ts";
import type { ExportRequest } from "../../../lib/slides/export/files.ts";
import { type Format, formats } from "../../../lib/slides/export/formats.ts";
import type { Walkthrough } from "../../../lib/slides/walkthrough.ts";
import { stemOf } from "../../ui/download.ts";

interface Props {
  walkthrough: Walkthrough | undefined;
  shown: Omit<ExportRequest, "format" | "stem">;
}

export function Downloads({ walkthrough, shown }: Props): ReactElement {
  const [busy, setBusy] = useState(false);
  const [remark, setRemark] = useState("");
  const save = async (format: Format | "video"): Promise<void> => {
    if (!walkthrough || busy) return;
    const stem = stemOf(walkthrough.source.name).replace(/[^\p{L}\d_-]+/gu, "-");
    setBusy(true);
    setRemark("");
    try {
      const warn = (message: string, hint: string): void => setRemark(`${message} ${hint}`);
      if (format === "video") await (await import("./video.ts")).downloadVideo(walkthrough, { ...shown, stem });
      else await (await import("./export.ts")).downloadExport(walkthrough, { ...shown, format, stem }, warn);
    } catch (error) {
      const { path, message, hint } = diagnosticOf(error);
      setRemark(`Nothing was saved. ${path && `${path}: `}${message} ${hint}`);
    }
    setBusy(false);
  };
  return (
    <>
      <div className="downloads">
        {Object.entries({ ...formats, ...("VideoEncoder" in window && { video: "Video" }) }).map(([format, label]) => (
          <button
            key={format}
            type="button"
            aria-disabled={busy || !walkthrough}
            onClick={() => save(format as Format | "video")}
          >
            {label}
          </button>
        ))}
      </div>
      <p role="status" className={remark ? "caution" : "description"}>
        {busy ? "Drawing the stops…" : remark || "Keynote and Google Slides take the PowerPoint file or the PNGs."}
      </p>
    </>
  );
}
