import type { Stop } from "../engine/generated.ts";
import { answer } from "../engine/problems.ts";
import type { Walk } from "../walk/context.ts";
import { last } from "../walk/moves.ts";
import type { Source } from "../walk/source.ts";
import type { WalkStore } from "../walk/store.ts";
import { comparisonAt } from "../walk/view.ts";
import { actionOf } from "./frames.ts";
import { landmarkIn } from "./landmarks.ts";

/** Takes the whole app to a stop of `source`. */
export async function showStop(store: WalkStore, source: Source, stop: Stop, inspect: Walk["inspect"]): Promise<void> {
  const at = {
    operation: Math.max(0, (stop.operation ?? 1) - 1),
    iteration: Math.max(0, (stop.iteration ?? 1) - 1),
    event: 0,
  };
  const lane = stop.scheme ?? undefined;
  const screen = stop.compare || stop.beside ? "Compare" : "Walk";
  const staged = stop.beside && !stop.compare ? [lane ?? "", stop.beside] : undefined;
  inspect(stop.inspect ? { structure: stop.inspect } : undefined);
  if (!(await store.restore({ source }, { screen, lane, at, staged }))) return;
  const { snapshot, overview } = store.getState();
  if (stop.compare) {
    const { value: action = snapshot.action } = await answer(async () => actionOf(stop, overview));
    return store.compare(comparisonAt(action));
  }
  const { value: event = last, problem } = await answer(async () => landmarkIn(snapshot, stop.at ?? "start"));
  const place = { action: snapshot.action, event: stop.at === "end" ? last : event };
  if (problem) store.report({ problem, source });
  else if (staged) store.compare({ place });
  else await store.move(() => place);
}
