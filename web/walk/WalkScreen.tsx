import { type ReactElement, useState } from "react";
import type { TableRef } from "../engine/generated.ts";
import { TroubleBanner } from "../shell/TroubleBanner.tsx";
import { CounterBar } from "./CounterBar.tsx";
import { useWalk, WalkContext } from "./context.ts";
import { useShortcuts } from "./keys.ts";
import { MachinePanel } from "./MachinePanel.tsx";
import { StageCard } from "./StageCard.tsx";
import { StepPanel } from "./StepPanel.tsx";
import { Transport } from "./Transport.tsx";

export function WalkScreen(): ReactElement {
  const walk = useWalk();
  const { store, inspect, preferences } = walk;
  const [editingMachine, setEditingMachine] = useState(false);
  const [playing, setPlaying] = useState(false);
  const select = (entry: TableRef | undefined): void => {
    walk.select(entry);
    setEditingMachine(false);
  };
  const close = (): void => {
    store.cancel();
    store.report(undefined);
    inspect(undefined);
    select(undefined);
  };
  useShortcuts(
    { store, close, togglePlay: () => setPlaying(!playing), help: () => inspect({ page: "help" }) },
    preferences.letterKeys,
  );
  return (
    <WalkContext value={{ ...walk, select }}>
      <main className="walk">
        <TroubleBanner />
        <StageCard editingMachine={editingMachine} setEditingMachine={setEditingMachine} />
        <StepPanel>{editingMachine && <MachinePanel onClose={() => setEditingMachine(false)} />}</StepPanel>
        <CounterBar />
      </main>
      <Transport playing={playing} setPlaying={setPlaying} />
    </WalkContext>
  );
}
