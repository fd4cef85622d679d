//! A page-table format, and what it says of an address or an entry.

mod build;

use std::rc::Rc;

use super::{Layout, Level, PageSize, Rights, bytes_text};
use crate::input_error::InputError;

pub const MAX_LEVELS: usize = 6;

/// Whose rules turn a failed walk into a fault code, and say what a guest-table read needs of the host.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Architecture {
    X86,
    Ept,
    Npt,
    Armv7,
    Aarch64,
    RiscV,
    Custom,
}

/// How an address divides into indices, and where an entry keeps its frame number.
#[derive(Clone, Debug)]
pub struct Geometry {
    /// Root first.
    pub index_bits: Vec<u8>,
    pub offset_bits: u8,
    pub entry_bytes: u8,
    pub frame_shift: u8,
    /// Width of the addresses that entries can hold.
    pub output_bits: u8,
    /// The highest level at which an entry may map a page.
    pub highest_leaf: Level,
    /// Whether the unused top bits of an address repeat its highest bit, or are zero.
    pub sign_extended: bool,
    /// The root's entries are loaded into registers with it, as PAE's four are, so a walk does not read them.
    pub root_in_registers: bool,
    /// Addresses whose unused top bits are all ones are translated too, from a second root: AArch64's TTBR1.
    pub has_upper_half: bool,
}

/// What a single entry says, before permissions are considered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    Absent,
    Malformed,
    Table(u64),
    Page(u64),
}

#[derive(Clone, Debug, Default)]
struct LevelShape {
    span: PageSize,
    index_mask: u64,
    /// An entry is a pointer if `entry & pointer_mask == pointer_value`, and otherwise a leaf.
    pointer_mask: u64,
    pointer_value: u64,
    /// The same test for a usual pointer.
    usual_mask: u64,
    usual_value: u64,
    pointer: Layout,
    leaf: Layout,
    repeated: Option<RepeatedLeaf>,
}

/// A leaf for a page that is larger than its level's, and that software repeats in each entry which the page covers.
#[derive(Clone, Debug)]
struct RepeatedLeaf {
    /// A leaf is of this kind if `entry & mask == value`.
    mask: u64,
    value: u64,
    size: PageSize,
    layout: Layout,
}

/// Bits that are in the same place at every level. Each mask is zero where the format lacks the bit.
#[derive(Clone, Copy, Debug, Default)]
pub struct Masks {
    /// Any of these makes an entry present.
    pub present: u64,
    /// In a leaf.
    pub accessed: u64,
    pub dirty: u64,
    pub switch: u64,
}

/// A page-table format as data, for the one walker.
#[derive(Clone, Debug)]
pub struct Format {
    pub name: &'static str,
    pub architecture: Architecture,
    pub geometry: Geometry,
    pub masks: Masks,
    /// Hardware faults where it would set an accessed or a dirty bit, and leaves that to the OS.
    pub faults_for_flags: bool,
    /// Indexed by level. The length is a power of two so that indexing needs no bounds check.
    levels: [LevelShape; 8],
    root: Level,
    input_bits: u8,
    /// Turns the bits of a frame in an entry into its address.
    frame_rotation: u32,
    /// The first address of the upper half, or zero without one.
    upper_half: u64,
}

/// The formats of one machine. A native machine has no host.
#[derive(Clone, Debug)]
pub struct Formats {
    pub guest: Rc<Format>,
    pub host: Option<Rc<Format>>,
    /// The host is itself a guest of an outer hypervisor, whose tables have the host's format.
    pub has_outer: bool,
    /// The guest runs in an emulator, and the host's table is that process's own.
    pub emulated: bool,
}

impl Formats {
    /// The host's format for a table that translates `physical` addresses, and otherwise the guest's.
    #[inline(always)]
    pub fn of(&self, physical: bool) -> &Rc<Format> {
        self.host.as_ref().filter(|_| physical).unwrap_or(&self.guest)
    }
}

impl Format {
    #[inline(always)]
    fn repeated_leaf(&self, level: Level, entry: u64) -> Option<&RepeatedLeaf> {
        self.shape(level).repeated.as_ref().filter(|repeated| entry & repeated.mask == repeated.value)
    }

    #[inline(always)]
    fn shape(&self, level: Level) -> &LevelShape {
        &self.levels[usize::from(level.0 & 7)]
    }

    pub fn root_level(&self) -> Level {
        self.root
    }

    /// Whether it is one array with an entry for every frame, far too large for a pool of tables.
    pub fn is_flat(&self) -> bool {
        self.name == "flat"
    }

    /// Every level, root first.
    pub fn levels(&self) -> impl DoubleEndedIterator<Item = Level> + use<> {
        (1..=self.root.0).rev().map(Level)
    }

    /// The levels at which a page can be mapped, smallest page first.
    pub fn leaf_levels(&self) -> impl DoubleEndedIterator<Item = Level> + use<> {
        (1..=self.geometry.highest_leaf.0).map(Level)
    }

    /// Every size that a leaf can give its page.
    pub fn page_sizes(&self) -> impl Iterator<Item = PageSize> {
        let shapes = self.leaf_levels().map(|level| self.shape(level));
        shapes.flat_map(|shape| {
            std::iter::once(shape.span).chain(shape.repeated.as_ref().map(|leaf| leaf.size))
        })
    }

    /// The level whose entries map pages of `bytes`.
    pub fn level_of(&self, bytes: u64) -> Result<Level, InputError> {
        self.leaf_levels().find(|&level| self.span(level).bytes() == bytes).ok_or_else(|| {
            let sizes: Vec<String> = self.leaf_levels().map(|level| self.span(level).to_string()).collect();
            let message = format!("The {} format has no pages of {}.", self.name, bytes_text(bytes));
            InputError::new(message, format!("Use {}.", sizes.join(" or ")))
        })
    }

    /// The level of a page that this format has mapped.
    pub fn level_with(&self, size: PageSize) -> Level {
        self.leaf_levels().rfind(|&level| self.span(level) <= size).unwrap_or(Level::LEAF)
    }

    /// What the architecture's manual calls a level. Files and flags always count from 1 at the leaf.
    pub fn level_name(&self, Level(level): Level) -> String {
        match self.architecture {
            Architecture::RiscV => format!("level {}", level - 1),
            Architecture::Aarch64 => format!("level {}", 4 - i32::from(level)),
            Architecture::Armv7 => format!("level {}", 3 - i32::from(level)),
            _ => format!("L{level}"),
        }
    }

    pub fn input_bits(&self) -> u8 {
        self.input_bits
    }

    pub fn entry_bytes(&self) -> u64 {
        self.geometry.entry_bytes.into()
    }

    pub fn base_page(&self) -> PageSize {
        PageSize(self.geometry.offset_bits)
    }

    /// How much address space one entry at `level` covers.
    #[inline(always)]
    pub fn span(&self, level: Level) -> PageSize {
        self.shape(level).span
    }

    /// How much address space a whole table at `level` covers.
    pub fn table_span(&self, level: Level) -> PageSize {
        PageSize::holding(self.span(level).bytes() * self.entries(level))
    }

    pub fn entries(&self, level: Level) -> u64 {
        self.shape(level).index_mask + 1
    }

    pub fn table_bytes(&self, level: Level) -> u64 {
        self.entries(level) * self.entry_bytes()
    }

    /// A block of this size holds a table of any level, and an entry can point to it.
    pub fn table_block(&self) -> PageSize {
        self.levels().map(|level| PageSize::holding(self.table_bytes(level))).fold(self.base_page(), Ord::max)
    }

    #[inline(always)]
    pub fn index(&self, level: Level, address: u64) -> u64 {
        self.span(level).number(address) & self.shape(level).index_mask
    }

    #[inline(always)]
    pub fn entry_address(&self, table: u64, level: Level, address: u64) -> u64 {
        table + self.index(level, address) * self.entry_bytes()
    }

    /// `address` with its unused top bits set as the format requires.
    #[inline(always)]
    pub fn canonical(&self, address: u64) -> u64 {
        let unused = 64 - self.input_bits;
        let top_aligned = address << unused;
        if self.geometry.sign_extended {
            (top_aligned as i64 >> unused) as u64
        } else {
            top_aligned >> unused | (address as i64 >> 63) as u64 & self.upper_half
        }
    }

    /// The first address that the second root translates.
    pub fn upper_half(&self) -> Option<u64> {
        self.geometry.has_upper_half.then_some(self.upper_half)
    }

    #[inline(always)]
    pub fn is_in_upper_half(&self, address: u64) -> bool {
        address & self.upper_half & 1 << 63 != 0
    }

    #[inline(always)]
    pub fn is_canonical(&self, address: u64) -> bool {
        self.canonical(address) == address
    }

    #[inline(always)]
    pub fn is_present(&self, entry: u64) -> bool {
        entry & self.masks.present != 0
    }

    #[inline(always)]
    pub fn is_leaf(&self, level: Level, entry: u64) -> bool {
        entry & self.shape(level).pointer_mask != self.shape(level).pointer_value
    }

    /// One test for nearly every entry that a walk reads: a well-formed pointer that allows everything,
    /// and is marked as accessed.
    #[inline(always)]
    pub fn is_usual_pointer(&self, level: Level, entry: u64) -> bool {
        entry & self.shape(level).usual_mask == self.shape(level).usual_value
    }

    #[inline(always)]
    pub fn leaf(&self, level: Level) -> &Layout {
        &self.shape(level).leaf
    }

    #[inline(always)]
    pub fn layout(&self, level: Level, entry: u64) -> &Layout {
        if !self.is_leaf(level, entry) {
            return &self.shape(level).pointer;
        }
        self.repeated_leaf(level, entry).map_or(self.leaf(level), |repeated| &repeated.layout)
    }

    /// Of the page that the leaf `entry` maps.
    #[inline(always)]
    pub fn page_size(&self, level: Level, entry: u64) -> PageSize {
        self.repeated_leaf(level, entry).map_or(self.span(level), |repeated| repeated.size)
    }

    /// Presence first, then reserved bits (Intel SDM vol. 3, "Page-Fault Exceptions").
    #[inline(always)]
    pub fn meaning(&self, level: Level, entry: u64) -> Meaning {
        let layout = self.layout(level, entry);
        if !self.is_present(entry) || entry & layout.required != layout.required {
            Meaning::Absent
        } else if layout.is_malformed(entry) {
            Meaning::Malformed
        } else if self.is_leaf(level, entry) {
            Meaning::Page(self.page_in(level, entry))
        } else {
            Meaning::Table(self.table_in(level, entry))
        }
    }

    #[inline(always)]
    pub fn table_in(&self, level: Level, entry: u64) -> u64 {
        (entry & self.shape(level).pointer.frame).rotate_left(self.frame_rotation)
    }

    #[inline(always)]
    pub fn page_in(&self, level: Level, entry: u64) -> u64 {
        self.page_size(level, entry).base(self.frame_in(level, entry))
    }

    /// The address bits of a leaf, before they are aligned to its page.
    #[inline(always)]
    pub fn frame_in(&self, level: Level, entry: u64) -> u64 {
        (entry & self.leaf(level).frame).rotate_left(self.frame_rotation)
    }

    #[inline(always)]
    pub fn differ_only_in_frame(&self, level: Level, leaf: u64, other: u64) -> bool {
        (leaf ^ other) & !self.leaf(level).frame == 0
    }

    #[inline]
    pub fn with_frame(&self, level: Level, entry: u64, address: u64) -> u64 {
        let frame = self.layout(level, entry).frame;
        entry & !frame | address.rotate_right(self.frame_rotation) & frame
    }

    /// `entry`, made present again.
    pub fn revived(&self, level: Level, entry: u64) -> u64 {
        let leaf = self.leaf(level);
        // An absent ARMv7 entry has lost its type with its presence, but only a section has a memory type.
        let was_section = self.architecture == Architecture::Armv7 && entry & leaf.defaults == leaf.defaults;
        let valid = if was_section { leaf.valid } else { self.layout(level, entry).valid };
        if self.repeated_leaf(level, entry).is_some() && self.is_present(entry) {
            return entry;
        }
        // EPT has no bit of its own for it.
        entry | if valid & self.masks.present == 0 { self.masks.present } else { valid }
    }

    /// `entry` with the bits that tell a huge page from a pointer set for the one or the other.
    pub fn with_huge(&self, entry: u64, on: bool) -> Option<u64> {
        let LevelShape { pointer_mask: mask, pointer_value: value, .. } = *self.shape(Level(2));
        (mask != 0).then_some(entry & !mask | if on { mask & !value } else { value })
    }

    #[inline(always)]
    pub fn rights_in(&self, level: Level, entry: u64) -> Rights {
        self.layout(level, entry).rights(entry)
    }

    /// What a path allows that ends in `entry`, given what the entries `above` it allow.
    #[inline(always)]
    pub fn rights_under(&self, above: Rights, level: Level, entry: u64) -> Rights {
        self.layout(level, entry).rights_under(above, entry)
    }

    /// With `rights` as nearly as the format can express them.
    pub fn pointer_entry(&self, level: Level, table: u64, rights: Rights) -> u64 {
        self.entry_of(&self.shape(level).pointer, table, rights)
    }

    pub fn leaf_entry(&self, level: Level, frame: u64, rights: Rights) -> u64 {
        self.leaf(level).with_global(self.entry_of(self.leaf(level), frame, rights), false)
    }

    fn entry_of(&self, layout: &Layout, address: u64, rights: Rights) -> u64 {
        let bits = layout.valid | layout.defaults | address.rotate_right(self.frame_rotation) & layout.frame;
        layout.with_rights(bits, Rights::ALL, rights)
    }

    /// Whether a well-formed entry is as software writes one: a leaf with no bit below its frame number, or a pointer
    /// without a page's memory type. Hardware ignores these bits, but they tell tables from other data.
    pub fn is_typical(&self, level: Level, entry: u64) -> bool {
        let leaf = self.leaf(level);
        if self.is_leaf(level, entry) {
            self.architecture != Architecture::Aarch64
                || entry & self.leaf(Level::LEAF).frame & !leaf.frame == 0
        } else {
            entry & leaf.defaults == 0
        }
    }

    /// True in a format without a dirty bit, where a write has nothing to record.
    #[inline(always)]
    pub fn is_dirty(&self, entry: u64) -> bool {
        entry & self.masks.dirty == self.masks.dirty
    }

    /// What a walk needs of this host format to read a guest's table. NPT always treats that as a write,
    /// and EPT does if it keeps A and D bits.
    #[inline(always)]
    pub fn needs_for_tables(&self) -> Rights {
        let written = match self.architecture {
            Architecture::Ept => self.masks.dirty != 0,
            architecture => architecture == Architecture::Npt,
        };
        Rights::READ | Rights::WRITE.when(written)
    }
}
