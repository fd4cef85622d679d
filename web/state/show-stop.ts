import { answer } from "../../lib/engine/errors.ts";
import type { Stop } from "../../lib/engine/generated.ts";
import { last } from "../../lib/engine/place.ts";
import type { Source } from "../../lib/scenario/source.ts";
import { landmarkIn } from "../../lib/slides/landmarks.ts";
import { actionOf, viewOptionsOf } from "../../lib/slides/slide-data.ts";
import { compareAt, useCompare } from "./compare.ts";
import { restore } from "./opening.ts";
import { reportFailure, useSession } from "./session.ts";
import { move } from "./stepping.ts";
import { inspect } from "./walk.ts";

/** Takes the whole app to a stop of `source`. */
export async function showStop(source: Source, stop: Stop): Promise<void> {
  const at = {
    operation: Math.max(0, (stop.operation ?? 1) - 1),
    iteration: Math.max(0, (stop.iteration ?? 1) - 1),
    event: 0,
  };
  const lane = stop.scheme ?? undefined;
  const screen = stop.compare || stop.beside ? "Compare" : "Walk";
  const staged = stop.beside && !stop.compare ? [lane ?? "", stop.beside] : undefined;

  const shown =
    stop.view || stop.open || stop.zoom || stop.trees
      ? viewOptionsOf(stop, useSession.getState().overview.view)
      : undefined;
  // Text that has an error is still somebody's work.
  const { typed } = useSession.getState();
  if (
    !(await restore(
      { source, typed: typed?.source.id === source.id ? typed : undefined },
      { screen, lane, at, staged, shown },
    ))
  )
    return;
  inspect(stop.inspect ? { structure: stop.inspect } : undefined);
  const { snapshot, overview } = useSession.getState();
  if (stop.compare) {
    const { value: action = snapshot.action } = await answer(async () => actionOf(stop, overview));
    return compareAt(action);
  }
  const { value: event = last, diagnostic } = await answer(async () => landmarkIn(snapshot, stop.at ?? "start"));
  const place = { action: snapshot.action, event: stop.at === "end" ? last : event };
  if (diagnostic) reportFailure({ diagnostic, source });
  else if (staged) useCompare.setState({ place });
  else await move(() => place);
}
