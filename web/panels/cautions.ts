import { tracesIn } from "../../lib/engine/json.ts";
import { countText } from "../../lib/engine/quantities.ts";
import { captionsHold } from "../../lib/scenario/captions.ts";
import { useSession } from "../state/session.ts";

/** Mail programs and course sites begin to cut links at about this length. */
const safeLength = 2000;

export function pageAddress(): string {
  return location.href.replace(/#.*/, "");
}

/** What the sender of a link should know. */
export function cautionsFor(link: string): string[] {
  const { source, typed, overview } = useSession.getState();
  const url = URL.canParse(link) ? new URL(link) : undefined;
  const isLocal = url?.protocol === "file:" || /^(localhost|127\..*|\[::1\])$/.test(url?.hostname ?? "");
  const isHosted = /[#&]url=/.test(link);
  return [
    link.length > safeLength &&
      `This link is long: ${countText(link.length)} characters. Mail programs and course sites may cut it. Host the file, and link to that.`,
    typed && "The text has an error, so the link holds the last good version.",
    !captionsHold(source, overview) &&
      "Its captions were written for another machine, and the link will show them as they are.",
    !isHosted &&
      tracesIn(overview.document).length > 0 &&
      "A link does not carry traces. Send them too, or host them beside the scenario.",
    isLocal &&
      "This copy of Pagewalk is on your own computer. For others, put the part from # on after the address of a hosted one.",
  ].filter((caution) => typeof caution === "string");
}
