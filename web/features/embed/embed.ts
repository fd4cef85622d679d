// An embed's life: what its address or its host asks for, and what it tells the host.

import { diagnosticOf, refuse } from "../../../lib/engine/errors.ts";
import { isEmbed } from "../../../lib/scenario/links.ts";
import { namedExample } from "../../../lib/scenario/named-example.ts";
import type { Source } from "../../../lib/scenario/source.ts";
import { captionOf } from "../../../lib/slides/captions.ts";
import { type Look, lookIn, usualLook } from "../../../lib/slides/look.ts";
import type { SlideData } from "../../../lib/slides/slide-data.ts";
import { type Choice, openWalkthrough, slidesOf, type Walkthrough } from "../../../lib/slides/walkthrough.ts";
import { carried } from "../../state/carried.ts";
import { follow, keysIn } from "../../state/following.ts";
import { type Started, startEngine } from "../../state/workers/client.ts";
import { handOver, listen, tell } from "./host.ts";
import { Playback } from "./playback.ts";
import type { Direction, Incoming } from "./protocol.ts";

export class Embed {
  readonly playback = new Playback();
  look: Look = usualLook;
  /** WebAssembly is refused, so the stops are those that the file carries. */
  isRecorded = false;
  readonly #core: Promise<Started | undefined> = startEngine().catch(() => undefined);
  #opening: Promise<Walkthrough>;
  #driven = false;

  constructor() {
    const own = (): string => (location.hash.includes("=") ? location.hash : (carried()?.hash ?? ""));
    this.#opening = this.#open(this.#follow(own()));
    addEventListener("hashchange", () => (isEmbed(own()) ? this.#open(this.#follow(own())) : location.reload()));
    listen((message) => this.#hear(message));
    this.playback.store.subscribe(() => {
      const { walkthrough, index, slide, diagnostic } = this.playback.store.getState();
      if (diagnostic) tell({ type: "error", message: diagnostic.message, hint: diagnostic.hint });
      else if (slide && walkthrough)
        tell({
          type: "step",
          stop: index + 1,
          stops: walkthrough.length,
          caption: captionOf(slide, this.look.numbers),
        });
    });
  }

  /** A host that drives the embed decides every move. Otherwise it hears only of those past either end. */
  press = (direction: Direction): void => {
    if (this.#driven || !this.playback.step(direction === "next" ? 1 : -1)) handOver(direction, this.#driven);
  };

  #hear(message: Incoming): void {
    if (message.type === "load") this.#open(this.#load(message));
    else if (message.type === "stills") this.#sendStills();
    else {
      this.#driven = message.driven ?? this.#driven;
      this.playback.go(message.stop - 1);
    }
  }

  #open(opening: Promise<Walkthrough>): Promise<Walkthrough> {
    this.#opening = opening;
    this.playback.open(opening).then((opened) => {
      if (!opened) return;
      document.title = `${opened.title} · Pagewalk`;
      tell({ type: "ready", stops: opened.length, title: opened.title });
    });
    return opening;
  }

  async #load({ scenario, example, link }: Incoming & { type: "load" }): Promise<Walkthrough> {
    if (typeof link === "string") return this.#follow(link.replace(/^[^#]*#/, "#"));
    const text = typeof scenario === "string" ? scenario : JSON.stringify(scenario, undefined, 2);
    const source = scenario ? { name: "embedded scenario", text } : await namedExample(String(example));
    return this.#walkthroughOf(source, { view: { screen: "Walk" } });
  }

  async #follow(hash: string): Promise<Walkthrough> {
    const keys = keysIn(hash);
    const { source, view } = await follow(hash, location.href);
    this.look = lookIn(Object.fromEntries(keys));
    const stop = keys.get("stop");
    if (stop && !/^[1-9]\d*$/.test(stop)) refuse(`“${stop.slice(0, 40)}” is not a stop.`, "Give its number, from 1.");
    const walkthrough = await this.#walkthroughOf(source, { view, everyStep: keys.get("stops") === "all" });
    return stop ? { ...walkthrough, first: Number(stop) - 1 } : walkthrough;
  }

  async #walkthroughOf(source: Source, choice: Choice): Promise<Walkthrough> {
    const core = await this.#core;
    if (core) return openWalkthrough(core.snapshots, source, choice);
    const { slides, title } =
      (source.inside && carried()) ||
      refuse(
        "WebAssembly cannot run here.",
        "Open it in a tab of its own, or embed a page from “Download as HTML”, which carries its stops.",
      );
    this.isRecorded = true;
    return { source, title, length: slides.length, first: 0, slideAt: async (index) => slides[index] as SlideData };
  }

  async #sendStills(): Promise<void> {
    try {
      const [{ stillOf }, { imageAddress }] = await Promise.all([
        import("../../../lib/slides/export/stills.ts"),
        import("../../../lib/slides/export/fonts.ts"),
      ]);
      const stills = (await slidesOf(await this.#opening)).map((slide) => stillOf(slide, this.look));
      tell({ type: "stills", stills: stills.map(({ svg, caption }) => ({ image: imageAddress(svg), caption })) });
    } catch (error) {
      const { message, hint } = diagnosticOf(error);
      tell({ type: "error", message, hint });
    }
  }
}
