// Made from the Rust types by `npm run generate`.

export type AccessKind = "read" | "write" | "execute";

/**
 * Who reads or writes an entry.
 */
export type Actor = "hardware" | "guest" | "hypervisor" | "outer" | "emulator" | "experimenter";

export type AgileRoute = "shadow" | "guest-root" | "not-agile";

export type AgileStep = { "step": "route", route: AgileRoute, } | { "step": "mode-change", table: TableRef, nested: boolean, writes: number, };

export type AnyStep = { "kind": "agile" } & AgileStep | { "kind": "asap" } & AsapStep | { "kind": "dmt" } & DmtStep | { "kind": "dsp" } & DspStep | { "kind": "ecpt" } & EcptStep | { "kind": "emulator" } & EmulatorStep | { "kind": "script" } & ScriptStep | { "kind": "tpt" } & TptStep | { "kind": "xen" } & XenStep;

/**
 * Whose rules turn a failed walk into a fault code, and say what a guest-table read needs of the host.
 */
export type Architecture = "x86" | "ept" | "npt" | "armv7" | "aarch64" | "risc-v" | "custom";

export type AreaKind = "entries" | "tags" | "other";

export type AsapPicture = {
/**
 * Of the register that covers the address in focus.
 */
region: string | null,
/**
 * None without data caches.
 */
spans: Array<Span> | null, };

export type AsapStep = { "step": "prefetch", layer: Layer, level: Level, serves: Level | null, register: number, base: Hpa, index: number, physical: Hpa, };

export type Ask = { question: string,
/**
 * The answer is how much this counter grows in the stop's operation, such as "references".
 */
counter?: string | null,
/**
 * In place of a counter: what to choose from.
 */
choices?: Array<string> | null,
/**
 * The number of the right choice.
 */
right?: number | null, };

export type Backing = "eager" | "lazy";

export type Base = "hex" | "decimal" | "binary";

/**
 * The entry that made an access fail.
 */
export type Blame = { entry: TableRef, bits: Hex,
/**
 * What is wrong with it, to follow "The entry".
 */
reason: string, };

export type Block = {
/**
 * The same at every step that has it.
 */
key: string, start: Hex, last: Hex, rows: number, content: Content,
/**
 * The present access passes through it.
 */
lit: boolean, opened: boolean,
/**
 * The entry that this step reads or writes, if it lies here.
 */
current: TableRef | null, change: Change | null,
/**
 * The key of what it comes out of, when it appears.
 */
origin: string | null,
/**
 * The entry that maps it further, or would.
 */
entry: TableRef | null, };

/**
 * A process, one of an emulator's mappings, or all of a physical space.
 */
export type BlockGroup = { name: string | null, running: boolean,
/**
 * From the highest address down.
 */
blocks: Array<Block>, };

/**
 * The parts of the counters. Parts that are zero are left out.
 */
export type Breakdowns = {
/**
 * Entries read, by table. Tag checks are the rest of `references`.
 */
references: { [key in Layer]?: number }, vmExits: { [key in ExitReason]?: number }, tableWrites: { [key in Layer]?: number }, tableBytes: { [key in string]: number }, cycles: { [key in string]: number },
/**
 * The same cycles, by what they were spent on.
 */
causes: { [key in string]: number },
/**
 * References and their cycles, by their place in the walk.
 */
sites: Array<SiteCount>, cacheHits: { [key in string]: number }, signals: { [key in string]: number },
/**
 * An emulator's own counts, and the address space that it has reserved.
 */
emulation: { [key in string]: number },
/**
 * Completed walks, by their number of references.
 */
walkLengths: { [key in number]: number }, failedWalks: number,
/**
 * Under DMT: TLB misses that a register covered, and those that took the ordinary walk.
 */
coveredMisses: number, uncoveredMisses: number, };

export type CacheId = "tlb" | "walkCache" | "nestedWalkCache" | "nestedTlb";

export type CacheSizes = {
/**
 * The entries and ways of each TLB.
 */
tlb: Array<[number, number]>, walkCache: Array<number>, nestedWalkCache: Array<number>, nestedTlb: number | null, };

/**
 * An operation other than an access, as it begins.
 */
export type Call = { "op": "map", name: string, address: Gva, bytes: number, populate: boolean, } | { "op": "resize", name: string, from: number, to: number, } | { "op": "promote", address: Gva, } | { "op": "demote", address: Gva, } | { "op": "unmap", address: Gva, bytes: number, } | { "op": "protect", address: Gva, bytes: number, rights: Rights, } | { "op": "switch", process: string, } | { "op": "fork", process: string, } | { "op": "exit", process: string, } | { "op": "invalidate", address: Gva, } | { "op": "flush" } | { "op": "set-entry", address: Gva, } | { "op": "compute", instructions: number, } | { "op": "clear-caches" } | { "op": "reset-counters" } | { "op": "tick", automatic: boolean, } | { "op": "enable", process: string | null, on: boolean, } | { "op": "reclaim" } | { "op": "balloon", address: Gva, bytes: number, } | { "op": "migrate", phase: Phase | null, } | { "op": "merge" } | { "op": "idle" };

/**
 * Why a walk failed at an entry.
 */
export type Cause = "absent" | "malformed" | "denied" | "unmarked";

export type Cell = string | { value: Hex, space: Space | null, };

/**
 * A table that several entries lead to counts once.
 */
export type Census = { tables: number, pages: number,
/**
 * Otherwise there are more of both.
 */
complete: boolean, };

/**
 * What the present action has done to a frame.
 */
export type Change = "new" | "copy" | "left";

export type Choice = string | number;

export type Content = { "is": "pages", name: PageName | null, rights: Rights | null, shared: boolean, single: boolean,
/**
 * The OS has evicted it.
 */
swapped: boolean, } | { "is": "frame", holds: Use, backed: boolean, tag: [number, boolean] | null, } | { "is": "zone", holds: Use, frames: [number, PageSize] | null, } | { "is": "fold", region: string | null, next: Hex | null, };

export type CoreView = { number: number,
/**
 * None while it is idle.
 */
process: string | null, vm: string, asid: number, roots: Array<[string, Hex]>, tlb: TlbSet | null,
/**
 * It will flush the address space in focus when it next runs it.
 */
owesFlush: boolean, };

export type CoresView = {
/**
 * Those that the step is about come first when not all fit, but they are in order.
 */
cores: Array<CoreView>,
/**
 * The one on which the operation began.
 */
origin: number,
/**
 * The page in focus, and what its entry in memory allows, if it is mapped.
 */
page: Gva, name: PageName | null, rights: Rights | null, };

export type Counters = { accesses: number, tlbMisses: number, references: number, sequentialReferences: number, tagChecks: number, guestFaults: number, vmExits: number, signals: number, modeSwitches: number, tableWrites: number, tableBytes: number, cycles: number, evictions: number, swapIns: number, swapOuts: number, ipis: number, pagesMerged: number, pagesCopied: number, };

export type Counts = { instructions: number, misses: number, faults: number,
/**
 * No rule looks at them, but they are what a switch and its refills cost.
 */
exits: number, };

export type CuckooProbe = { lookup: number,
/**
 * Of the pages in its table.
 */
level: Level, way: number, index: number, physical: Hpa, found: boolean, };

export type CuckooSlot = { index: number, tag: Hex | null, entries: number,
/**
 * It is where this way could hold the address in focus.
 */
candidate: boolean, };

export type CuckooTable = { layer: Layer, size: PageSize, tag: Hex, used: number, pointer: number,
/**
 * Its ways and, while it grows, the larger ones.
 */
generations: Array<CuckooWays>, };

export type CuckooWays = { slots: number, ways: Array<Array<CuckooSlot>>, };

/**
 * What a scheme's picture needs beyond tables and registers.
 */
export type Detail = { "scheme": "agile", tree: Array<TreeLevel>, } | { "scheme": "asap" } & AsapPicture | { "scheme": "dmt" } & DmtPicture | { "scheme": "ecpt" } & EcptPicture | { "scheme": "dsp", shadow: boolean, samples: Array<Sample>, } | { "scheme": "hspt" } & HsptPicture | { "scheme": "script", structures: Array<ScriptStructure>, } | { "scheme": "soft-mmu" } & SoftMmuPicture | { "scheme": "tpt", tags: Array<TagRow>, map: MapRow | null, } | { "scheme": "xen" } & XenPicture;

/**
 * An error with its place in the file.
 */
export type Diagnostic = { message: string, hint: string,
/**
 * Such as `program[2].address`; empty for the file as a whole.
 */
path: string,
/**
 * From 1, or none if no one place is at fault.
 */
line: number | null, column: number | null,
/**
 * From 1, within the script that `path` names.
 */
scriptLine?: number,
/**
 * The trace or the script at fault, if it is not the scenario.
 */
file?: string, };

export type Dialect = "lackey" | "dynamorio" | "pin" | "dinero" | "gem5" | "address-kind" | "kind-address" | "list" | "columns" | "reference-string";

export type DiskPage = { page: number | null,
/**
 * The guest's slot. The host's have no numbers.
 */
slot: number | null, written: boolean, };

export type DmtPicture = {
/**
 * Those that hold anything.
 */
registers: Array<RegisterView>,
/**
 * The one in focus and the largest others, in order of level and address; and how many there are in all.
 */
teas: Array<TeaView>, total: number,
/**
 * Where the radix tree's path for the address in focus has each entry, root first.
 */
radix: Array<Hpa | null>,
/**
 * The start and the end of each block that a migration is emptying.
 */
retired: Array<[Hex, Hex]>, };

export type DmtStep = { "step": "tea-match" } & TeaMatch | { "step": "tea-index" } & TeaIndex | { "step": "uncovered" } | { "step": "tea-change" } & TeaChange | { "step": "tea-registers", loaded: number, present: number, teas: number, };

export type DspStep = { "step": "sample", instructions: number, misses: number, faults: number, } | { "step": "rule", rule: number, fires: boolean, } | { "step": "paging-mode", shadow: boolean, };

export type EcptPicture = {
/**
 * For each layer, the table that maps the address in focus, or else the one last written.
 */
tables: Array<CuckooTable>, };

export type EcptStep = { layer: Layer,
/**
 * The address looked up, written or pushed out.
 */
input: Hex, } & ({ "step": "probes", findsSlots: boolean, lookups: number, known: number, probes: Array<CuckooProbe>, verdict: Verdict, } | { "step": "write", size: PageSize, way: number, index: number, entry: Hex, isNewSlot: boolean, } | { "step": "evict", size: PageSize, way: number, index: number, } | { "step": "settle", size: PageSize, way: number, index: number, } | { "step": "grow", size: PageSize, slots: number, } | { "step": "migrate", size: PageSize, moved: number, done: boolean, });

export type EmulatorStep = { "step": "soft-lookup", address: Gva, index: number, found: Hva | null, } | { "step": "soft-fill", address: Gva, index: number, page: Hva, evicted: Gva | null, } | { "step": "soft-flush", page: Gva | null, dropped: number, } | { "step": "mmt", address: Gpa, found: Hva | null, } | { "step": "rebase", address: Gva, base: Hva, sum: Hva, } | { "step": "signal", address: Hva, cause: SignalCause, } | { "step": "slow-path", instructions: number, } | { "step": "mmap", page: Hva, filePage: number, frame: Hpa, rights: Rights, } | { "step": "unmap", window: number, page: Gva | null, entries: number, } | { "step": "window", window: number, asid: number, handover: Handover, } | { "step": "record", pages: number, emptied: boolean, } | { "step": "prefill", recorded: number, mapped: number, } | { "step": "page-in", address: Hva, };

export type EntryDetail = { table: TableRef, index: number, entryBytes: number,
/**
 * `table.address + index × entryBytes`, in the table's space.
 */
address: Hex, physical: Hpa, verdict: Verdict, word: Word, };

export type EntryRead = { by: Actor, table: TableRef, index: number,
/**
 * In a host walk, the level of the guest table being located; none if it is the data.
 */
serves: Level | null, physical: Hpa, value: Hex,
/**
 * The value after the walker set its accessed and dirty bits.
 */
marked: Hex,
/**
 * What all the entries so far allow.
 */
rights: Rights, verdict: Verdict,
/**
 * Reads with one group number are made in parallel.
 */
group: number,
/**
 * Under DMT: how many TEAs are asked at once, of which this is one. It is 0 in a radix walk.
 */
teas: number,
/**
 * It is one of PAE's root entries, which come from registers and are no references.
 */
in_register: boolean, };

export type EntryRow = { index: number,
/**
 * The first address that it translates.
 */
input: Hex, value: Hex, verdict: Verdict, rights: Rights, };

/**
 * One step. The front end adds wording, colour and timing.
 */
export type Event = { "kind": "call" } & Call | { "kind": "access", address: Gva, access: AccessKind, mode: Mode, bytes: number, } | { "kind": "tlb-lookup", address: Gva, verdict: TlbVerdict, retry: boolean, } | { "kind": "cache-hit", cache: CacheId, layer: Layer, level: Level, serves: Level | null, input: Hex, output: Hpa, } | { "kind": "entry-read" } & EntryRead | { "kind": "tlb-fill", address: Gva, frame: Hpa, size: PageSize, guestSize: PageSize, evicted: Gva | null, } | { "kind": "fault", layer: Layer | null, cause: Cause | null, blame: Blame | null, } & ({ "fault": "page-fault", errorCode: Hex, } | { "fault": "general-protection" } | { "fault": "nested-page-fault", guestPhysical: Gpa, exitInfo: Hex, } | { "fault": "ept-misconfiguration", guestPhysical: Gpa, } | { "fault": "tpt-fault", hostPhysical: Hpa, } | { "fault": "tea-fault", gteaId: number, }) | { "kind": "exit", reason: ExitReason, } | { "kind": "forwarded" } | { "kind": "inject", fault: Fault, } | { "kind": "handler", address: Gva, handling: Handling, } | { "kind": "table-write", by: Actor, table: TableRef, index: number, old: Hex, new: Hex, verdict: Verdict, } | { "kind": "table-fill", by: Actor, table: TableRef, entries: number, } | { "kind": "tables-freed", tables: number, } | { "kind": "protection", layer: Layer, tables: number, on: boolean, } | { "kind": "invalidate", dropped: number, } & ({ "scope": "page", address: Gva, everywhere: boolean, } | { "scope": "page-of", address: Gva, root: Gpa, asid: number, } | { "scope": "space", root: Gpa, asid: number, } | { "scope": "everything" }) | { "kind": "root-switch", root: Gpa, asid: number, } | { "kind": "frames-moved", change: HostChangeKind, pages: number, dropped: number, } | { "kind": "tables-updated", by: Actor, layer: Layer, entries: number, } | { "kind": "paging" } & PagingStep | { "kind": "ipi" } & Ipi | { "kind": "host" } & HostStep | { "kind": "vm-switch", vm: string, vpid: number, } | { "kind": "poke", target: string, old: Hex, new: Hex, } | { "kind": "no-effect", why: string, } | { "kind": "done", access: AccessKind, outcome: Outcome, } | AnyStep & { facts: StepFacts };

export type ExitReason = "fill" | "dirty" | "inject" | "tableWrite" | "unsync" | "switch" | "invalidate" | "flush" | "backing" | "hostFault" | "modeSwitch" | "tptFault" | "hypercall" | "hostAction" | "teaFault" | "forward" | "resume" | "cascade" | "sendIpi" | "receiveIpi" | "vmSwitch" | "writeProtected" | "logFull";

/**
 * A failure as the architecture reports it.
 */
export type Fault = { "fault": "page-fault", errorCode: Hex, } | { "fault": "general-protection" } | { "fault": "nested-page-fault", guestPhysical: Gpa, exitInfo: Hex, } | { "fault": "ept-misconfiguration", guestPhysical: Gpa, } | { "fault": "tpt-fault", hostPhysical: Hpa, } | { "fault": "tea-fault", gteaId: number, };

/**
 * A run of bits in an entry. The walker's masks and the inspector's diagram both come from these.
 */
export type Field = { name: string, low: number, width: number, role: Role, meaning: string, };

export type Flags = {
/**
 * Each is none where the entry has no bits for it.
 */
rights: Rights | null, accessed: boolean | null, dirty: boolean | null, };

export type FormatInfo = { name: string,
/**
 * Root first.
 */
indexBits: Array<number>,
/**
 * In the same order, as the manual calls them.
 */
levelNames: Array<string>, rootName: string, offsetBits: number, entryBytes: number, architecture: Architecture, rootInRegisters: boolean,
/**
 * The first address that TTBR1 translates.
 */
upperHalf: Hex | null,
/**
 * Smallest first: that of level 1, then of level 2.
 */
pageSizes: Array<PageSize>,
/**
 * The level of the machine's usual page.
 */
leafLevel: Level, };

export type FoundRoot = { table: Hex,
/**
 * Which of the machines that were tried has its format.
 */
machine: number, pages: number, userPages: number, };

export type FramePlace = { number: number,
/**
 * None while it is empty.
 */
frame: Hex | null, page: number | null, size: PageSize | null, accessed: boolean, dirty: boolean,
/**
 * See `Residents::time_of`.
 */
time: number | null, };

/**
 * The guest's frames, or the host's.
 */
export type FramePool = { byHost: boolean, policy: Policy, capacity: number, used: number,
/**
 * The frames that a balloon holds.
 */
ballooned: number,
/**
 * Every page that is named below, where it is known by its place in this list.
 */
pages: Array<PageLabel>,
/**
 * All of them, or those around the hand.
 */
places: Array<FramePlace>, hand: number,
/**
 * Uses so far.
 */
now: number,
/**
 * The latest last. It is empty if there are too many frames.
 */
uses: Array<PageUse>,
/**
 * In place of `uses`, a letter for each of the first frames: "a" if accessed, "u" if not, and "-" if empty.
 */
marks: string, disk: Array<DiskPage>, onDisk: number, };

export type FrameReport = { space: Space, start: Hex, size: PageSize, holds: Use,
/**
 * The nearest space's first.
 */
mappers: Array<Mapper>,
/**
 * Otherwise there may be more.
 */
complete: boolean, };

/**
 * A guest-physical address: what the guest OS takes to be memory.
 */
export type Gpa = string;

export type GteaCheck = { id: number,
/**
 * The gTEA's size, which is zero if the ID names none.
 */
bytes: Hex, passes: boolean, };

/**
 * A guest-virtual address: what a program uses.
 */
export type Gva = string;

/**
 * What the guest OS decides to do about a fault.
 */
export type Handling = "allocate" | "restore" | "copy-on-write" | "reuse" | "set-flags" | "spurious" | "no-region" | "forbidden" | "kernel-fetch" | "tampered" | "repair-twin" | "bring-in" | "swap-in" | "no-free-frame";

/**
 * How a process that is switched to comes by its window.
 */
export type Handover = { "how": "kept" } | { "how": "unused" } | { "how": "taken", from: number, };

export type HashedSlot = { index: number,
/**
 * The first address that it maps, unless it is empty.
 */
start: Hex | null, entries: number,
/**
 * The entry of the software's own record that stands for its first one.
 */
entry: TableRef | null,
/**
 * The address in focus hashes to it; and it has that address's tag.
 */
probed: boolean, matches: boolean,
/**
 * Every slot between the one listed before it and this one is empty.
 */
followsEmpty: boolean, };

/**
 * The hash table for pages of one size.
 */
export type HashedTable = { size: PageSize, used: number,
/**
 * While it grows, the old ways and then the new.
 */
ways: Array<HashedWay>, };

export type HashedWay = { number: number, address: Hex, length: number,
/**
 * Some of its slots, in order.
 */
slots: Array<HashedSlot>, };

/**
 * An entry, a code, or an address whose space depends on the table at hand.
 */
export type Hex = string;

/**
 * The functions of a script that the machine calls.
 */
export type Hook = "miss" | "host-miss" | "map" | "unmap" | "host-map" | "host-unmap" | "switch";

export type HostChangeKind = "reclaim" | "balloon" | "migrate" | "merge" | "unshare" | "protect";

export type HostFrame = { address: Hpa, writable: boolean,
/**
 * How many pages have it, if it is merged.
 */
sharers: number | null,
/**
 * Its first word that is not zero.
 */
word: Hex | null,
/**
 * Under TPT, the VM that its tag names.
 */
tag: number | null, };

/**
 * The host shares frames, or follows a guest's writes.
 */
export type HostStep = { "step": "compared", pages: number, equal: number, frames: number, freed: number, } | { "step": "unshared", page: Gpa, copy: Hpa | null, } | { "step": "logged", page: Gpa, } | { "step": "log-drained", pages: number, } | { "step": "copied", phase: Phase, round: number, pages: number, };

/**
 * A host-physical address: real memory. Without a hypervisor it equals the gPA.
 */
export type Hpa = string;

export type HsptPicture = {
/**
 * The most recently scheduled, from the running one back; and how many there are in all.
 */
windows: Array<WindowView>, total: number,
/**
 * The pages in the running process's prefill record, and the most that it holds.
 */
record: [number, number],
/**
 * The address in focus within the running process's window, and what the host's table maps it to.
 */
mirror: Hva | null, mirrored: Hpa | null, ram: RamPage | null, };

/**
 * A host-virtual address: what an emulator's own code uses.
 */
export type Hva = string;

export type ImageCpu = {
/**
 * None if the file lacks it, or paging is off.
 */
root: Hex | null, pc: Hex, sp: Hex, };

/**
 * What a file says of its machine. Raw memory says nothing.
 */
export type ImageFacts = {
/**
 * The guest's format or, where the file does not say, its architecture's usual one.
 */
format: string | null, cpus: Array<ImageCpu>, bytes: number, };

/**
 * Rates are per 1,000 instructions. There is no ratio without a miss.
 */
export type Inputs = { missRate: number, faultRate: number, ratio: number | null, historicMissRate: number, historicRatio: number | null, };

/**
 * One step of an interrupt between cores.
 */
export type Ipi = { from: number, to: number, cause: IpiCause, stage: IpiStage, };

export type IpiCause = "shootdown" | "registers" | "host";

export type IpiStage = { "is": "sent" } | { "is": "received" } | { "is": "acknowledged", waiting: number, } | { "is": "deferred" };

export type JsonValue = number | string | boolean | Array<JsonValue> | { [key in string]: JsonValue } | null;

export type LaneInfo = { label: string, scheme: string,
/**
 * Every option, defaults included.
 */
options: Record<string, string | number>, guest: FormatInfo,
/**
 * None without a hypervisor.
 */
host: FormatInfo | null,
/**
 * The number of hypervisors.
 */
depth: number,
/**
 * The guest runs in an emulator, whose process the host's table maps.
 */
emulated: boolean,
/**
 * The table that holds host addresses is the guest's only one, and no twin.
 */
paravirtual: boolean, caches: CacheSizes, asids: boolean, interval: number | null, fragmentation: number | null, backing: Backing, cores: number, vms: number,
/**
 * The limit on frames of data, and the policy: the guest's, and the host's.
 */
frames: [number, Policy] | null, hostFrames: [number, Policy] | null, prices: Array<Price>,
/**
 * Things that work, but perhaps not as the author meant.
 */
warnings: Array<Diagnostic>, };

/**
 * A lane's label, its scheme, and the `machine` key as it applies to it, with what its preset supplies.
 */
export type LaneOutline = [string, string, JsonValue];

/**
 * A tree of tables.
 */
export type Layer = "guest" | "host" | "shadow" | "twin" | "outer" | "folded";

/**
 * A level of a radix table. 1 is the leaf; the root has the highest number.
 */
export type Level = number;

export type Light = "off" | "ahead" | "passed" | "current";

/**
 * A structure as rows and columns, for the inspector.
 */
export type Listing = { title: string, shape: Shape | null,
/**
 * How many bits of a small page's address are its tag, its set and its offset.
 */
split: [number, number, number] | null, columns: Array<string>, rows: Array<Row>, };

/**
 * What the address map says of one guest frame, by frame numbers.
 */
export type MapRow = { guest: Hex, host: Hex | null, };

/**
 * An entry that leads to a frame, perhaps by way of other spaces.
 */
export type Mapper = {
/**
 * Its `input` is the address that arrives at the frame.
 */
entry: TableRef,
/**
 * It points to the frame as a table.
 */
pointer: boolean, rights: Rights, process: string | null, name: PageName | null, };

export type Mapping = { start: Hex, size: Hex, pageSize: Hex, permissions: Rights, };

export type MemoryColumn = { space: Space, groups: Array<BlockGroup>, };

export type MemoryView = { columns: Array<MemoryColumn>, ribbons: Array<Ribbon>,
/**
 * In place of columns, at the closest zoom.
 */
bytes: PageBytes | null, zoom: string,
/**
 * From the closest out.
 */
zooms: Array<string>, hiddenProcesses: number,
/**
 * In place of columns too. `topics` are the values of `zoom` that give one on this machine.
 */
topic: TopicView | null, topics: Array<string>, };

export type MigrationView = { rounds: Array<Round>,
/**
 * Writes are being logged, and in hardware's log rather than by faults.
 */
logging: boolean, byHardware: boolean, dirty: number,
/**
 * The guest's tables among those.
 */
dirtyTables: number,
/**
 * For how long the guest would stop, were it to finish now.
 */
downtime: number,
/**
 * The region in focus, and a letter for each of its first pages: "d" if dirty, "c" if not, and "-" if it has no frame.
 */
region: string | null, marks: string, };

/**
 * The privilege with which an access is made.
 */
export type Mode = "user" | "supervisor";

/**
 * The end of one program access.
 */
export type Outcome = { address: Gva, physical: Hpa, value: Hex, } | { address: Gva, } & ({ "fault": "page-fault", errorCode: Hex, } | { "fault": "general-protection" } | { "fault": "nested-page-fault", guestPhysical: Gpa, exitInfo: Hex, } | { "fault": "ept-misconfiguration", guestPhysical: Gpa, } | { "fault": "tpt-fault", hostPhysical: Hpa, } | { "fault": "tea-fault", gteaId: number, });

/**
 * What stays the same at every step of an open lane.
 */
export type Overview = { title: string | null, description: string | null, view: ViewName, document: JsonValue, lanes: Array<LaneOutline>, lane: LaneInfo, traces: Array<TraceSummary>, actions: number,
/**
 * The first action of each top-level operation.
 */
starts: Array<number>,
/**
 * How many steps each action has, if the program is short.
 */
steps: Array<number> | null,
/**
 * The counters that are ever above zero, if the program is short.
 */
moving: Array<string> | null, stops: Array<Stop>, };

export type PageBytes = {
/**
 * The chosen byte, in each space from its own down.
 */
addresses: Array<[Space, Hex]>, name: PageName | null, holds: Use, page: PageSize,
/**
 * For each part of the page that is as long as `bytes`, whether it holds anything but zeros.
 */
parts: Array<boolean>,
/**
 * The part that has the chosen byte.
 */
bytes: Array<number>, };

export type PageLabel = { address: Gva, name: PageName | null, process: string | null, };

/**
 * "heap+0x1000", in its two parts.
 */
export type PageName = { region: string, offset: Hex, };

/**
 * A power-of-two number of bytes, as the count of offset bits.
 */
export type PageSize = number;

export type PageUse = { number: number, page: number | null,
/**
 * None while the access is under way.
 */
fault: boolean | null,
/**
 * The page in each place.
 */
held: Array<number | null>, };

export type Paging = { "is": "second-chance" } | { "is": "victim", policy: Policy, dirty: boolean, } | { "is": "swap-out" } | { "is": "swap-in" } | { "is": "double" };

/**
 * Something that happens to a page because frames are short.
 */
export type PagingStep = {
/**
 * Otherwise the guest's OS does it.
 */
byHost: boolean,
/**
 * The host knows it only of a page that a program has used.
 */
address: Gva | null,
/**
 * A gPA for the guest, and an hPA for the host.
 */
frame: Hex, what: Paging, };

/**
 * The tables that translate the address in focus, in each tree, root first.
 */
export type Paths = { guest: Array<TableView>, host: Array<TableView>, outer: Array<TableView>,
/**
 * In the scheme's own tree, if it has one.
 */
direct: Array<TableView>, };

export type Pattern = "sequential" | "strided" | "random" | "gups" | "zipf" | "pointer-chase" | "btree" | "graph" | "redis" | "memcached" | "canneal" | "xsbench" | "graph500" | "fork" | "churn" | "switching";

/**
 * A part of a live migration.
 */
export type Phase = "start" | "round" | "finish";

/**
 * How a victim is chosen when no frame is free.
 */
export type Policy = "clock" | "FIFO" | "LRU" | "OPT" | "random";

/**
 * A step, as links store it. `iteration` counts the actions within a top-level operation.
 */
export type Position = { operation: number, iteration: number, event: number, };

export type Price = {
/**
 * Its key under `machine.costs`.
 */
key: string, label: string, cycles: number, source: string, };

export type Progress = { done: boolean, action: number, actions: number, };

export type Protection = "writable" | "read-only" | "unsynced";

/**
 * Where the byte in focus is in the guest's RAM, and in real memory.
 */
export type RamPage = { address: Hva, filePage: number, physical: Hpa | null, };

/**
 * The counts just before one action.
 */
export type Reading = { action: number,
/**
 * How often the counters have been reset.
 */
resets: number, counters: Counters, breakdowns: Breakdowns, };

export type RegisterView = { layer: Layer, number: number, present: boolean, level: Level, start: Hex, bytes: Hex, id: number,
/**
 * Of the first region that it covers.
 */
name: string | null, };

export type Replacement = "lru" | "fifo" | "plru" | "random";

/**
 * The results of a whole run.
 */
export type Report = { label: string, scheme: string, counters: Counters, breakdowns: Breakdowns, mismatches: Array<Diagnostic>, };

export type Ribbon = { layer: Layer, kind: RibbonKind, from: RibbonEnd, to: RibbonEnd,
/**
 * It stands for more than one small page.
 */
wide: boolean, };

/**
 * Where a ribbon meets a block: from and to which share of its height, counted from its top.
 */
export type RibbonEnd = { key: string, top: number, bottom: number, };

export type RibbonKind = "former" | "scattered" | "plain" | "lit";

/**
 * What a mapping allows, or what an access needs, independent of any entry format.
 */
export type Rights = string;

/**
 * What the walker does with a field.
 */
export type Role = "present" | "read" | "write" | "read-only" | "execute" | "no-execute" | "user" | "no-user" | "user-write" | "no-user-execute" | "no-kernel-execute" | "accessed" | "dirty" | "huge" | "table" | "global" | "not-global" | "frame" | "guest-size" | "switch" | "reserved" | "other" | "ignored";

/**
 * One pass of copying.
 */
export type Round = {
/**
 * From 0, which is the start.
 */
number: number, phase: Phase, pages: number, copyCycles: number,
/**
 * How long the guest ran since the round before.
 */
guestCycles: number, };

export type Row = {
/**
 * An empty slot has fewer cells than there are columns.
 */
cells: Array<Cell>,
/**
 * It covers the address in focus.
 */
current: boolean,
/**
 * The next fill of its set takes it.
 */
victim: boolean,
/**
 * The tables no longer say what it says.
 */
stale: boolean, word: Word | null, };

export type RunKind = { "is": "empty" } | { "is": "pages", flags: Flags, } | { "is": "tables" } | { "is": "mixed", used: number | null, };

export type Sample = {
/**
 * Of its interval, from 1.
 */
number: number, counts: Counts, inputs: Inputs, rule: number,
/**
 * The mode in which the interval ran.
 */
shadow: boolean, };

/**
 * What forms, messages and the schema need to know about a scheme.
 */
export type SchemeInfo = { name: string, title: string, summary: string,
/**
 * What it asks of the hardware, of the guest OS and of the hypervisor or emulator.
 */
asks: [string, string, string], settings: Array<Setting>, };

export type ScriptRange = { start: Hex, bytes: number,
/**
 * Where `start` leads.
 */
target: Hex, rights: Rights, };

/**
 * A row of one structure.
 */
export type ScriptRow = { structure: number, name: string, index: number, };

export type ScriptStep = {
/**
 * The one that is running.
 */
hook: Hook, } & ({ "step": "say", text: string, } | { "step": "told", range: ScriptRange, } | { "step": "registers", row: ScriptRow, written: boolean, } | { "step": "read", rows: Array<ScriptRow>, physical: Array<Hpa>,
/**
 * The first word at each.
 */
values: Array<Hex>, host: boolean, } | { "step": "write", row: ScriptRow, physical: Hpa, } | { "step": "lookup", row: ScriptRow, address: Hex, hit: boolean, } | { "step": "insert", row: ScriptRow, start: Hex, bytes: number, } | { "step": "forget", row: ScriptRow, dropped: number, });

export type ScriptStructure = { name: string, kind: "registers" | "table" | "cache", capacity: number,
/**
 * A cache's begin with "start" and "end".
 */
fields: Array<string>,
/**
 * Those around the one last used.
 */
rows: Array<ScriptStructureRow>, };

export type ScriptStructureRow = { index: number,
/**
 * A cache's empty slot has none.
 */
values: Array<Hex>, };

/**
 * An option takes one of its `words`, or a number in its `range`.
 */
export type Setting = { key: string, label: string, help: string, words: Array<string>, range: [number, number] | null,
/**
 * Whether its numbers are integers.
 */
whole: boolean, default: Choice, };

/**
 * `ways` divides `entries`. Under PLRU it is a power of two, at most 64.
 */
export type Shape = { entries: number, ways: number, replacement: Replacement, };

export type SignalCause = "firstTouch" | "permissions" | "guestFault";

/**
 * A cell of the two-dimensional walk, in three bits each: a table, the guest level that it serves, and its level.
 */
export type Site = number;

/**
 * One cell's share of the references, and of their cycles.
 */
export type SiteCount = { site: Site,
/**
 * None for a tag.
 */
layer: Layer | null, level: Level,
/**
 * The guest level whose table a host entry locates, or a tag guards. None for the data, and for other tables.
 */
serves: Level | null, references: number, cycles: number, };

export type Snapshot = { position: Position, action: number,
/**
 * The action's events from number `firstEvent` on, later ones included.
 */
events: Array<Event>, firstEvent: number, eventCount: number, say: string | null, counters: Counters,
/**
 * As they were before this action.
 */
countersBefore: Counters, breakdowns: Breakdowns,
/**
 * With data caches, what served the latest read.
 */
supplier: Supplier | null, structures: Array<Structure>, tlb: TlbSet | null,
/**
 * The core at work, and its VM if there are several.
 */
core: number, vm: string | null,
/**
 * Whose tables `paths` are.
 */
process: string | null,
/**
 * The process that runs once this action is over.
 */
runningAfter: string | null, focus: Gva,
/**
 * Where the guest's tables put it.
 */
guestPhysical: Gpa | null,
/**
 * Under an emulator, the address that hardware sees for it.
 */
hostVirtual: Hva | null, staleCopy: StaleCopy | null, paths: Paths,
/**
 * Each TEA, and each table that a virtual address has indexed, since the TLB was last asked.
 */
walked: Array<TableView>,
/**
 * The table and the entry that this step reads or writes.
 */
table: TableView | null, entry: EntryDetail | null, detail: Detail | null,
/**
 * The scheme's registers by their keys.
 */
registers: Record<string, string>, };

export type SoftMmuPicture = {
/**
 * The entries around the one for the address in focus, whose number is `index`.
 */
rows: Array<[number, [Gva, Hva] | null]>, index: number, ram: RamPage | null, };

/**
 * Whose view of memory an address is in.
 */
export type Space = "gVA" | "gPA" | "mPA" | "hVA" | "hPA";

/**
 * One read, in cycles from the start of its walk.
 */
export type Span = { layer: Layer | null, level: Level, start: number, end: number, supplier: Supplier, prefetch: boolean,
/**
 * Of a prefetch: the walk has come to its line.
 */
used: boolean,
/**
 * Of a reference: the cycles that a prefetch has spared it.
 */
hidden: number, };

/**
 * What still maps a page that the tables now map otherwise, or not at all.
 */
export type StaleCopy = "tlb" | "shadow" | "twin" | "emulator";

/**
 * What the timeline and the shared parts of pictures need to know about a scheme's step.
 */
export type StepFacts = {
/**
 * The references that it makes.
 */
references: Array<Site>,
/**
 * It leaves the guest's code, as an exit does.
 */
traps: boolean,
/**
 * Each try of an access begins with such a step, in place of a TLB lookup.
 */
beginsTry: boolean, };

export type StepKind = "miss" | "fault" | "exit" | "tick";

/**
 * One picture of a walkthrough. Everything is counted from 1.
 */
export type Stop = {
/**
 * An operation of the program. The default is 1.
 */
operation?: number | null,
/**
 * An access or a call within a loop, a workload or a trace. The default is 1, or with `compare` the last.
 */
iteration?: number | null,
/**
 * "start", "end", "step 7", "reference 5", "miss", "hit", "fault", "exit 2", "write", "victim" or "ipi". The default is "start".
 */
at?: string | null,
/**
 * A label or a scheme's name. Without it, the scenario's first is shown.
 */
scheme?: string | null,
/**
 * Another label or scheme, whose picture stands beside that one.
 */
beside?: string | null,
/**
 * Shows every scheme as a row of a table.
 */
compare?: boolean | null,
/**
 * Shows what a structure holds, such as "tlb", in place of the walk.
 */
inspect?: string | null,
/**
 * The default is the scenario's own `view`.
 */
view?: ViewName | null,
/**
 * For "tables": one or two of "guest", "host", "shadow", "twin", "outer" and "folded". "guest:child" names a process.
 */
trees?: Array<string> | null,
/**
 * Addresses whose branches, pages or frames are shown for certain, such as "heap+0x1000" or "gPA:0x5000".
 */
open?: Array<string> | null,
/**
 * For "memory": "bytes", "pages", "regions", or the size of a row, such as "2MiB"; or "frames", "vms" or "rounds".
 */
zoom?: string | null,
/**
 * Takes the picture from a shipped example, such as "basics/2-huge-pages".
 */
example?: string | null,
/**
 * A caption. Without it, the step's own sentence is shown.
 */
say?: string | null,
/**
 * A prediction that the reader makes before this stop is shown.
 */
ask?: Ask | null,
/**
 * Something for the reader to do, which is checked.
 */
try?: Task | null, };

/**
 * Something that the inspector can open, and how full it is.
 */
export type Structure = { id: string, title: string, used: number,
/**
 * Zero if it is off, and none if it is not something that fills up.
 */
capacity: number | null, };

/**
 * What served a read, nearest first.
 */
export type Supplier = "level1" | "level2" | "level3" | "memory";

export type SyntaxKind = "object" | "property" | "array" | "scalar";

/**
 * Its place is in UTF-16 units, which is how JavaScript counts.
 */
export type SyntaxNode = { kind: SyntaxKind, offset: number, length: number, children: Array<SyntaxNode>,
/**
 * Of a scalar. A number that plain JSON could not spell so, such as 0x40_0000, is its text here.
 */
value: JsonValue,
/**
 * What such a number amounts to.
 */
number: JsonValue, };

export type TableNode = { table: TableRef,
/**
 * The node and the row that point to it.
 */
parent: [number, number] | null,
/**
 * Under a scheme with modes: whether walks are nested here.
 */
nested: boolean | null, note: TableNote | null, rows: Array<TableRow>, };

/**
 * How a hypervisor treats one table of its guest's.
 */
export type TableNote = { protection: Protection,
/**
 * Under agile paging: it is a switch point, and how often it has trapped in this interval.
 */
switches: boolean, writes: number, };

/**
 * Enough to find one table and to say what it translates.
 */
export type TableRef = { layer: Layer, level: Level, address: Hex, space: Space,
/**
 * An address that it translates, which selects the entry of interest.
 */
input: Hex, };

export type TableRow = { first: number, count: number,
/**
 * The first address of its first entry that is not zero.
 */
input: Hex, kind: RunKind,
/**
 * For a single entry that is not zero.
 */
entry: [Verdict, Flags] | null,
/**
 * What its pages are: in a table of virtual addresses their name, and otherwise their use.
 */
name: PageName | null, holds: Use | null, light: Light, };

/**
 * Some consecutive entries of a table.
 */
export type TableView = { table: TableRef, entries: number,
/**
 * Of the entry that `table.input` selects.
 */
index: number, note: TableNote | null, rows: Array<EntryRow>, };

export type TablesView = { trees: Array<TreeView>, choices: Array<TreeChoice>,
/**
 * A script's tables take the place of a second tree.
 */
scripted: boolean, };

export type TagCheck = {
/**
 * The level of the twin table in the frame; none if it is the data's.
 */
serves: Level | null, physical: Hpa, frame: Hex, tagAddress: Hpa,
/**
 * The VM that the tag names, and the one that is running.
 */
owner: number, vm: number, verdict: TagVerdict,
/**
 * Reads with one group number are made in parallel.
 */
group: number, };

export type TagRow = { frame: Hex, owner: number, current: boolean, };

export type TagVerdict = "match" | "mismatch" | "partial" | "device" | "beyond";

export type Task = {
/**
 * What must hold, such as "now.references = 5" or "shadow.cycles < nested.cycles".
 */
goal: Array<string>,
/**
 * Operations that reach the goal when they follow the stop's own, for "Show me".
 */
solution: Array<JsonValue>, };

/**
 * What the guest OS does to one TEA.
 */
export type TeaChange = { change: TeaChangeKind,
/**
 * Of its tables, and the first address that they translate.
 */
level: Level, start: Gva, tables: number,
/**
 * Some of its tables are elsewhere until the next tick.
 */
migrating: boolean, };

export type TeaChangeKind = "create" | "grow" | "shrink" | "merge" | "split" | "free" | "arrive";

/**
 * The arithmetic that finds an entry: `base + ((input - vmaBase) >> size) × entry size`.
 */
export type TeaIndex = { layer: Layer, register: number, input: Hex, vmaBase: Hex, size: PageSize, index: Hex,
/**
 * From the register or, as an hPA, from the gTEA table.
 */
base: Hex, address: Hex, gtea: GteaCheck | null, };

/**
 * The fetcher compares an address with one layer's registers.
 */
export type TeaMatch = { layer: Layer, input: Hex,
/**
 * The layer of the entry whose address this is; none if it is the data's.
 */
seeks: Layer | null,
/**
 * How many present registers cover it: one for each page size.
 */
registers: number,
/**
 * One would cover it, but its P bit is clear.
 */
absent: boolean, };

export type TeaView = { level: Level, start: Gva, tables: number, bubbles: number, base: Hex, register: number | null, present: boolean, migrating: boolean, id: number | null,
/**
 * How many regions it has. Some of them, each with its name, its distance from `start` and its bytes.
 */
count: number, regions: Array<[string, number, number]>, };

export type TlbEntry = { page: Hex, name: PageName | null,
/**
 * If there are several.
 */
process: string | null, frame: Hpa, size: PageSize, rights: Rights, stale: boolean, };

/**
 * The set in which the address in focus is, or would go.
 */
export type TlbSet = {
/**
 * Which of the machine's TLBs, from 0.
 */
part: number, level: number, set: number, sets: number, ways: number, slots: Array<TlbSlot>, };

export type TlbSlot = { way: number, entry: TlbEntry | null,
/**
 * It translates the address in focus.
 */
matches: boolean, victim: boolean, };

export type TlbVerdict = { "is": "miss" } | { "is": "hit", part: number, level: number, physical: Hpa, size: PageSize, } | { "is": "denied" } | { "is": "clean" };

export type TopicView = { "is": "frames", pools: Array<FramePool>, } | { "is": "vms", vms: Array<VmPages>, } | { "is": "rounds" } & MigrationView;

/**
 * The twin table, or why not.
 */
export type TptRoute = "twin" | "supervisor" | "no-twin" | "tag-zero";

export type TptStep = { "step": "route", route: TptRoute, } | { "step": "tag-check" } & TagCheck | { "step": "retagged", pages: number, } | { "step": "protocol", number: number, change: HostChangeKind, };

/**
 * What a file was taken to be.
 */
export type TraceSummary = { file: string, dialect: Dialect,
/**
 * What each column of a table was taken to hold.
 */
columns: Array<string>,
/**
 * Another column could have been the address.
 */
columnsAreGuess: boolean,
/**
 * None if the dialect or the file's own prefixes settle it.
 */
base: Base | null,
/**
 * The file does not prove that base.
 */
baseIsGuess: boolean, unit: number, accesses: number, fetchesLeftOut: number,
/**
 * Records of prefetches, flushes and the like.
 */
passedOver: number,
/**
 * Lines that are neither records nor the tool's own remarks, and the number of the first.
 */
skippedLines: number, firstSkipped: number | null, };

export type TreeChoice = { layer: Layer,
/**
 * Without one, it follows the process that the step is about.
 */
process: string | null, };

export type TreeLevel = { nodes: Array<TreeNode>,
/**
 * Children of the level above for which there was no room.
 */
hidden: number, };

export type TreeNode = { table: TableRef,
/**
 * Its position in the level above.
 */
parent: number, nested: boolean, note: TableNote,
/**
 * The guest has stored to it in this interval.
 */
stored: boolean, onPath: boolean, };

export type TreeView = { choice: TreeChoice, owner: string | null,
/**
 * Its root is the one that hardware would use now.
 */
loaded: boolean, census: Census,
/**
 * Level by level, and within one in order of address.
 */
nodes: Array<TableNode>,
/**
 * In place of `nodes`, with the names of their slots' pages.
 */
hashed: Array<HashedTable>, names: Array<[Hex, PageName]>, };

export type Use = { "is": "data", sharers: number, } | { "is": "table", layer: Layer, level: Level | null, process: string | null, } | { "is": "area", name: string, kind: AreaKind, } | { "is": "device" } | { "is": "balloon" } | { "is": "other-vm" } | { "is": "free" } | { "is": "unknown" };

export type Validity = "valid" | "foreign" | "writable-table" | "no-table";

/**
 * What a walk makes of an entry.
 */
export type Verdict = { "is": "absent" } | { "is": "malformed" } | { "is": "denied" } | { "is": "unmarked" } | { "is": "table", address: Hex, } | { "is": "switch", address: Hex, } | { "is": "page", address: Hex, size: PageSize, };

export type ViewData = { "view": "tables" } & TablesView | { "view": "memory" } & MemoryView | { "view": "cores" } & CoresView;

export type ViewName = "path" | "tables" | "memory" | "cores";

export type VmPage = { address: Gva, name: PageName | null, process: string | null, rights: Rights, guestPhysical: Gpa,
/**
 * None while the host has no frame for it.
 */
frame: HostFrame | null,
/**
 * Where its twin entry leads, if that is another frame.
 */
forged: Hpa | null,
/**
 * The step is about it.
 */
lit: boolean, };

export type VmPages = { name: string,
/**
 * It is the one at work.
 */
current: boolean, pages: Array<VmPage>, };

export type WindowView = { number: number, base: Hva, asid: number | null, pages: number, };

/**
 * Bits with names, which a person can flip.
 */
export type Word = { value: Hex,
/**
 * From bit 0 up, with no gaps.
 */
fields: Array<Field>,
/**
 * The keys of a `poke` that aims at it.
 */
poke: Record<string, string | number>, };

export type XenPicture = {
/**
 * How many entries the latest hypercall has had.
 */
batched: number, p2m: MapRow | null,
/**
 * Frames around the one in focus, each with the number that the m2p gives it.
 */
m2p: Array<[TagRow, Hex | null]>, };

export type XenStep = { "step": "validate", address: Gva, level: Level, frame: Hpa | null, verdict: Validity, } | { "step": "pin", on: boolean, };
