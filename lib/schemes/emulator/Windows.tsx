import type { ReactElement } from "react";
import { currentEvent, named } from "../../draw/attempt.ts";
import { Arrow, Traveller } from "../../draw/parts/Arrow.tsx";
import { Box } from "../../draw/parts/Box.tsx";
import { Label } from "../../draw/parts/Label.tsx";
import { useScene } from "../../draw/scene.ts";
import type { HsptPicture, WindowView } from "../../engine/generated.ts";
import { compactText, counted } from "../../engine/quantities.ts";
import { Area } from "./Area.tsx";
import { inside, middleOf, ramTop, rows, spaces } from "./layout.ts";
import { type Progress, phaseOf } from "./progress.ts";

const [queueTop, rowPitch, mostRows] = [96, 26, 4];

const policies: Record<string, string[]> = {
  private: ["Each new ASID reserves a window here,", "and keeps it."],
  shared: ["There is only one window.", "Every switch clears it."],
  group: ["A process without a window takes", "the one that ran least recently."],
};

/** The running process's window, and under it the others, in the order in which they last ran. */
export function Windows({ picture, progress }: { picture: HsptPicture; progress: Progress }): ReactElement {
  const { snapshot, lane, say } = useScene();
  const [embedded, event] = [lane.scheme === "espt", currentEvent(snapshot)];
  const acted = "window" in event ? event.window : undefined;
  const [running, ...others] = picture.windows;
  const cut = picture.total - 1 > mostRows;
  const waiting = others.slice(0, cut ? mostRows - 1 : mostRows);
  const ownTop = queueTop + (waiting.length + Number(cut)) * rowPitch;
  const nameOf = ({ number, asid }: WindowView): string =>
    `${embedded ? "Table" : "GDVAS"} ${number} · ${asid === null ? "unused" : `ASID ${asid}`}`;
  const pagesOf = ({ pages }: WindowView): string => `${compactText(pages, 1e4, 3)} page${pages === 1 ? "" : "s"}`;
  const nextOut = lane.options.organization === "group" && !cut ? waiting.at(-1) : undefined;
  return (
    <g>
      {running && (
        <Area
          top={spaces.top + 6}
          height={62}
          tone="shadow"
          title={nameOf(running)}
          note={pagesOf(running)}
          marked={acted === running.number}
        />
      )}
      {waiting.map((window, place) => (
        <Area
          key={window.number}
          top={queueTop + place * rowPitch}
          height={rowPitch - 4}
          tone="muted"
          title={nameOf(window)}
          note={[window.asid !== null && pagesOf(window), embedded && "parked", window === nextOut && "next out"]
            .filter(Boolean)
            .join(", ")}
          marked={acted === window.number}
        />
      ))}
      {cut && (
        <Area
          top={ownTop - rowPitch}
          height={rowPitch - 4}
          tone="muted"
          title={`and ${counted(picture.total - mostRows, embedded ? "more table" : "more window")}`}
        />
      )}
      <OwnArea top={ownTop} picture={picture} />
      <MirrorPage
        picture={picture}
        progress={progress}
        addend={embedded ? "same address" : "+ base"}
        text={say.number(picture.mirror ?? 0)}
      />
    </g>
  );
}

/** What is left of the space is the emulator's own. The prefill record is kept there. */
function OwnArea({ top, picture: { record } }: { top: number; picture: HsptPicture }): ReactElement {
  const { snapshot, lane, palette } = useScene();
  const [[recorded, most], height, event] = [record, ramTop - 4 - top, currentEvent(snapshot)];
  const step = event.kind === "emulator" ? event.step : "";
  if (lane.scheme === "espt") {
    const called = ["mmap", "unmap", "window"].includes(step);
    return (
      <Area
        top={top}
        height={height}
        tone={called ? "host" : "muted"}
        title="Kernel module"
        lines={["It writes the process’s own page table,", "and swaps the low part on a switch."]}
        marked={called}
      />
    );
  }
  if (most === 0)
    return (
      <Area
        top={top}
        height={height}
        tone="muted"
        title="The emulator’s other addresses"
        lines={policies[String(lane.options.organization)]}
      />
    );
  const [marked, bar] = [
    step === "record" || step === "prefill",
    { x: inside.left + 8, y: top + 28, height: 10, rx: 3 },
  ];
  return (
    <g>
      <Area
        top={top}
        height={height}
        tone={marked ? "shadow" : "muted"}
        title="Prefill record"
        note={`${recorded} of ${counted(most, "page")}`}
        lines={["These pages are mapped again when", "the process gets a cleared window."]}
        marked={marked}
      />
      {height > 44 && (
        <g>
          <rect {...bar} width={inside.width - 16} fill={palette.card} stroke={palette.line} />
          <rect {...bar} width={((inside.width - 16) * recorded) / most} fill={palette.shadow.ink} />
        </g>
      )}
    </g>
  );
}

interface MirrorProps {
  picture: HsptPicture;
  progress: Progress;
  addend: string;
  text: string;
}

function MirrorPage({ picture, progress: { attempt, past }, addend, text }: MirrorProps): ReactElement {
  const { snapshot, say, asking } = useScene();
  const [rebase, y] = [named(attempt, "rebase")[0], rows.guestPage];
  const [added, mapping] = [phaseOf(rebase) !== "future", named(past, "mmap")[0]?.phase === "current"];
  const route: [number, number][] = [
    [spaces.guest.left + spaces.guest.width - 8, y],
    [inside.left + 6, y],
  ];
  const known = added || attempt.length === 0;
  return (
    <g>
      <Arrow points={route} tone={added ? "shadow" : undefined} />
      <Label
        at={[(spaces.guest.width + spaces.process.left) / 2, y - 13]}
        tone={added ? "shadow" : "muted"}
        size={12.5}
        bold
      >
        {rebase && rebase.event.base !== "0x0" ? "+ base" : addend}
      </Label>
      <Box
        at={[middleOf(inside), y]}
        width={inside.width - 12}
        tone="shadow"
        phase={mapping || rebase?.phase === "current" ? "current" : known && picture.mirrored ? "past" : "future"}
        mono
      >
        {known || !asking ? `${text}${picture.mirrored ? "" : " unmapped"}` : "?"}
      </Box>
      {rebase?.phase === "current" && (
        <Traveller points={route} tone="guest">
          {say.number(snapshot.focus)}
        </Traveller>
      )}
    </g>
  );
}
