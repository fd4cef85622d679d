// What Lab has been asked for, and its forms as they stand.
import type { Pattern } from "../../lib/engine/generated.ts";
import type { LabSettings } from "../../lib/scenario/view.ts";
import { useSession } from "./session.ts";
import { createStored } from "./stored.ts";

export interface WorkloadFields {
  pattern: Pattern;
  size: string;
  count: string;
  warmUp: string;
  preset: string;
}

interface LabState {
  /** By a scenario's id. The runs are planned afresh whenever that scenario changes. */
  settings: Record<string, LabSettings>;
  /** What has been changed in the sweep's form since it was last run. */
  sweepDraft: LabSettings & { isOwnKey?: boolean };
  workloadForm: WorkloadFields;
}

export const useLab = createStored<LabState>("sessionStorage", "pagewalk.lab", {
  settings: {},
  sweepDraft: {},
  workloadForm: { pattern: "random", size: "256MiB", count: "1_000_000", warmUp: "100_000", preset: "" },
});

const none: LabSettings = {};

/** For the open scenario. */
export function useLabSettings(): LabSettings {
  const id = useSession((state) => state.source.id ?? "");
  return useLab((state) => state.settings[id] ?? none);
}

export function setLabSettings(change: (settings: LabSettings) => LabSettings): void {
  const id = useSession.getState().source.id ?? "";
  useLab.setState(({ settings }) => ({ settings: { ...settings, [id]: change(settings[id] ?? none) } }));
}
