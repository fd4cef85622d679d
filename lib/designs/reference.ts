// All that a script can use, for the editor's completion. A test holds docs/designs.md to it.

/** `${…}` marks what the author fills in. */
export type Entry = [name: string, template: string, help: string];

const blank = (name: string): string => `\${${name}}`;
const call = (name: string, parameters: string[], help: string): Entry => [
  name,
  `${name}(${parameters.map(blank).join(", ")})`,
  help,
];
const hook = (name: string, parameter: string, help: string): Entry => [
  name,
  `${name}(${parameter}) {\n\t${blank("")}\n}`,
  help,
];
const declaration = (name: string, options: string, help: string): Entry => [
  name,
  `${name}("${blank("name")}", ["${blank("field")}"]${options})`,
  help,
];

export const hooks: Entry[] = [
  hook("on_miss", "va", "Hardware needs a translation. It returns the page."),
  hook("on_host_miss", "gpa", "Hardware needs the hPA of a gPA. It returns the page."),
  hook("on_map", "range", "The OS has mapped a contiguous range."),
  hook("on_unmap", "range", "The OS has taken a range away, or is changing it."),
  hook("on_host_map", "range", "The hypervisor has backed a contiguous range."),
  hook("on_host_unmap", "range", "The hypervisor has taken a range away, or is changing it."),
  hook("on_switch", "", "The OS has loaded another address space."),
];

export const functions: Entry[] = [
  declaration("registers", "", 'Declares registers. With #{ per: "process" }, each process has its own.'),
  declaration(
    "table",
    `, #\\{ rows: ${blank("256")} \\}`,
    'Declares a table in memory. Other options are per: "process" and owner: "host".',
  ),
  declaration(
    "cache",
    `, #\\{ entries: ${blank("16")} \\}`,
    "Declares a cache of ranges, which is invalidated as a TLB is.",
  ),
  call("walk", ["va"], "The ordinary walk, from a virtual address to its hPA."),
  call("guest_walk", ["va"], "The ordinary walk, as far as the gPA."),
  call("host_walk", ["gpa"], "The ordinary walk of the host’s table."),
  call("host", ["gpa"], "The page of a gPA, by on_host_miss if there is one."),
  call("locate", ["gpa"], "The hPA of a word in the guest’s memory that hardware must read."),
  call("guest_neighbours", [], "The pages whose entries share a cache line with the guest’s latest leaf."),
  call("host_neighbours", [], "The same for the host’s latest leaf."),
  call("page", ["address", "offset", "rights"], "The small page around an address, which leads to address + offset."),
  call("join", ["upper", "lower"], "Two ranges, one after the other, as one."),
  call("allows", ["rights"], "Whether these rights allow the access."),
  call("fault", [], "Gives up, with the fault that the tables would give."),
  call("read", ["hpa"], "Reads a word, as one reference. A list of addresses is read at once."),
  call("guest_root", [], "The gPA of the guest’s root table."),
  call("host_root", [], "The hPA of the host’s root table."),
  call("page_size", [], "The bytes in a small page."),
  call("space", [], "The number of the address space, from 1."),
  call("say", ["text"], "Adds a step with this sentence."),
  call("hex", ["number"], "The number as text, for say."),
  call("hash", ["number"], "A well-mixed number that is never negative."),
];

export const constants: Entry[] = ["READ", "WRITE", "EXECUTE", "USER", "ALL"].map((name) => [
  name,
  name,
  "Rights are bits, which | and & combine.",
]);

/** What follows a dot. */
export const members: Entry[] = [
  call("read", ["row"], "A table’s row, a list of rows at once, or with no argument the registers."),
  call("write", ["row", "fields"], "Writes a table’s row. Registers take only the fields."),
  call("lookup", ["address"], "The cache’s entry that covers the address, or ()."),
  call("insert", ["entry"], "Caches an entry, which has start, end and the declared fields."),
  call("forget", ["start", "end"], "Drops this core’s entries that overlap these addresses."),
  ["start", "start", "A range’s first address."],
  ["end", "end", "The address just past a range."],
  ["offset", "offset", "What is added to an address to translate it."],
  ["rights", "rights", "What a range allows."],
];
