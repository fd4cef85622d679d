// For print, a slide with an embed becomes one slide for each stop.
import { type Outgoing, protocolVersion, send } from "../../features/embed/protocol.ts";

const patienceSeconds = 60;

/** reveal.js loads no frame when it prints, so a hidden one is asked. */
function picturesOf(frame: HTMLIFrameElement): Promise<HTMLElement[]> {
  const hidden = Object.assign(document.createElement("iframe"), { hidden: true, src: frame.dataset.src ?? frame.src });
  const style = `width: 100%; height: ${frame.height || 620}px; max-width: none; max-height: none; margin: 0; object-fit: contain`;
  const stop = new AbortController();
  return new Promise<HTMLElement[]>((resolve) => {
    const fail = (reason: string): void =>
      resolve([Object.assign(document.createElement("p"), { textContent: reason })]);
    const hear = ({ source, data }: MessageEvent<Outgoing & { pagewalk?: number }>): void => {
      if (source !== hidden.contentWindow || data?.pagewalk !== protocolVersion) return;
      if (data.type === "ready") send(hidden.contentWindow, { type: "stills" });
      if (data.type === "error") fail(`${data.message} ${data.hint}`);
      if (data.type === "stills")
        resolve(
          data.stills.map(({ image, caption }) => Object.assign(new Image(), { src: image, alt: caption, style })),
        );
    };
    addEventListener("message", hear, { signal: stop.signal });
    setTimeout(fail, patienceSeconds * 1000, `The walkthrough “${frame.title}” did not answer.`);
    document.body.append(hidden);
  }).finally(() => {
    stop.abort();
    hidden.remove();
  });
}

export async function printStills(frames: HTMLIFrameElement[]): Promise<void> {
  for (const frame of frames) {
    const [slide, pictures] = [frame.closest("section"), await picturesOf(frame)];
    let shown: Element = frame;
    for (const picture of pictures) {
      // Each stop but the last leaves a copy of the slide behind it.
      const copy = shown !== frame && (slide?.cloneNode(true) as Element | undefined);
      for (const later of copy ? copy.querySelectorAll("iframe[data-pagewalk]") : []) later.remove();
      if (copy) slide?.before(copy);
      shown.replaceWith(picture);
      shown = picture;
    }
  }
}
