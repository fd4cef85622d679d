use std::rc::Rc;

use super::field::{cover_entry, low_bits};
use super::{Field, Level, PageSize, Rights, Role, bytes_text};
use crate::refusal::Refusal;

pub const MAX_LEVELS: usize = 6;

/// Whose rules turn a failed walk into a fault code, and say what a guest-table read needs of the host.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Architecture {
    X86,
    Ept,
    Npt,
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
}

/// What a single entry says, before permissions are considered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    Absent,
    Malformed,
    Table(u64),
    Page(u64),
}

/// Permission bits accumulated along a walk, in their entry positions, each set if it allows.
#[derive(Clone, Copy, Debug)]
pub struct Granted(u64);

impl Granted {
    pub const ALL: Granted = Granted(u64::MAX);
}

/// One kind of entry at one level: a pointer to a table, or a leaf.
#[derive(Clone, Debug, Default)]
struct Layout {
    reserved: u64,
    /// Bit n is set if an entry whose low six bits equal n is illegal.
    illegal_low_bits: u64,
    fields: Vec<Field>,
}

#[derive(Clone, Debug, Default)]
struct LevelShape {
    span: PageSize,
    index_mask: u64,
    /// An entry is a leaf if `entry & leaf_mask == leaf_value`.
    leaf_mask: u64,
    leaf_value: u64,
    /// An entry is a usual pointer if `entry & usual_mask == usual_value`.
    usual_mask: u64,
    usual_value: u64,
    pointer: Layout,
    leaf: Layout,
}

/// Each mask is zero where the format lacks the bit.
#[derive(Clone, Copy, Debug, Default)]
pub struct Masks {
    pub present: u64,
    pub read: u64,
    pub write: u64,
    pub execute: u64,
    pub no_execute: u64,
    pub user: u64,
    pub accessed: u64,
    pub dirty: u64,
    pub huge: u64,
    pub global: u64,
    pub switch: u64,
    /// What software sets in every leaf beyond its rights, such as EPT's memory type.
    pub leaf_defaults: u64,
}

impl Masks {
    pub fn of(&self, role: Role) -> u64 {
        match role {
            Role::Present => self.present,
            Role::Read => self.read,
            Role::Write => self.write,
            Role::Execute => self.execute,
            Role::NoExecute => self.no_execute,
            Role::User => self.user,
            Role::Accessed => self.accessed,
            Role::Dirty => self.dirty,
            Role::Huge => self.huge,
            Role::Global => self.global,
            Role::Switch => self.switch,
            Role::Frame | Role::GuestSize | Role::Reserved | Role::Other | Role::Ignored => 0,
        }
    }
}

/// A page-table format as data, for the one walker.
#[derive(Clone, Debug)]
pub struct Format {
    pub name: &'static str,
    pub architecture: Architecture,
    pub geometry: Geometry,
    pub masks: Masks,
    /// Indexed by level. The length is a power of two so that indexing needs no bounds check.
    levels: [LevelShape; 8],
    root: Level,
    input_bits: u8,
    frame_mask: u64,
}

/// The formats of one machine. A native machine has no host.
#[derive(Clone, Debug)]
pub struct Formats {
    pub guest: Rc<Format>,
    pub host: Option<Rc<Format>>,
    /// The host is itself a guest of an outer hypervisor, whose tables have the host's format.
    pub has_outer: bool,
}

impl Formats {
    /// The host's format for a table that translates `physical` addresses, and otherwise the guest's.
    #[inline(always)]
    pub fn of(&self, physical: bool) -> &Rc<Format> {
        self.host.as_ref().filter(|_| physical).unwrap_or(&self.guest)
    }
}

impl Format {
    /// `fields(level, leaf)` lists an entry's fields; every mask that the walker uses follows from them.
    pub fn new(
        name: &'static str,
        architecture: Architecture,
        geometry: Geometry,
        fields: impl Fn(Level, bool) -> Vec<Field>,
    ) -> Format {
        Format::from_fields(name, architecture, geometry, &fields)
    }

    // Not generic, so that the download holds it once.
    fn from_fields(
        name: &'static str,
        architecture: Architecture,
        geometry: Geometry,
        fields: &dyn Fn(Level, bool) -> Vec<Field>,
    ) -> Format {
        let masks =
            masks_of(&[fields(Level::LEAF, true), fields(Level(2), true), fields(Level(2), false)].concat());
        let layout = |level, leaf| {
            let fields = cover_entry(fields(level, leaf), geometry.entry_bytes * 8);
            Layout { reserved: mask_of(&fields, Role::Reserved), illegal_low_bits: 0, fields }
        };
        let mut levels: [LevelShape; 8] = Default::default();
        let mut shift = geometry.offset_bits;
        for (&bits, level) in geometry.index_bits.iter().rev().zip((1..).map(Level)) {
            let (leaf_mask, leaf_value) = match level {
                Level::LEAF => (0, 0),
                _ if level <= geometry.highest_leaf => (masks.huge, masks.huge),
                _ => (0, 1),
            };
            let pointer = layout(level, false);
            let usual_value = masks.accessed | if masks.read == 0 { masks.present } else { masks.read };
            let usual_mask = if level == Level::LEAF {
                0
            } else {
                usual_value | leaf_mask | pointer.reserved | masks.switch
            };
            levels[usize::from(level.0)] = LevelShape {
                span: PageSize(shift),
                index_mask: low_bits(bits),
                leaf_mask,
                leaf_value,
                usual_mask,
                usual_value,
                pointer,
                leaf: layout(level, true),
            };
            shift += bits;
        }
        let root = Level(geometry.index_bits.len() as u8);
        let frame_mask = low_bits(geometry.output_bits - geometry.offset_bits);
        Format { name, architecture, geometry, masks, levels, root, input_bits: shift, frame_mask }
    }

    /// Outlaws combinations of an entry's low six bits: `illegal(bits, leaf)`.
    pub(super) fn forbid(&mut self, illegal: impl Fn(u64, bool) -> bool) {
        let table = |leaf| (0..64).filter(|&bits| illegal(bits, leaf)).map(|bits| 1 << bits).sum();
        for shape in &mut self.levels {
            shape.pointer.illegal_low_bits = table(false);
            shape.leaf.illegal_low_bits = table(true);
        }
    }

    #[inline(always)]
    fn shape(&self, level: Level) -> &LevelShape {
        &self.levels[usize::from(level.0 & 7)]
    }

    pub fn root_level(&self) -> Level {
        self.root
    }

    /// Every level, root first.
    pub fn levels(&self) -> impl DoubleEndedIterator<Item = Level> + use<> {
        (1..=self.root.0).rev().map(Level)
    }

    /// The levels at which a page can be mapped, smallest page first.
    pub fn leaf_levels(&self) -> impl DoubleEndedIterator<Item = Level> + use<> {
        (1..=self.geometry.highest_leaf.0).map(Level)
    }

    /// The level whose entries map pages of `bytes`.
    pub fn level_of(&self, bytes: u64) -> Result<Level, Refusal> {
        self.leaf_levels().find(|&level| self.span(level).bytes() == bytes).ok_or_else(|| {
            let sizes: Vec<String> = self.leaf_levels().map(|level| self.span(level).to_string()).collect();
            let message = format!("The {} format has no pages of {}.", self.name, bytes_text(bytes));
            Refusal::new(message, format!("Use {}.", sizes.join(" or ")))
        })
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
            top_aligned >> unused
        }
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
        entry & self.shape(level).leaf_mask == self.shape(level).leaf_value
    }

    /// One test for nearly every entry that a walk reads: a well-formed pointer that is marked as accessed.
    #[inline(always)]
    pub fn is_usual_pointer(&self, level: Level, entry: u64) -> bool {
        entry & self.shape(level).usual_mask == self.shape(level).usual_value
    }

    /// Presence first, then reserved bits (Intel SDM vol. 3, "Page-Fault Exceptions").
    #[inline(always)]
    pub fn meaning(&self, level: Level, entry: u64) -> Meaning {
        let shape = self.shape(level);
        let malformed =
            |layout: &Layout| (entry & layout.reserved) | (layout.illegal_low_bits >> (entry & 63) & 1) != 0;
        if !self.is_present(entry) {
            Meaning::Absent
        } else if self.is_leaf(level, entry) {
            if malformed(&shape.leaf) {
                Meaning::Malformed
            } else {
                Meaning::Page(self.page_in(level, entry))
            }
        } else if malformed(&shape.pointer) {
            Meaning::Malformed
        } else {
            Meaning::Table(self.frame_in(entry))
        }
    }

    #[inline(always)]
    pub fn frame_in(&self, entry: u64) -> u64 {
        (entry >> self.geometry.frame_shift & self.frame_mask) << self.geometry.offset_bits
    }

    /// A huge leaf may keep flags, such as PAT, where a small one has its lowest frame bits.
    #[inline(always)]
    pub fn page_in(&self, level: Level, entry: u64) -> u64 {
        self.span(level).base(self.frame_in(entry))
    }

    pub fn with_frame(&self, entry: u64, address: u64) -> u64 {
        let number = self.base_page().number(address) & self.frame_mask;
        entry & !(self.frame_mask << self.geometry.frame_shift) | number << self.geometry.frame_shift
    }

    #[inline(always)]
    pub fn narrow(&self, granted: Granted, entry: u64) -> Granted {
        Granted(granted.0 & (entry ^ self.masks.no_execute))
    }

    #[inline(always)]
    pub fn rights(&self, granted: Granted) -> Rights {
        let has = |mask| granted.0 & mask == mask;
        Rights::READ.when(has(self.masks.read))
            | Rights::WRITE.when(has(self.masks.write))
            | Rights::EXECUTE.when(has(self.masks.execute | self.masks.no_execute))
            | Rights::USER.when(has(self.masks.user))
    }

    pub fn rights_in(&self, entry: u64) -> Rights {
        self.rights(self.narrow(Granted::ALL, entry))
    }

    /// `entry`, made present and given `rights` as nearly as the format can express them.
    pub fn with_rights(&self, entry: u64, rights: Rights) -> u64 {
        let Masks { present, read, write, execute, no_execute, user, .. } = self.masks;
        let set = |entry: u64, mask: u64, on| if on { entry | mask } else { entry & !mask };
        let entry = set(entry | present, read, rights.allow(Rights::READ));
        let entry = set(entry, write, rights.allow(Rights::WRITE));
        let entry = set(entry, execute, rights.allow(Rights::EXECUTE));
        let entry = set(entry, no_execute, !rights.allow(Rights::EXECUTE));
        set(entry, user, rights.allow(Rights::USER))
    }

    pub fn pointer_entry(&self, table: u64, rights: Rights) -> u64 {
        self.with_frame(self.with_rights(0, rights), table)
    }

    pub fn leaf_entry(&self, level: Level, frame: u64, rights: Rights) -> u64 {
        self.pointer_entry(frame, rights) | self.shape(level).leaf_value | self.masks.leaf_defaults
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

    /// The fields of `entry`, from bit 0 up; they differ between leaves and pointers.
    pub fn fields(&self, level: Level, entry: u64) -> &[Field] {
        let shape = self.shape(level);
        if self.is_leaf(level, entry) { &shape.leaf.fields } else { &shape.pointer.fields }
    }
}

fn mask_of(fields: &[Field], role: Role) -> u64 {
    fields.iter().filter(|field| field.role == role).fold(0, |mask, field| mask | field.mask())
}

fn masks_of(fields: &[Field]) -> Masks {
    let mask = |role| mask_of(fields, role);
    // Without a present bit, as in EPT, any right makes an entry present.
    let any_right = mask(Role::Read) | mask(Role::Write) | mask(Role::Execute);
    Masks {
        present: if mask(Role::Present) == 0 { any_right } else { mask(Role::Present) },
        read: mask(Role::Read),
        write: mask(Role::Write),
        execute: mask(Role::Execute),
        no_execute: mask(Role::NoExecute),
        user: mask(Role::User),
        accessed: mask(Role::Accessed),
        dirty: mask(Role::Dirty),
        huge: mask(Role::Huge),
        global: mask(Role::Global),
        switch: mask(Role::Switch),
        leaf_defaults: 0,
    }
}
