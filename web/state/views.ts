// Which of Walk's views is shown, in Walk and on Compare's stages alike.

import { useMemo } from "react";
import { create } from "zustand";
import type { MemoryView, ViewName } from "../../lib/engine/generated.ts";
import type { ViewOptions } from "../../lib/engine/views.ts";
import { useSession } from "./session.ts";

/** Without `shown`, the scenario is in its own view with nothing open. */
export const useViews = create<{ shown?: ViewOptions }>(() => ({}));

export function useViewOptions(): ViewOptions {
  const [shown, view] = [useViews((state) => state.shown), useSession((state) => state.overview.view)];
  return useMemo(() => shown ?? { view }, [shown, view]);
}

export function changeView(change: (options: ViewOptions) => ViewOptions): void {
  const { view } = useSession.getState().overview;
  const shown = change(useViews.getState().shown ?? { view });
  const isUsual = shown.view === view && !shown.trees?.length && !shown.open?.length && !shown.zoom;
  useViews.setState({ shown: isUsual ? undefined : shown });
}

export function chooseView(view: ViewName): void {
  changeView(() => ({ view }));
}

/** Takes `steps` along `zooms`, which run from the closest out. */
export function zoomBy(steps: number, { zoom, zooms, topic, topics }: MemoryView): void {
  const next = !topic && zooms[(zooms.includes(zoom) ? zooms.indexOf(zoom) : 2) + steps];
  // Without a zoom, Memory shows a topic if it has one.
  if (next) changeView((options) => ({ ...options, zoom: next === "pages" && topics.length === 0 ? undefined : next }));
}

useSession.subscribe((now, before) => now.source.id !== before.source.id && useViews.setState({ shown: undefined }));
