import type { ReactElement } from "react";
import type { CacheId } from "../../engine/generated.ts";
import { cacheNames } from "../../text/terms.ts";
import type { Point } from "../geometry.ts";
import { Pill } from "./Label.tsx";
import { Pressable } from "./Pressable.tsx";

interface Props {
  at: Point;
  cache: CacheId;
  /** Whether there is room for more than the cache's name. */
  roomy: boolean;
}

/** Names the cache that made some references unnecessary, and opens it. */
export function Skipped({ at, cache, roomy }: Props): ReactElement {
  const full = `skipped by the ${cacheNames[cache]}`;
  return (
    <Pressable choice={{ structure: cache }} name={full}>
      <Pill at={at} tone="plain" size={roomy ? 13 : 11.5}>
        {roomy ? full : cacheNames[cache]}
      </Pill>
    </Pressable>
  );
}
