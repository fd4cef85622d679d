import type { ReactNode } from "react";
import { useCallback } from "react";
import { spaceTone } from "../../../../lib/draw/scene.ts";
import type { Mapper } from "../../../../lib/engine/generated.ts";
import { pageSizeText, shortened } from "../../../../lib/engine/quantities.ts";
import { withOpened } from "../../../../lib/engine/views.ts";
import { holdsText, pageNameText } from "../../../../lib/text/memory.ts";
import type { Notation } from "../../../../lib/text/notation.ts";
import { useAnswer } from "../../../state/answers.ts";
import { useNotation } from "../../../state/session.ts";
import { changeView, useViewOptions } from "../../../state/views.ts";
import { selectEntry, selectFrame } from "../../../state/walk.ts";
import { walkEngine } from "../../../state/walk-engine.ts";

/** What a frame is used for, and every entry that leads to it. */
export function FrameDetails({ frame }: { frame: string }): ReactNode {
  const say = useNotation();
  const { view } = useViewOptions();
  const report = useAnswer(useCallback(async () => (await (await walkEngine()).engine.frame(frame)).value, [frame]));
  if (!report) return null;
  const { space, start, size, holds, mappers, complete } = report;
  const close = (): void => {
    changeView((options) => ({ ...options, open: options.open?.filter((location) => location !== frame) }));
    selectFrame(undefined);
  };
  const owner = holds.is === "table" && holds.process ? ` of “${holds.process}”` : "";
  const title =
    mappers.length > 0 ? "Mapped by" : complete ? "No entry leads to it" : "The tables are too large to search";
  return (
    <div className="details scrolls">
      <div>
        <p className="subheading">
          <code className={spaceTone(space, say)}>{say.address(space, start)}</code>
          <button type="button" className="link" onClick={close}>
            close frame
          </button>
        </p>
        <p className="subheading">
          <span>{`${pageSizeText(size)} · ${holdsText(holds, say) || "use unknown"}${owner}`}</span>
          <button
            type="button"
            className="link"
            onClick={() =>
              changeView((options) => ({
                ...withOpened(view === "memory" ? options : { view: "memory" }, frame),
                zoom: "bytes",
              }))
            }
          >
            see its bytes
          </button>
        </p>
      </div>
      <section aria-label="Mapped by">
        <p className="subheading">
          <strong>{title}</strong>
          {!complete && mappers.length > 0 && <span>and perhaps more</span>}
        </p>
        <div className="rows plain">
          {mappers.map((mapper) => (
            <button key={JSON.stringify(mapper.entry)} type="button" onClick={() => selectEntry(mapper.entry)}>
              <span>{mapperText(mapper, say)}</span>
              <small>{`${say.level(mapper.entry.layer, mapper.entry.level)}${mapper.pointer ? "" : ` · ${mapper.rights.slice(0, 3)}`}`}</small>
            </button>
          ))}
        </div>
      </section>
    </div>
  );
}

function mapperText({ entry, pointer, process, name }: Mapper, say: Notation): string {
  const page = pointer
    ? "as a table"
    : name
      ? pageNameText(name, say)
      : say.address(say.input(entry.layer), entry.input);
  return process ? `${shortened(process, 10)}: ${page}` : page;
}
