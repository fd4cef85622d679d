import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { followAddressBar } from "../state/address-bar.ts";
import { keepDrafts } from "../state/drafts.ts";
import { reportCrash, walkEngine } from "../state/walk-engine.ts";
import "../ui/styles/base.css";
import "../ui/styles/frame.css";
import "../ui/styles/walk.css";
import "../ui/styles/transport.css";
import "../ui/styles/panels.css";
import "../ui/styles/dialogs.css";
import { isEmbed } from "../../lib/scenario/links.ts";
import { carriesScenario } from "../state/own-page.ts";
import { App } from "./App.tsx";

const root = createRoot(document.getElementById("root") as HTMLElement);
root.render(<p className="splash">Loading Pagewalk…</p>);

async function start(): Promise<void> {
  keepDrafts();
  followAddressBar().catch(reportCrash);
  walkEngine().catch(reportCrash);
  root.render(
    <StrictMode>
      <App />
    </StrictMode>,
  );
}

async function startEmbed(): Promise<void> {
  if (/[#&;]chart=/.test(location.hash))
    root.render(await (await import("../features/lab/ChartEmbed.tsx")).chartEmbed());
  else root.render((await import("../features/embed/EmbedPage.tsx")).embedPage());
}

const embedded = isEmbed(location.hash) || (carriesScenario() && !location.hash.includes("="));
(embedded ? startEmbed() : start()).catch((error) =>
  root.render(<p className="splash">Pagewalk needs WebAssembly, and could not start: {String(error)}</p>),
);
