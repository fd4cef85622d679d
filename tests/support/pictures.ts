import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { palettes } from "../../lib/draw/palette.ts";
import { Session } from "../../lib/engine/session.ts";
import { narrate } from "../../lib/schemes/registry.ts";
import { Stage } from "../../lib/schemes/Stage.tsx";
import { notationFor } from "../../lib/text/notation.ts";
import { textOf } from "./files.ts";

export async function open(example, lane, at) {
  const session = new Session();
  return { session, ...(await session.open({ text: textOf(`scenarios/${example}.json`) }, lane, at)).value };
}

export function picture({ snapshot, overview: { lane }, ...more }) {
  return renderToStaticMarkup(
    createElement(Stage, { snapshot, lane, say: notationFor(lane), palette: palettes.light, still: true, ...more }),
  );
}

/** Each step of the first `actions`, with its sentence. */
export async function* stepsIn({ session, overview }, actions = Infinity) {
  for (let action = 0; action < Math.min(overview.actions, actions); action++) {
    const { events } = (await session.seek({ action, event: 0 })).value;
    for (const [event, step] of events.entries())
      yield {
        place: { action, event },
        step,
        before: events[event - 1],
        sentence: narrate(step, overview.lane, notationFor(overview.lane)),
      };
  }
}

/** The data of a view at the session's present step, as a slide asks for it. */
export async function viewOf({ session }, options) {
  return (await session.view({ rows: 15, ...options })).value;
}
