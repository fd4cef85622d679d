import type { ReactElement } from "react";
import { currentEvent } from "../../../lib/draw/attempt.ts";
import type { Snapshot, StaleCopy, TopicView, ViewName } from "../../../lib/engine/generated.ts";
import type { JsonObject } from "../../../lib/engine/json.ts";
import { counted } from "../../../lib/engine/quantities.ts";
import { captionsHold, withCaptionsKept } from "../../../lib/scenario/captions.ts";
import { followedBy } from "../../../lib/scenario/experiments.ts";
import { endingOf } from "../../../lib/text/hardware.ts";
import type { Notation } from "../../../lib/text/notation.ts";
import { experiment } from "../../state/editing.ts";
import { schemes } from "../../state/opening-example.ts";
import { useNotation, useOverview, useSession, useSnapshot, useSource } from "../../state/session.ts";
import { useViewOptions } from "../../state/views.ts";
import { useWalkScreen } from "../../state/walk.ts";

const staleTexts: Record<StaleCopy, string> = {
  tlb: "The TLB is stale: it still holds what the tables used to say.",
  shadow: "The shadow entry is stale. Hardware walks it, and never sees what the guest’s table now says.",
  twin: "The twin entry disagrees with the guest’s own table, and hardware walks only the twin.",
  emulator: "The emulator’s copy is stale: it still maps a page that the guest’s table does not.",
};

const viewHints: Partial<Record<ViewName | TopicView["is"], string>> = {
  cores: "Time runs down. Press a core to write to this page there, or to start the process on an idle one.",
  frames: "Each row is a frame, with the page that it holds. Press one to use that page.",
  vms: "Press a page to walk to it, in its own VM.",
  rounds: "Each round copies what the guest has written since the one before.",
  tables: "Press an entry to flip its bits, a page to walk to it, or a fold to open it.",
  memory: "Press a page to walk to it, or a frame to see who maps it. Scroll to zoom.",
};

/** What works, but perhaps not as was meant. No caption can take its place. */
export function Warnings(): ReactElement | null {
  const [first, ...others] = useOverview().lane.warnings;
  if (!first) return null;
  return (
    <p className="caution warning" role="note" title={others.map(({ message }) => message).join("\n") || undefined}>
      {`${first.message} ${first.hint}${others.length > 0 ? ` There are ${counted(others.length + 1, "such warning")}.` : ""}`}
    </p>
  );
}

/** The line under the picture: the author's caption, unless an experiment has something to report. */
export function Caption({ topic }: { topic?: TopicView["is"] }): ReactElement {
  const snapshot = useSnapshot();
  const overview = useOverview();
  const notice = useWalkScreen((state) => state.notice);
  const say = useNotation();
  const source = useSource();
  const { view } = useViewOptions();
  const event = currentEvent(snapshot);
  const run = (operation: JsonObject): Promise<boolean> => experiment((...now) => followedBy(operation, ...now));
  const poked = event.kind === "poke" || (event.kind === "table-write" && event.by === "experimenter");
  const stale = (poked || ["done", "tlb-lookup"].includes(event.kind)) && snapshot.staleCopy;

  if (notice?.startsWith("no "))
    return (
      <p
        className="caption notice"
        role="status"
      >{`There is no further ${say.emulated && notice === "no exit" ? "signal" : notice.slice(3)} in this program.`}</p>
    );
  if (stale || notice === "flipped") {
    const afterwards = stale || poked;
    const changed = afterwards ? "The bit is flipped. Access the page to see what follows." : outcomeNow(snapshot, say);
    return (
      <div className="caption notice" role="status">
        <span>{stale ? staleTexts[stale] : changed}</span>
        {afterwards && (
          <>
            <button type="button" onClick={() => run({ op: "read", address: snapshot.focus })}>
              Read again
            </button>
            <button type="button" onClick={() => run({ op: "invalidate", address: snapshot.focus })}>
              Invalidate
            </button>
          </>
        )}
      </div>
    );
  }
  const summary = viewHints[topic ?? view] ?? schemes.find(({ name }) => name === overview.lane.scheme)?.summary;
  if (!snapshot.say || captionsHold(source, overview)) return <p className="caption">{snapshot.say ?? summary}</p>;
  return (
    <p className="caption">
      <span>This step’s caption was written for another scheme or machine.</span>
      <button
        type="button"
        className="link"
        onClick={() => useSession.setState({ source: withCaptionsKept(source, overview) })}
      >
        Show it anyway
      </button>
    </p>
  );
}

function outcomeNow({ events }: Snapshot, say: Notation): string {
  const end = events.findLast((event) => event.kind === "done");
  if (end?.kind !== "done") return "The bit is flipped.";
  const faults = events.filter((event) => event.kind === "fault").length;
  const ending = "fault" in end.outcome ? `in ${endingOf(end.outcome, say)}` : `at ${endingOf(end.outcome, say)}`;
  const detour = faults > 0 && !("fault" in end.outcome) ? `, after ${counted(faults, "fault")}` : "";
  return `With that bit flipped, this access ends ${ending}${detour}. Step on to see it.`;
}
