// Which format and which roots an image is walked from: those given, else the file's own, else the likeliest.

import { answer, refuse } from "../../../engine/errors.ts";
import type { FoundRoot } from "../../../engine/generated.ts";
import type { JsonObject } from "../../../engine/json.ts";
import type { Pace } from "../../../engine/pace.ts";
import { counted } from "../../../engine/quantities.ts";
import type { Corrections, Findings } from "../kinds.ts";
import { addressIn, hex } from "../lines.ts";
import type { Registers } from "../registers.ts";
import { aarch64Shape } from "../tables.ts";
import type { ImageSetup, OpenImage } from "./open-image.ts";

export interface ChosenRoots {
  setup: ImageSetup;
  /** The one taken comes first. */
  roots: NonNullable<Findings["roots"]>;
  assumed: string[];
}

/** Where a file gives only the architecture, each of these is tried. The commonest is first. */
const variants: Record<string, JsonObject[]> = {
  aarch64: [
    [12, 48],
    [12, 39],
    [14, 48],
    [14, 47],
    [16, 48],
    [16, 42],
  ].map(([offset, bits]) => aarch64Shape(offset, bits).guest),
  sv39: ["sv39", "sv48", "sv57"].map((format) => ({ format })),
};

const hosts = ["npt", "ept"].map((format) => ({ host: { format } }));

function labelOf({ table, pages, userPages }: FoundRoot): string {
  return `${table}: ${userPages > 0 ? counted(userPages, "user page") : counted(pages, "kernel page")}`;
}

export async function chooseRoots(
  image: OpenImage,
  given: Registers,
  corrections: Corrections,
  pace: Pace,
): Promise<ChosenRoots> {
  const { cpus, format: ownFormat } = image.facts;
  const stated =
    corrections.format && corrections.format !== given.guest?.format ? { format: corrections.format } : given.guest;
  const format = String(
    stated?.format ??
      ownFormat ??
      (given.kernelRoot && "aarch64") ??
      refuse(
        "Raw memory does not say what its architecture is.",
        "Choose its format, and its base address if that is not 0. Or give its `info registers`.",
      ),
  );
  const guests = stated && stated === given.guest ? [stated] : (variants[format] ?? [{ format }]);
  const asHex = (value: bigint | undefined): string | undefined => (value === undefined ? undefined : hex(value));
  const running = cpus.find(({ root }) => root) ?? cpus[0];
  const [pc, sp] = [asHex(given.pc) ?? running?.pc, asHex(given.sp) ?? running?.sp];
  const loaded = asHex(given.guestRoot) ?? running?.root ?? undefined;
  let guestRoot = asHex(corrections.root === undefined ? undefined : addressIn(corrections.root)) ?? loaded;
  let [kernelRoot, guest = {}] = [asHex(given.kernelRoot), guests[0]];
  const assumed: string[] = [];

  const mustSearch = !guestRoot || guests.length > 1 || (format === "aarch64" && !kernelRoot);
  const searches = mustSearch || corrections.allRoots;
  let found = searches
    ? await image.roots(
        guests.map((guest) => ({ guest })),
        corrections.allRoots ? "all" : "some",
        pace,
      )
    : [];
  const alone = ({ table, machine }: FoundRoot): ImageSetup => ({
    machine: { guest: guests[machine] ?? {} },
    registers: { guestRoot: table },
  });
  if (!guestRoot) {
    const likeliest = await likeliestOf(found, async (root) => {
      const setup = alone(root);
      return (
        4 * Number(await image.maps(setup, pc)) +
        2 * Number(await image.maps(setup, sp, "write")) +
        Number(root.userPages > 0)
      );
    });
    guestRoot = likeliest.table;
    assumed.push(
      `The image does not name its root. ${found.length > 1 ? `Of ${found.length} pages that look like one, ${guestRoot} is taken` : `The page at ${guestRoot} looks like one`}.`,
    );
  }
  const isRoot = (root: FoundRoot, register = guestRoot): boolean =>
    BigInt(root.table) === (BigInt(register ?? 0) & 0xffff_ffff_ffe0n) ||
    BigInt(root.table) === (BigInt(register ?? 0) & 0xffff_ffff_f000n);
  const variant = (found.find((root) => isRoot(root)) ?? found[0])?.machine ?? 0;
  [guest, found] = [guests[variant] ?? guest, found.filter(({ machine }) => machine === variant)];
  if (guests.length > 1) assumed.push(`Its tables look like those of ${formatText(guest)}.`);
  if (format === "aarch64" && !kernelRoot) {
    kernelRoot = found.find((root) => root.userPages === 0 && (!isRoot(root) || BigInt(pc ?? 0) >> 63n))?.table;
    if (kernelRoot) assumed.push(`The largest tree without user pages, at ${kernelRoot}, is taken for TTBR1’s.`);
  }

  const setup: ImageSetup = { machine: { guest }, registers: { guestRoot, ...(kernelRoot && { kernelRoot }) } };
  if (format.startsWith("x86") && guestRoot === loaded && pc && BigInt(pc) > 0n) {
    const nested = await underItsHost(image, setup, pc, pace);
    if (nested)
      assumed.push(
        `The CPU was running a guest. The page at ${nested.registers.hostRoot} is taken for the host’s root, since it leads to the guest’s code.`,
      );
    // The image's other roots are the host's, and mean nothing to this guest.
    if (nested) return { setup: nested, assumed, roots: [] };
  }
  const ofCpus = [loaded, ...cpus.map(({ root }) => root)].flatMap((value) =>
    value ? [{ value, label: `${value}: running` }] : [],
  );
  const others = found.filter((root) => root.table !== kernelRoot && !ofCpus.some(({ value }) => isRoot(root, value)));
  const roots = [
    { value: guestRoot, label: guestRoot },
    ...others.map((root) => ({ value: root.table, label: labelOf(root) })),
    ...ofCpus,
  ];
  return { setup, assumed, roots: [...new Map(roots.map((root) => [root.value, root])).values()] };
}

function formatText({ format, granule = "4KiB", addressBits = 48 }: JsonObject): string {
  return format === "aarch64"
    ? `aarch64 with ${String(granule).replace("K", " K")} pages and addresses of ${addressBits} bits`
    : String(format);
}

/** Of equals, the first. */
async function likeliestOf(roots: FoundRoot[], score: (root: FoundRoot) => Promise<number>): Promise<FoundRoot> {
  const scores: number[] = [];
  for (const root of roots) scores.push(await score(root));
  return (
    roots[scores.indexOf(Math.max(...scores))] ??
    refuse(
      "No page of the image looks like a root table.",
      "Paging may be off. Otherwise check the format and the base address, or give its `info registers`.",
    )
  );
}

/** A CPU that is stopped in a guest has the guest's CR3, which leads to its code only through a host's table. */
async function underItsHost(
  image: OpenImage,
  setup: ImageSetup,
  pc: string,
  pace: Pace,
): Promise<ImageSetup | undefined> {
  // Its guest-physical address may well lie outside the host's memory, which is refused.
  const { value: native } = await answer(async () => ({
    mapsPc: await image.maps(setup, pc),
    mappings: await image.mappings(setup),
  }));
  if (native?.mapsPc) return undefined;
  for (const { table, machine } of await image.roots(hosts, native?.mappings.length ? "first" : "all", pace)) {
    const nested = {
      machine: { ...setup.machine, ...hosts[machine] },
      registers: { ...setup.registers, hostRoot: table },
    };
    if (await image.maps(nested, pc)) return nested;
  }
  return undefined;
}
