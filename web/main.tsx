import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import "./styles/base.css";
import "./styles/frame.css";
import "./styles/walk.css";
import "./styles/transport.css";
import "./styles/panels.css";
import "./styles/dialogs.css";
import { carriesScenario } from "./embed/own-markup.ts";
import { AddressBar } from "./share/address-bar.ts";
import { isEmbed } from "./share/links.ts";
import { App } from "./shell/App.tsx";
import { WalkStore } from "./walk/store.ts";

const root = createRoot(document.getElementById("root") as HTMLElement);
root.render(<p className="splash">Loading Pagewalk…</p>);

/** A link that takes longer than this to open does so in view, where it can be stopped. */
const patienceMilliseconds = 1500;

async function start(): Promise<void> {
  const store = await WalkStore.start();
  await Promise.race([new AddressBar(store).arrive(), new Promise((go) => setTimeout(go, patienceMilliseconds))]);
  root.render(
    <StrictMode>
      <App store={store} />
    </StrictMode>,
  );
}

async function startEmbed(): Promise<void> {
  root.render((await import("./embed/EmbedPage.tsx")).embedPage());
}

const embedded = isEmbed(location.hash) || (carriesScenario() && !location.hash.includes("="));
(embedded ? startEmbed() : start()).catch((error) =>
  root.render(<p className="splash">Pagewalk needs WebAssembly, and could not start: {String(error)}</p>),
);
