import { type ReactElement, startTransition, useEffect, useLayoutEffect, useState, useSyncExternalStore } from "react";
import type { TableRef } from "../engine/generated.ts";
import { notationFor } from "../narration/notation.ts";
import { cssVariables, palettes } from "../stage/palette.ts";
import { CounterBar } from "./CounterBar.tsx";
import { type Inspection, type Walk, WalkContext } from "./context.ts";
import { Header } from "./Header.tsx";
import { useShortcuts } from "./keys.ts";
import { MachinePanel } from "./MachinePanel.tsx";
import { usePreferences } from "./preferences.ts";
import { StageCard } from "./StageCard.tsx";
import { StepPanel } from "./StepPanel.tsx";
import type { WalkStore } from "./store.ts";
import { Transport } from "./Transport.tsx";
import { TroubleBanner } from "./TroubleBanner.tsx";

export function App({ store }: { store: WalkStore }): ReactElement {
  const state = useSyncExternalStore(store.subscribe, store.getState);
  const [preferences, setPreferences] = usePreferences();
  const [inspection, setInspection] = useState<Inspection>();
  // As a transition, so that the picture stays until the inspector's code has arrived.
  const inspect = (next: Inspection | undefined): void => startTransition(() => setInspection(next));
  const [editingMachine, setEditingMachine] = useState(false);
  const [playing, setPlaying] = useState(false);
  const dropping = useFileDrop(store);
  const { theme, radix, letterKeys } = preferences;

  const select = (entry: TableRef | undefined): void => {
    store.select(entry);
    setEditingMachine(false);
  };
  const walk: Walk = { ...state, store, say: notationFor(state.overview.lane, radix), select, inspection, inspect };

  const close = (): void => {
    store.cancel();
    store.dismissTrouble();
    inspect(undefined);
    select(undefined);
  };
  useShortcuts(
    { store, close, togglePlay: () => setPlaying(!playing), help: () => inspect({ page: "help" }) },
    letterKeys,
  );
  useLayoutEffect(() => {
    const { style } = document.documentElement;
    for (const [name, value] of [...cssVariables(palettes[theme]), ["color-scheme", theme] as const])
      style.setProperty(name, value);
  }, [theme]);

  return (
    <WalkContext value={walk}>
      <div className="walk" data-dropping={dropping || undefined}>
        <Header preferences={preferences} setPreferences={setPreferences} />
        <main>
          <TroubleBanner />
          <StageCard
            preferences={preferences}
            setPreferences={setPreferences}
            editingMachine={editingMachine}
            setEditingMachine={setEditingMachine}
          />
          <StepPanel>{editingMachine && <MachinePanel onClose={() => setEditingMachine(false)} />}</StepPanel>
          <CounterBar />
        </main>
        <Transport playing={playing} setPlaying={setPlaying} />
      </div>
    </WalkContext>
  );
}

/** Opens a file dropped anywhere on the page, and returns whether one is being held over it. */
function useFileDrop(store: WalkStore): boolean {
  const [dropping, setDropping] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const onDrag = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setDropping(event.type === "dragover");
      const file = event.type === "drop" && event.dataTransfer.files[0];
      if (file) store.openFile(file);
    };
    for (const type of ["dragover", "dragleave", "drop"] as const) addEventListener(type, onDrag, listening);
    return () => listening.abort();
  }, [store]);
  return dropping;
}
