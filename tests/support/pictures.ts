import { createElement } from "react";
import { prerender } from "react-dom/static";
import { Session } from "../../web/engine/session.ts";
import { narrate } from "../../web/narration/narrate.ts";
import { notationFor } from "../../web/narration/notation.ts";
import { palettes } from "../../web/stage/palette.ts";
import { Stage } from "../../web/stage/Stage.tsx";
import { textOf } from "./files.ts";

export async function open(example, lane, at) {
  const session = new Session();
  return { session, ...(await session.open({ text: textOf(`scenarios/${example}.json`) }, lane, at)).value };
}

export async function picture({ snapshot, overview: { lane } }) {
  const { prelude } = await prerender(
    createElement(Stage, { snapshot, lane, say: notationFor(lane), palette: palettes.light, still: true }),
  );
  return new Response(prelude).text();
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
