import { type ReactElement, type ReactNode, useEffect, useLayoutEffect, useRef, useState } from "react";
import { useStore } from "zustand";
import { cssVariables, palettes } from "../../../lib/draw/palette.ts";
import type { Diagnostic } from "../../../lib/engine/generated.ts";
import { captionOf } from "../../../lib/slides/captions.ts";
import type { Look } from "../../../lib/slides/look.ts";
import { Slide } from "../../../lib/slides/slide/Slide.tsx";
import { keyName } from "../../ui/keys.ts";
import { useMotion } from "../../ui/use-motion.ts";
import type { Playback } from "./playback.ts";
import type { Direction } from "./protocol.ts";
import "../../ui/styles/player.css";

const directions: Record<string, Direction> = {
  ArrowRight: "next",
  ArrowDown: "next",
  PageDown: "next",
  " ": "next",
  ArrowLeft: "previous",
  ArrowUp: "previous",
  PageUp: "previous",
  "Shift+ ": "previous",
};
const swipePixels = 40;

interface Props {
  playback: Playback;
  look: Look;
  /** In place of stepping. */
  onPress?(direction: Direction): void;
  /** It shares the keyboard with other controls. */
  keyless?: boolean;
  /** At the end of the transport. */
  children?: ReactNode;
}

/** A walkthrough for a hall: one slide, stepped by clicker, keys, buttons or a swipe. */
export function Player({ playback, look, onPress, keyless, children }: Props): ReactElement {
  const { walkthrough, index, slide, diagnostic } = useStore(playback.store);
  const [box, size] = useSlideSize();
  const motion = useMotion(slide?.shots[0].data && slide);
  const touched = useRef(0);
  const press = onPress ?? ((direction: Direction) => playback.step(direction === "next" ? 1 : -1));
  const length = walkthrough?.length ?? 0;
  useEffect(() => {
    const onKeyDown = (event: KeyboardEvent): void => {
      const key = event.key === " " && event.shiftKey ? "Shift+ " : keyName(event);
      const direction = directions[key];
      if (keyless || !direction || (key === " " && (event.target as Element).matches("button"))) return;
      event.preventDefault();
      press(direction);
    };
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  });
  const swipe = (pixels: number): unknown => Math.abs(pixels) > swipePixels && press(pixels < 0 ? "next" : "previous");
  return (
    <div
      className="player"
      style={{ ...Object.fromEntries(cssVariables(palettes[look.theme])), colorScheme: look.theme }}
    >
      <div
        ref={box}
        className="slide"
        onPointerDown={({ clientX }) => {
          touched.current = clientX;
        }}
        onPointerUp={({ clientX, pointerType }) => pointerType !== "mouse" && swipe(clientX - touched.current)}
      >
        {diagnostic && <Reason diagnostic={diagnostic} />}
        {!diagnostic && !slide && <p className="reason">Loading the walkthrough…</p>}
        {slide && size && <Slide slide={slide} look={look} size={size} motion={motion} />}
      </div>
      <p className="unseen" aria-live="polite">
        {slide && captionOf(slide, look.numbers)}
      </p>
      {look.panels.includes("transport") && (
        <nav aria-label="Stops" onPointerUp={() => setTimeout(dropFocus)}>
          <button
            type="button"
            aria-label="Previous stop"
            aria-disabled={index === 0}
            onClick={() => press("previous")}
          >
            ‹
          </button>
          <button
            type="button"
            aria-label="Next stop"
            aria-disabled={index >= length - 1}
            onClick={() => press("next")}
          >
            ›
          </button>
          <span data-stop>{length > 0 && `${index + 1} of ${length}`}</span>
          <progress aria-label="Stops passed" value={index + 1} max={length || Number.MAX_SAFE_INTEGER} />
          {children}
        </nav>
      )}
    </div>
  );
}

/** A button that was clicked would keep the focus, and take the next Space for itself. */
function dropFocus(): void {
  if (document.activeElement instanceof HTMLButtonElement) document.activeElement.blur();
}

function Reason({ diagnostic: { message, hint, path, line } }: { diagnostic: Diagnostic }): ReactElement {
  return (
    <p className="reason" role="alert">
      <small>{["This walkthrough cannot be shown", line && `line ${line}`, path].filter(Boolean).join(" · ")}</small>
      <strong>{message}</strong> {hint}
    </p>
  );
}

/** In the slide's own units, which grow with the box, so that type keeps its share of the screen. */
function useSlideSize(): [React.RefObject<HTMLDivElement | null>, [number, number] | undefined] {
  const box = useRef<HTMLDivElement>(null);
  const [size, setSize] = useState<[number, number]>();
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => {
      const { width = 0, height = 0 } = entry?.contentRect ?? {};
      const unit = Math.min(Math.max(0.62, width / 960), width / 480, height / 660);
      if (unit > 0) setSize([Math.round(width / unit), Math.round(height / unit)]);
    });
    if (box.current) observer.observe(box.current);
    return () => observer.disconnect();
  }, []);
  return [box, size];
}
