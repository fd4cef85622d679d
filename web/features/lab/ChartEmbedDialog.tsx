import type { ReactElement } from "react";
import { hashOf } from "../../../lib/scenario/links.ts";
import type { ChartName } from "../../../lib/scenario/view.ts";
import { frameSnippet } from "../../../lib/slides/embed-keys.ts";
import { cautionsFor, pageAddress } from "../../panels/cautions.ts";
import { Dialog } from "../../panels/Dialog.tsx";
import { presentView } from "../../state/navigation.ts";
import { useOverview } from "../../state/session.ts";
import { useShareable } from "../../state/sharing.ts";
import { Copyable } from "../../ui/Copyable.tsx";

export function ChartEmbedDialog({ name, onClose }: { name: ChartName; onClose(): void }): ReactElement {
  const [{ value: source }, { title }] = [useShareable(), useOverview()];
  const [link, appLink] = [{ embed: "1", chart: name }, {}].map((keys) => {
    const hash = source && hashOf(source, { ...presentView(), at: undefined }, keys as Record<string, string>);
    return hash && pageAddress() + hash;
  });
  return (
    <Dialog title="Embed this chart" onClose={onClose}>
      <p className="description">
        Paste it in the HTML of any page or slide. The reader’s browser runs the experiment.
      </p>
      {link && appLink ? (
        <Copyable name="Snippet" text={frameSnippet({ link, appLink, title: title ?? "A chart" }, 480)} rows={5} />
      ) : (
        <p className="caution">This scenario does not fit in a link. Export the chart as a picture.</p>
      )}
      {link &&
        cautionsFor(link).map((caution) => (
          <p key={caution} className="caution" role="note">
            {caution}
          </p>
        ))}
    </Dialog>
  );
}
