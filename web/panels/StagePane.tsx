import { extent } from "d3-array";
import type { ReactElement } from "react";
import { type KeyboardEvent, type RefObject, useEffect, useRef } from "react";
import type { Scene } from "../../lib/draw/scene.ts";
import { isNarrow } from "../../lib/draw/scene.ts";
import { Stage } from "../../lib/schemes/Stage.tsx";
import { zoomBy } from "../state/views.ts";
import { useMotion } from "../ui/use-motion.ts";

/** One notch of a wheel is one step of zoom, however many events a touchpad makes of it. */
const wheelRestMilliseconds = 260;

interface Props {
  /** From `useSize`. */
  pane: RefObject<HTMLDivElement | null>;
  scene: Scene | undefined;
}

/** A picture that moves between steps, zooms by wheel, and can be gone through with ↑ and ↓. */
export function StagePane({ pane, scene }: Props): ReactElement {
  const { data, size } = scene ?? {};
  const motion = useMotion(data);
  const lastTurn = useRef(0);
  useEffect(() => {
    const element = pane.current;
    if (data?.view !== "memory" || data.topic || !element) return undefined;
    const onWheel = (event: WheelEvent): void => {
      // Where the page itself scrolls, the wheel is for that.
      if (!event.ctrlKey && document.documentElement.scrollHeight > innerHeight + 1) return;
      event.preventDefault();
      if (event.timeStamp - lastTurn.current < wheelRestMilliseconds || Math.abs(event.deltaY) < 3) return;
      lastTurn.current = event.timeStamp;
      zoomBy(Math.sign(event.deltaY), data);
    };
    element.addEventListener("wheel", onWheel, { passive: false });
    return () => element.removeEventListener("wheel", onWheel);
  }, [pane, data]);

  const pans = data?.view === "tables" && size !== undefined && isNarrow(size);
  useEffect(() => {
    if (pans && pane.current) centreOnWalk(pane.current);
  });
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the keys are those of the buttons within it.
    <div ref={pane} className="stage-pane" data-pans={pans || undefined} onKeyDown={moveFocus}>
      {scene && <Stage {...scene} motion={motion} />}
    </div>
  );
}

/** Sideways only, since the page must stay where its reader has put it. */
function centreOnWalk(pane: HTMLElement): void {
  const boxesOf = (selector: string): DOMRect[] =>
    [...pane.querySelectorAll(selector)].map((part) => part.getBoundingClientRect());
  const [room, [left = 0, right = 0]] = [
    pane.getBoundingClientRect(),
    extent(boxesOf(".pressable").flatMap((box) => [box.left, box.right])),
  ];
  const [lit] = [...boxesOf('[data-state="current"]'), ...boxesOf('[data-state="past"]')];
  const shown = right - left > room.width ? lit : { left, right };
  if (shown) pane.scrollLeft += (shown.left + shown.right - room.left - room.right) / 2;
}

function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const parts = [...event.currentTarget.querySelectorAll<SVGElement>(".pressable")].map((part) => ({
    part,
    box: part.getBoundingClientRect(),
  }));
  // Down each column, and then on to the next.
  parts.sort((a, b) => Math.round(a.box.left / 8) - Math.round(b.box.left / 8) || a.box.top - b.box.top);
  parts.at((parts.findIndex(({ part }) => part === event.target) + step) % parts.length)?.part.focus();
}
