// How numbers, addresses and tables are written, on screen and on the command line.

import type { Actor, Counters, LaneInfo, Layer, Space } from "../engine/generated.ts";
import { counterTerms } from "./terms.ts";

export type Radix = "hex" | "decimal" | "binary";
type Integer = string | number | bigint;

/** Wider numbers stay hexadecimal when binary is asked for: they would fit nowhere. */
const widestBinary = 16;
/** A longer run of bits is no ordinary index, and gets no leading zeros. */
const widestIndex = 30;

export interface Notation {
  /** An address, an entry or a code. */
  number(value: Integer): string;
  /** A run of `bits` bits, such as an index, with its leading zeros. */
  field(value: Integer, bits: number): string;
  /** Without a hypervisor there are just two spaces: VA and PA. */
  space(space: Space): string;
  address(space: Space, value: Integer): string;
  /** Under Xen the table that holds host addresses is the guest’s only one, and no twin. */
  layer(layer: Layer): string;
  /** "guest L2", or without a hypervisor just "L2". */
  level(layer: Layer, level: number): string;
  /** As the machine's manual has it: "L2", or "level 1". */
  levelName(layer: Layer, level: number): string;
  /** The same number where there is room for two letters. */
  shortLevel(layer: Layer, level: number): string;
  /** The register that holds a layer's root, for the half that has `address`. */
  root(layer: Layer, address?: Integer): string;
  counter(name: keyof Counters): string;
  /** The space that a layer's tables translate from, and the one that they translate to. */
  input(layer: Layer): Space;
  output(layer: Layer): Space;
  /** Who it is that acts, in lower case. */
  actor(actor: Actor): string;
  virtualized: boolean;
  /** The guest runs in an emulator, whose own addresses are all that hardware sees. */
  emulated: boolean;
  /** The space of the addresses that the TLB is asked about. */
  lookedUp: Space;
}

/** Whether a layer's tables translate physical addresses, in the host's format. */
export function isPhysical(layer: Layer): boolean {
  return layer === "host" || layer === "outer" || layer === "folded";
}

/** The papers name their roots after x86's. */
function rootName(layer: Layer, { guest, host, emulated, paravirtual }: LaneInfo): string {
  const isX86 = guest.rootName === "CR3";
  const names: Record<Layer, string> = {
    guest: (host && !emulated && { CR3: "gCR3", satp: "vsatp" }[guest.rootName]) || guest.rootName,
    host: emulated ? "host CR3" : (host?.rootName ?? ""),
    shadow: isX86 ? "sCR3" : "shadow root",
    twin: paravirtual ? guest.rootName : "TPT-cr3",
    outer: "outer root",
    folded: "folded root",
  };
  return names[layer];
}

export function notationFor(lane: LaneInfo, radix: Radix = "hex"): Notation {
  const [virtualized, emulated] = [lane.host !== null, lane.emulated];
  const field = (value: Integer, bits: number): string => {
    const integer = BigInt(value);
    if (radix === "decimal") return integer.toString();
    const binary = integer.toString(2).padStart(bits, "0");
    if (radix === "binary" && binary.length <= widestBinary) return bits > 0 ? binary : `0b${binary}`;
    const digits = integer.toString(16).padStart(bits > widestIndex ? 0 : Math.ceil(bits / 4), "0");
    return `0x${digits.length > 5 ? digits.replace(/\B(?=(.{4})+$)/g, "_") : digits}`;
  };
  const space = (space: Space): string => (virtualized ? space : space.slice(1));
  const layerName = (layer: Layer): string => (layer === "twin" && lane.paravirtual ? "guest" : layer);
  const levelName = (layer: Layer, level: number): string =>
    ((isPhysical(layer) && lane.host) || lane.guest).levelNames.at(-level) ?? `L${level}`;
  const actors: Record<Actor, string> = {
    hardware: "hardware",
    guest: virtualized ? "guest OS" : "OS",
    hypervisor: emulated ? "host kernel" : lane.depth > 1 ? "inner hypervisor" : "hypervisor",
    outer: "outer hypervisor",
    emulator: "emulator",
    experimenter: "experiment",
  };
  return {
    number: (value) => field(value, 0),
    field,
    space,
    address: (within, value) => `${space(within)} ${field(value, 0)}`,
    layer: layerName,
    level: (layer, level) => `${virtualized ? `${layerName(layer)} ` : ""}${levelName(layer, level)}`,
    levelName,
    shortLevel: (layer, level) => levelName(layer, level).replace("level ", "L"),
    root: (layer, address = 0) =>
      layer === "guest" && lane.guest.upperHalf && BigInt(address) >> 63n ? "TTBR1" : rootName(layer, lane),
    counter: (name) => (name === "guestFaults" && !virtualized ? "Page faults" : counterTerms[name][0]),
    input: (layer) => (layer === "outer" ? "mPA" : isPhysical(layer) ? (emulated ? "hVA" : "gPA") : "gVA"),
    output: (layer) => (layer === "guest" && virtualized ? "gPA" : layer === "host" && lane.depth > 1 ? "mPA" : "hPA"),
    actor: (actor) => actors[actor],
    virtualized,
    emulated,
    lookedUp: emulated ? "hVA" : "gVA",
  };
}

export function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function bitsOf(value: Integer, low: number, width: number): bigint {
  return BigInt.asUintN(width, BigInt(value) >> BigInt(low));
}
