import { curveBasis, line } from "d3-shape";
import type { ReactElement } from "react";
import { type Point, roundedPath } from "../geometry.ts";
import { along } from "../motion.ts";
import type { ToneName } from "../palette.ts";
import { useScene } from "../scene.ts";
import { Pill } from "./Label.tsx";

interface Props {
  points: Point[];
  /** None while the walk has not come this way. */
  tone?: ToneName;
  dashed?: boolean;
  headless?: boolean;
}

export function Arrow({ points, tone, dashed, headless }: Props): ReactElement {
  const { palette } = useScene();
  const colour = tone ? palette[tone].ink : palette.line;
  const [[fromX, fromY] = [0, 0], [x, y] = [0, 0]] = points.slice(-2);
  const angle = Math.atan2(y - fromY, x - fromX);
  const shaftEnd: Point = headless ? [x, y] : [x - 6 * Math.cos(angle), y - 6 * Math.sin(angle)];
  return (
    <g>
      <path
        d={roundedPath(points.with(-1, shaftEnd))}
        fill="none"
        stroke={colour}
        strokeWidth={1.8}
        strokeDasharray={dashed ? "3 4" : undefined}
      />
      {!headless && (
        <path
          d="M0,0L-8,-4.5V4.5Z"
          fill={colour}
          transform={`translate(${x},${y}) rotate(${(angle * 180) / Math.PI})`}
        />
      )}
    </g>
  );
}

interface TravellerProps {
  points: Point[];
  tone: ToneName;
  children: string;
  /** Swings freely through the points, rather than following an arrow. */
  flying?: boolean;
}

/** Bits on their way to where they are used. On the page CSS moves it, and in a film the scene's time does. */
export function Traveller({ points, tone, children, flying }: TravellerProps): ReactElement | null {
  const { snapshot, still, motion } = useScene();
  const pill = (at: Point): ReactElement => (
    <Pill at={at} tone={tone} size={12} mono>
      {children}
    </Pill>
  );
  if (still) return motion && motion.time < 1 ? pill(along(points, motion.time)) : null;
  const path = flying ? line().curve(curveBasis)(points) : roundedPath(points);
  return (
    <g
      key={`${snapshot.action}:${snapshot.position.event}`}
      className="traveller"
      opacity={0}
      style={{ offsetPath: `path("${path}")` }}
    >
      {pill([0, 0])}
    </g>
  );
}
