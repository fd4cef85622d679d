import type { Snapshot } from "../engine/generated.ts";
import { compactText } from "../engine/quantities.ts";
import { walkTally } from "./attempt.ts";

/** "1 failed + 4" while an access is being retried; otherwise the split by table. */
export function referenceDetail(snapshot: Snapshot): string {
  const { failed, walking } = walkTally(snapshot);
  if (failed > 0) return `now ${failed} failed${walking > 0 ? ` + ${walking}` : ""}`;
  const parts = Object.entries({ ...snapshot.breakdowns.references, tags: snapshot.counters.tagChecks }).filter(
    ([, count]) => count > 0,
  );
  const texts = parts.length > 1 ? parts.map(([layer, count]) => `${compactText(count, 1e4, 3)} ${layer}`) : [];
  return texts.length > 3 ? [texts.slice(0, 2).join(", "), texts.slice(2).join(", ")].join("\n") : texts.join("\n");
}
