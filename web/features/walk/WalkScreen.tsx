import type { ReactElement } from "react";
import { FailureBanner } from "../../panels/FailureBanner.tsx";
import { useWalkScreen } from "../../state/walk.ts";
import { MachinePanel } from "./MachinePanel.tsx";
import { StageCard } from "./StageCard.tsx";
import { StepPanel } from "./StepPanel.tsx";
import { useShortcuts } from "./shortcuts.ts";
import { Transport } from "./Transport.tsx";

export function WalkScreen(): ReactElement {
  useShortcuts();
  const editingMachine = useWalkScreen((state) => state.editingMachine);
  return (
    <>
      <main className="walk">
        <FailureBanner />
        <StageCard />
        <StepPanel>{editingMachine && <MachinePanel />}</StepPanel>
      </main>
      <Transport />
    </>
  );
}
