import type { KeyboardEvent, ReactElement, ReactNode } from "react";
import { type Choice, useScene } from "../scene.ts";

interface Props {
  choice: Choice | undefined;
  /** Its accessible name. */
  name: string;
  /** ↑ and ↓ reach it, but Tab passes over it. */
  minor?: boolean;
  children: ReactNode;
}

export function Pressable({ choice, name, minor, children }: Props): ReactElement {
  const { onChoose } = useScene();
  if (!choice || !onChoose) return <g>{children}</g>;
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    onChoose(choice);
  };
  return (
    // biome-ignore lint/a11y/useSemanticElements: SVG has no button element.
    <g
      role="button"
      tabIndex={minor ? -1 : 0}
      aria-label={name}
      className="pressable"
      onClick={() => onChoose(choice)}
      onKeyDown={onKeyDown}
    >
      {children}
    </g>
  );
}
