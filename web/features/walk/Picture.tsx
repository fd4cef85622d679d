import type { ReactElement } from "react";
import { useCallback } from "react";
import { palettes } from "../../../lib/draw/palette.ts";
import { type Choice, rowsIn } from "../../../lib/draw/scene.ts";
import type { ViewOptions } from "../../../lib/engine/views.ts";
import { withOpened } from "../../../lib/engine/views.ts";
import { followedBy, walkTo } from "../../../lib/scenario/experiments.ts";
import { notationFor } from "../../../lib/text/notation.ts";
import { StagePane } from "../../panels/StagePane.tsx";
import { ViewControls } from "../../panels/ViewControls.tsx";
import { useViewData } from "../../state/answers.ts";
import { experiment } from "../../state/editing.ts";
import { useIsAsking } from "../../state/lesson.ts";
import { usePreferences, useTheme } from "../../state/preferences.ts";
import { useOverview, useSnapshot } from "../../state/session.ts";
import { move } from "../../state/stepping.ts";
import { changeView, chooseView, useViewOptions, zoomBy } from "../../state/views.ts";
import { inspect, openFrame, selectEntry, useWalkScreen } from "../../state/walk.ts";
import { useKeys } from "../../ui/keys.ts";
import { useSize } from "../../ui/use-size.ts";
import { Caption } from "./Caption.tsx";

function onChoose(choice: Choice): void {
  if ("entry" in choice) selectEntry(choice.entry);
  else if ("structure" in choice || "table" in choice) inspect(choice);
  else if ("policyPinned" in choice) useWalkScreen.setState(choice);
  else if ("page" in choice) experiment((...now) => walkTo(choice, ...now));
  else if ("operation" in choice) experiment((...now) => followedBy(choice.operation, ...now));
  else if ("open" in choice) changeView((options) => closerTo(options, choice.open));
  else if ("frame" in choice) openFrame(choice.frame);
  else move(({ action }) => ({ action, event: choice.event }));
}

/** From afar, pressing a part of memory also zooms in on it. */
function closerTo(options: ViewOptions, location: string): ViewOptions {
  return { ...withOpened(options, location), zoom: options.zoom === "bytes" ? options.zoom : undefined };
}

/** The present view, and the line under it. */
export function Picture(): ReactElement {
  const [snapshot, { lane }, theme] = [useSnapshot(), useOverview(), useTheme()];
  const radix = usePreferences((state) => state.radix);
  const selected = useWalkScreen((state) => state.selected);
  const policyPinned = useWalkScreen((state) => state.policyPinned);
  const asking = useIsAsking();
  const [options, [pane, size]] = [useViewOptions(), useSize()];
  const { value: shown, diagnostic } = useViewData(options, size && rowsIn(size));
  const subject = options.view === "path" ? { snapshot, lane } : shown;
  const scene = subject &&
    size && {
      ...subject,
      say: notationFor(subject.lane, radix),
      palette: palettes[theme],
      size,
      selected,
      policyPinned,
      asking,
      onChoose,
    };
  const zoomKeys = useCallback(
    (key: string) => {
      const steps = { "+": -1, "=": -1, "-": 1 }[key];
      return steps && shown?.data.view === "memory" ? zoomBy.bind(null, steps, shown.data) : undefined;
    },
    [shown],
  );
  useKeys(
    zoomKeys,
    usePreferences((state) => state.letterKeys),
  );
  return (
    <>
      {diagnostic && (
        <p className="caution" role="alert">
          {`${diagnostic.message} ${diagnostic.hint} `}
          <button type="button" className="link" onClick={() => chooseView(options.view)}>
            Show the usual view
          </button>
        </p>
      )}
      <StagePane pane={pane} scene={scene} />
      <div className="stage-foot">
        <Caption topic={shown?.data.view === "memory" ? shown.data.topic?.is : undefined} />
        {shown && scene && <ViewControls data={shown.data} say={scene.say} />}
      </div>
    </>
  );
}
