import type { Event, LaneInfo } from "../engine/generated.ts";
import type { Notation } from "../text/notation.ts";
import type { Speaker } from "../text/sentences.ts";
import { sharedActor, sharedSentence } from "../text/sentences.ts";
import { agile } from "./agile/index.ts";
import { asap } from "./asap/index.ts";
import type { SchemeDisplay } from "./display.ts";
import { dmt } from "./dmt/index.ts";
import { dsp } from "./dsp/index.ts";
import { ecpt } from "./ecpt/index.ts";
import { emulator } from "./emulator/index.ts";
import { fpt } from "./fpt/index.ts";
import { nested } from "./nested/index.ts";
import { script } from "./script/index.ts";
import { shadow } from "./shadow/index.ts";
import { tpt } from "./tpt/index.ts";
import { xen } from "./xen/index.ts";

const displays: Record<string, SchemeDisplay> = {
  shadow,
  agile,
  dsp,
  tpt,
  dmt,
  pvdmt: dmt,
  "soft-mmu": emulator,
  espt: emulator,
  hspt: emulator,
  "xen-pv": xen,
  fpt,
  ecpt,
  asap,
  script,
};

/** A scheme with no display of its own is drawn as an ordinary walk. */
export function displayOf({ scheme }: LaneInfo): SchemeDisplay {
  return displays[scheme] ?? nested;
}

export function actorOf(event: Event, lane: LaneInfo): Speaker {
  return "facts" in event ? (displayOf(lane).steps?.actor(event) ?? "hardware") : sharedActor(event, lane);
}

/** One plain sentence or two on what a step does, and why. */
export function narrate(event: Event, lane: LaneInfo, say: Notation): string {
  const { steps, reword } = displayOf(lane);
  if ("facts" in event) return steps?.sentence(event, say, lane) ?? event.step;
  return reword?.(event, say) ?? sharedSentence(event, lane, say);
}
