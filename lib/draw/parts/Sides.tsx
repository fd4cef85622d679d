// For a picture with two sides, such as a walk and a policy, under one strip.
import type { ReactElement, ReactNode } from "react";
import { canvas } from "../scene.ts";
import { Box } from "./Box.tsx";
import { Pressable } from "./Pressable.tsx";

const scale = 0.9;

/** Turns the picture to its other side. `pinned` is whether the side that is not the walk shows now. */
export function SideSwitch({ pinned, other }: { pinned: boolean; other: string }): ReactElement {
  const name = `Show the ${pinned ? "walk" : other}`;
  return (
    <Pressable choice={{ policyPinned: !pinned }} name={name}>
      <Box at={[canvas.width - 60, 13]} width={118} tone="plain" phase="past">
        {name}
      </Box>
    </Pressable>
  );
}

/** A whole picture, made a little smaller to leave room for the strip. */
export function UnderStrip({ children }: { children: ReactNode }): ReactElement {
  return (
    <g transform={`translate(${(canvas.width * (1 - scale)) / 2},${canvas.height * (1 - scale)}) scale(${scale})`}>
      {children}
    </g>
  );
}
