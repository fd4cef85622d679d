import { lazy, type ReactElement } from "react";
import { FoldedView } from "./FoldedView.tsx";
import { NestedView } from "./NestedView.tsx";
import { useScene } from "./scene.ts";
import { TablesView } from "./TablesView.tsx";

const FlatView = lazy(() => import("./flat/FlatView.tsx"));

/** The radix walk of a machine with no hypervisor, with one or with two. */
export function OrdinaryView(): ReactElement {
  const { depth, host, scheme } = useScene().lane;
  const View =
    host?.name === "flat" && scheme === "nested" ? FlatView : ([TablesView, NestedView][depth] ?? FoldedView);
  return <View />;
}
