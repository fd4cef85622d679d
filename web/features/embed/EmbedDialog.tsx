import { type ReactElement, useState } from "react";
import { useStore } from "zustand";
import { counted } from "../../../lib/engine/quantities.ts";
import { hashOf } from "../../../lib/scenario/links.ts";
import { embedKeys } from "../../../lib/slides/embed-keys.ts";
import { type Look, type Panel, panelNames } from "../../../lib/slides/look.ts";
import { cautionsFor, pageAddress } from "../../panels/cautions.ts";
import { Dialog } from "../../panels/Dialog.tsx";
import { presentView, setDrawer } from "../../state/navigation.ts";
import { usePreferences, useTheme } from "../../state/preferences.ts";
import { useOverview } from "../../state/session.ts";
import { useShareable } from "../../state/sharing.ts";
import { Copyable } from "../../ui/Copyable.tsx";
import { Downloads } from "./Downloads.tsx";
import { Player } from "./Player.tsx";
import { hosts } from "./snippets.ts";
import { usePlayback } from "./use-playback.ts";

export default function EmbedDialog({ onClose }: { onClose(): void }): ReactElement {
  const { value: source } = useShareable();
  const overview = useOverview();
  const theme = useTheme();
  const radix = usePreferences((state) => state.radix);
  const [look, setLook] = useState<Look>({ panels: panelNames, theme: theme, numbers: radix });
  const [everyStep, setEveryStep] = useState(false);
  const [host, setHost] = useState("Web page");
  const playback = usePlayback(everyStep);
  const { walkthrough } = useStore(playback.store);

  const view = { ...presentView(), at: undefined };
  const [hash, appHash] = [embedKeys(look, everyStep), {}].map(
    (keys) => source && hashOf({ ...source, inside: false }, view, keys),
  );
  const link = hash && pageAddress() + hash;
  const plugin = new URL("pagewalk-reveal.js", location.href).href;
  const embedded = link &&
    walkthrough && {
      link,
      appLink: pageAddress() + appHash,
      title: walkthrough.title,
      stops: walkthrough.length,
      plugin,
    };
  const toggle = (panel: Panel): void =>
    setLook({ ...look, panels: panelNames.filter((name) => look.panels.includes(name) !== (name === panel)) });
  const chooseStops = (): void => {
    setDrawer("Stops");
    onClose();
  };
  return (
    <Dialog title="Embed in slides" className="embedding" onClose={onClose}>
      <div className="halves">
        <section aria-label="Preview">
          <div className="preview">
            <Player playback={playback} look={look} keyless />
          </div>
          <div className="toolbar">
            <select
              aria-label="Which stops"
              value={String(everyStep)}
              onChange={({ target }) => setEveryStep(target.value === "true")}
            >
              {overview.stops.length > 0 && (
                <option value="false">{counted(overview.stops.length, "chosen stop")}</option>
              )}
              <option value={String(overview.stops.length > 0)}>Every step</option>
            </select>
            <button type="button" onClick={chooseStops}>
              Choose stops and captions
            </button>
            <select
              className="pushed"
              aria-label="Theme"
              value={look.theme}
              onChange={({ target }) => setLook({ ...look, theme: target.value as Look["theme"] })}
            >
              <option value="light">Light</option>
              <option value="dark">Dark</option>
            </select>
          </div>
          <div className="toolbar">
            {panelNames.map((panel) => (
              <label key={panel} className="ticked">
                <input
                  type="checkbox"
                  checked={look.panels.includes(panel)}
                  disabled={look.panels.join() === panel}
                  onChange={() => toggle(panel)}
                />
                {panel}
              </label>
            ))}
          </div>
        </section>
        <section aria-label="Snippets and downloads">
          <div className="toolbar">
            {Object.keys(hosts).map((name) => (
              <button key={name} type="button" aria-pressed={name === host} onClick={() => setHost(name)}>
                {name}
              </button>
            ))}
          </div>
          <p className="description">{hosts[host]?.use}</p>
          <Copyable name="Snippet" rows={11} text={(embedded && hosts[host]?.snippet(embedded)) || ""} />
          {(link ? cautionsFor(link) : ["This scenario is too large for a link. Download it as HTML."]).map(
            (caution) => (
              <p key={caution} className="caution" role="note">
                {caution}
              </p>
            ),
          )}
          <Downloads walkthrough={walkthrough} shown={{ look, view, everyStep }} />
        </section>
      </div>
    </Dialog>
  );
}
