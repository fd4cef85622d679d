// The reveal.js plugin: each stop of an <iframe data-pagewalk> becomes a fragment.
import { type Outgoing, protocolVersion, send } from "../../features/embed/protocol.ts";
import { printStills } from "./print.ts";

/** The part of reveal.js that is used, which is the same from version 4 on. */
interface Deck {
  getRevealElement(): HTMLElement;
  getCurrentSlide(): HTMLElement | undefined;
  syncFragments(slide: HTMLElement): void;
  on(event: string, listener: () => void): void;
  next(): void;
  prev(): void;
}

const selector = "iframe[data-pagewalk]";

function markersOf(frame: HTMLIFrameElement): HTMLElement {
  if (!frame.nextElementSibling?.matches(".pagewalk-stops"))
    frame.after(Object.assign(document.createElement("span"), { className: "pagewalk-stops", hidden: true }));
  return frame.nextElementSibling as HTMLElement;
}

/** Whether anything changed. */
function setStops(frame: HTMLIFrameElement, stops: number): boolean {
  const [markers, wanted] = [markersOf(frame), Math.max(0, Math.min(stops, 1000) - 1) || 0];
  const had = markers.children.length;
  while (markers.children.length > wanted) markers.lastElementChild?.remove();
  while (markers.children.length < wanted)
    markers.append(Object.assign(document.createElement("span"), { className: "fragment" }));
  return had !== wanted;
}

/** Always the absolute stop: a slide that is entered backwards fires no fragment event. */
function show(frame: HTMLIFrameElement): void {
  send(frame.contentWindow, {
    type: "goto",
    stop: markersOf(frame).querySelectorAll(".visible").length + 1,
    driven: true,
  });
}

function drive(deck: Deck, frames: HTMLIFrameElement[]): void {
  // reveal.js unloads a lazy frame with its slide, and a quick return can find it blank. So these load once, and stay.
  const waiting = new Map(frames.map((frame) => [frame, frame.dataset.src]));
  const showPresent = (): void => {
    for (const frame of frames.filter((frame) => deck.getCurrentSlide()?.contains(frame))) {
      const address = waiting.get(frame);
      if (address) frame.src = address;
      waiting.delete(frame);
      show(frame);
    }
  };
  for (const frame of frames) {
    delete frame.dataset.src;
    setStops(frame, Number(frame.dataset.stops));
  }
  for (const event of ["ready", "slidechanged", "fragmentshown", "fragmenthidden"]) deck.on(event, showPresent);
  addEventListener("message", ({ source, data }: MessageEvent<Outgoing & { pagewalk?: number }>) => {
    const frame = frames.find(({ contentWindow }) => contentWindow === source);
    const slide = frame?.closest("section");
    if (!frame || !slide || data?.pagewalk !== protocolVersion) return;
    if ((data.type === "ready" || data.type === "step") && setStops(frame, data.stops)) deck.syncFragments(slide);
    if (data.type === "ready") show(frame);
    if (data.type !== "navigate") return;
    // The frame may be hidden with its slide, and the keys would be lost with it.
    frame.blur();
    window.focus();
    deck[data.direction === "next" ? "next" : "prev"]();
  });
}

const plugin = {
  id: "pagewalk",
  async init(deck: Deck): Promise<void> {
    const frames = [...deck.getRevealElement().querySelectorAll<HTMLIFrameElement>(selector)];
    if (/print-pdf|view=print/i.test(location.search)) await printStills(frames);
    else drive(deck, frames);
  },
};

Object.assign(window, { RevealPagewalk: plugin });

// Quarto calls `initialize` itself, in a later script. Plugins that are registered before that are kept.
if (document.currentScript?.hasAttribute("data-register")) {
  const register = ({ target }: Event): void => {
    const { Reveal } = window as { Reveal?: { registerPlugin(added: typeof plugin): void } };
    if (!Reveal || !(target instanceof HTMLScriptElement)) return;
    document.removeEventListener("load", register, true);
    Reveal.registerPlugin(plugin);
  };
  document.addEventListener("load", register, true);
}
