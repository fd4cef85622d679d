import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import "./styles/base.css";
import "./styles/walk.css";
import "./styles/panels.css";
import "./styles/dialogs.css";
import { App } from "./shell/App.tsx";
import { WalkStore } from "./walk/store.ts";

const root = createRoot(document.getElementById("root") as HTMLElement);
root.render(<p className="splash">Loading Pagewalk…</p>);

WalkStore.start().then(
  (store) =>
    root.render(
      <StrictMode>
        <App store={store} />
      </StrictMode>,
    ),
  (error) => root.render(<p className="splash">Pagewalk needs WebAssembly, and could not start: {String(error)}</p>),
);
