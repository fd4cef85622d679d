import type { ReactElement, ReactNode } from "react";
import type { MemoryView, TablesView, ViewData } from "../../lib/engine/generated.ts";
import { treeName } from "../../lib/engine/views.ts";
import type { Notation } from "../../lib/text/notation.ts";
import { capitalized } from "../../lib/text/notation.ts";
import { changeView, useViewOptions, zoomBy } from "../state/views.ts";
import { Menu } from "../ui/Menu.tsx";
import { Picker } from "../ui/Picker.tsx";

/** Which trees Tables shows, or how close Memory is. */
export function ViewControls({ data, say }: { data: ViewData; say: Notation }): ReactElement {
  const { open } = useViewOptions();
  return (
    <div className="view-controls">
      {Boolean(open?.length) && (
        <button
          type="button"
          className="link"
          onClick={() => changeView((options) => ({ ...options, open: undefined }))}
        >
          Follow the walk
        </button>
      )}
      {data.view === "tables" && <TreePicker data={data} say={say} />}
      {data.view === "memory" && !data.topic && <ZoomSlider data={data} />}
      {data.view === "memory" && data.topics.length > 0 && <TopicPicker data={data} />}
    </div>
  );
}

function TreePicker({ data: { trees, choices }, say }: { data: TablesView; say: Notation }): ReactNode {
  const shown = trees.map(({ choice }) => treeName(choice));
  // A third takes the place of the first.
  const toggle = (name: string): void =>
    changeView((options) => ({
      ...options,
      trees: shown.includes(name) ? shown.filter((other) => other !== name) : [...shown, name].slice(-2),
    }));
  return (
    choices.length > 1 && (
      <Menu name="Trees">
        <p className="eyebrow">Show one or two</p>
        {choices.map((choice) => (
          <label key={treeName(choice)} className="ticked">
            <input
              type="checkbox"
              checked={shown.includes(treeName(choice))}
              disabled={shown.join() === treeName(choice)}
              onChange={() => toggle(treeName(choice))}
            />
            {`${capitalized(say.virtualized ? say.layer(choice.layer) : "Tables")}${choice.process ? ` of “${choice.process}”` : ""}`}
          </label>
        ))}
      </Menu>
    )
  );
}

const topicNames: Record<string, string> = { pages: "Map", frames: "Frames", vms: "VMs", rounds: "Migration" };

function TopicPicker({ data: { topic, topics } }: { data: MemoryView }): ReactElement {
  return (
    <Picker
      name="Picture of memory"
      value={topic?.is ?? "pages"}
      choices={[...topics, "pages"].map((zoom) => [zoom, topicNames[zoom] ?? zoom])}
      onChange={(zoom) => changeView(({ view }) => ({ view, zoom }))}
    />
  );
}

function ZoomSlider({ data }: { data: MemoryView }): ReactElement {
  const { zoom, zooms } = data;
  const [place, text] = [Math.max(0, zooms.indexOf(zoom)), zoom.replace(/^\d+/, "$& ")];
  return (
    <label className="zoom">
      <span aria-hidden="true">{`Zoom: ${text}`}</span>
      <input
        type="range"
        aria-label="Zoom"
        aria-valuetext={text}
        min={1 - zooms.length}
        max={0}
        value={-place}
        onChange={({ target }) => zoomBy(-target.valueAsNumber - place, data)}
      />
    </label>
  );
}
