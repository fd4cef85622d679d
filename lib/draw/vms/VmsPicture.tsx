import { group, mean } from "d3-array";
import type { ReactElement } from "react";
import type { HostFrame, VmPage, VmPages } from "../../engine/generated.ts";
import { shortened } from "../../engine/quantities.ts";
import { pageNameText } from "../../text/memory.ts";
import { between, type Placed, type Rectangle } from "../motion.ts";
import { curveThrough } from "../parts/Curve.tsx";
import { clipped, Label } from "../parts/Label.tsx";
import { Pressable } from "../parts/Pressable.tsx";
import { canvas, isNarrow, type Size, useScene } from "../scene.ts";
import { frameNote, frameWord } from "./words.ts";

interface PlacedPage {
  key: string;
  at: Rectangle;
  page: VmPage;
  isLeft: boolean;
}

interface PlacedFrame extends Placed<Rectangle> {
  frame: HostFrame;
  lit: boolean;
}

/** From a page's edge to its frame's. */
interface Link extends Placed<[x: number, y: number, toX: number, toY: number]> {
  lit: boolean;
  isForged: boolean;
}

interface Layout {
  titles: { vm: VmPages; at: [number, number] }[];
  pages: PlacedPage[];
  frames: PlacedFrame[];
  links: Link[];
}

const [top, titleHeight, tallest] = [2, 26, 76];

/** VMs stand to the left and the right in turn, and the host's frames between them. */
function layOut(vms: VmPages[], size: Size, earlier?: Layout): Layout {
  const width = Math.min(230, size.width / (isNarrow(size) ? 3.3 : 3.9));
  const room = (size.height - top) / Math.ceil(vms.length / 2);
  const pitch = Math.min(tallest, (room - titleHeight - 6) / Math.max(1, ...vms.map(({ pages }) => pages.length)));
  const corner = (number: number): [number, number] => [
    number % 2 ? size.width - width - 2 : 2,
    top + (number >> 1) * room,
  ];
  const pages = vms.flatMap(({ name, pages }, number) =>
    pages.map((page, row): PlacedPage => {
      const [x, y] = corner(number);
      // They spread as far as the frames may.
      const spacing = Math.min(2 * tallest, (room - titleHeight - 6) / Math.max(1, pages.length));
      const at: Rectangle = [x, y + titleHeight + row * Math.max(pitch, spacing), width, Math.min(58, pitch - 8)];
      return { key: `${name} ${page.process} ${page.address}`, at, page, isLeft: number % 2 === 0 };
    }),
  );
  const groups = [
    ...group(
      pages.filter(({ page }) => page.frame),
      ({ page }) => page.frame?.address,
    ).values(),
  ];
  groups.sort((a, b) => Number(mean(a, ({ at }) => at[1])) - Number(mean(b, ({ at }) => at[1])));
  const framePitch = Math.min(tallest, (size.height - top - titleHeight) / Math.max(1, groups.length));
  const [left, frames, links] = [(size.width - width) / 2, [] as PlacedFrame[], [] as Link[]];
  for (const [row, sharers] of groups.entries()) {
    const [first] = sharers as [PlacedPage];
    const at: Rectangle = [
      left,
      top + titleHeight + row * framePitch,
      width,
      Math.min(58, framePitch - Math.min(8, framePitch / 8)),
    ];
    const frame = first.page.frame as HostFrame;
    // A copy comes out of the frame that its page had.
    const origin = earlier?.pages.find(({ key }) => key === first.key)?.page.frame?.address;
    frames.push({ key: frame.address, origin, at, frame, lit: sharers.some(({ page }) => page.lit && !page.forged) });
    const forgers = pages.filter(({ page }) => page.forged === frame.address);
    for (const {
      key,
      isLeft,
      page,
      at: [x, y, , height],
    } of [...sharers, ...forgers]) {
      const isForged = page.forged === frame.address;
      links.push({
        key: `${key} ${isForged}`,
        lit: page.lit && !page.forged,
        isForged,
        at: [isLeft ? x + width : x, y + height / 2, isLeft ? left : left + width, at[1] + at[3] / 2],
      });
    }
  }
  return { titles: vms.map((vm, number) => ({ vm, at: corner(number) })), pages, frames, links };
}

/** Which host frame each VM's pages have, and which they share. */
export function VmsPicture({ vms, before }: { vms: VmPages[]; before?: VmPages[] }): ReactElement {
  const { size = canvas, motion, palette, say } = useScene();
  const earlier = before && layOut(before, size);
  const [now, time] = [layOut(vms, size, earlier), motion?.time ?? 1];
  const narrow = isNarrow(size);
  return (
    <g>
      <Label at={[size.width / 2, 13]} size={narrow ? 12 : 14} tone={say.virtualized ? "host" : "guest"} bold>
        {say.virtualized ? "Host frames" : "Frames"}
      </Label>
      {now.titles.map(({ vm, at: [x, y] }) => (
        <Label key={vm.name} at={[x, y + 11]} anchor="start" size={narrow ? 12 : 14} tone="guest" bold>
          {`VM “${shortened(vm.name, narrow ? 8 : 12)}”${vm.current && !narrow ? ", at work" : ""}`}
        </Label>
      ))}
      {between(earlier?.links, now.links, time).map(({ key, at: [x, y, toX, toY], lit, isForged, opacity }) => (
        <path
          key={key}
          d={curveThrough([
            [x, y],
            [toX, toY],
          ])}
          fill="none"
          stroke={isForged ? palette.fault.ink : lit ? palette.host.ink : palette.outline}
          strokeDasharray={isForged ? "6 4" : undefined}
          strokeWidth={lit || isForged ? 2.8 : 1.4}
          opacity={opacity}
        />
      ))}
      {now.pages.map((placed) => (
        <Page key={placed.key} placed={placed} />
      ))}
      {between(earlier?.frames, now.frames, time).map((placed) => (
        <Frame key={placed.key} placed={placed} />
      ))}
    </g>
  );
}

function Page({ placed: { at, page } }: { placed: PlacedPage }): ReactElement {
  const { palette, say, size = canvas } = useScene();
  const [[x, y, width, height], narrow] = [at, isNarrow(size)];
  const title = page.name ? pageNameText(page.name, say) : say.number(page.address);
  const second = !page.frame ? "no host frame" : narrow ? (page.process ?? "") : say.address("gPA", page.guestPhysical);
  const isTall = height >= 34;
  return (
    <g data-state={page.lit ? "current" : undefined}>
      <Pressable
        choice={{ page: page.address, rights: page.rights, process: page.process }}
        name={`${page.process} ${title}`}
      >
        <rect
          x={x}
          y={y}
          width={width}
          height={height}
          fill={page.lit ? palette.guest.ink : palette.guest.wash}
          stroke={palette.guest.ink}
        />
      </Pressable>
      <Label
        at={[x + 8, y + height / 2 - (isTall ? 9 : 0)]}
        anchor="start"
        size={narrow ? 11 : 12.5}
        tone="plain"
        inverse={page.lit}
        mono
      >
        {clipped(title, narrow ? width - 10 : width - 74, narrow ? 11 : 12.5, true)}
      </Label>
      <Label
        at={[x + width - 8, y + height / 2 - (isTall ? 9 : 0)]}
        anchor="end"
        size={12}
        tone="guest"
        inverse={page.lit}
        bold
      >
        {narrow ? "" : shortened(page.process ?? "", 8)}
      </Label>
      <Label at={[x + 8, y + height / 2 + 9]} anchor="start" size={11.5} inverse={page.lit}>
        {isTall ? clipped(second, width - 10, 11.5) : ""}
      </Label>
    </g>
  );
}

function Frame({ placed: { at, frame, lit, opacity } }: { placed: PlacedFrame }): ReactElement {
  const { palette, say, size = canvas } = useScene();
  const [[x, y, width, height], narrow] = [at, isNarrow(size)];
  const tone = frame.sharers ? "shadow" : say.virtualized ? "host" : "guest";
  const isTall = height >= 34;
  const first = y + height / 2 - (isTall ? 9 : 0);
  return (
    <g opacity={opacity} data-sharers={frame.sharers ?? undefined}>
      <rect
        x={x}
        y={y}
        width={width}
        height={height}
        fill={palette[tone].wash}
        stroke={palette[tone].ink}
        strokeWidth={lit ? 2.5 : 1}
      />
      <Label at={[x + 8, first]} anchor="start" size={narrow ? 11 : 12.5} tone="plain" mono>
        {clipped(frameWord(frame, say), narrow ? width - 10 : width - 110, narrow ? 11 : 12.5, true)}
      </Label>
      <Label
        at={narrow ? [x + width - 6, first + 18] : [x + width - 8, first]}
        anchor="end"
        size={narrow ? 11 : 12}
        tone={frame.tag ? "tag" : tone}
        bold
      >
        {narrow && !isTall ? "" : frameNote(frame)}
      </Label>
      <Label at={[x + 8, first + 18]} anchor="start" size={11.5}>
        {isTall && !narrow ? `${say.address("hPA", frame.address)}${frame.writable ? "" : ", read-only"}` : ""}
      </Label>
    </g>
  );
}
