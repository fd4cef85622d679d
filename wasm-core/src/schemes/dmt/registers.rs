//! A DMT register, in the layout of the paper's Figure 13.
//!
//! ```text
//! word 0:  | VMA base VPN  63:12 | reserved | SZ 2:1 | P |
//! word 1:  | TEA base PFN  63:12 | gTEA ID          11:0 |
//! word 2:  | VMA size                                    |
//! word 3:  | gTEA table                                  |
//! ```

use super::plan::Tea;
use crate::paging::{Field, Format, Level, PageSize, Role};

/// The unit of a VPN and a PFN.
pub const PAGE: PageSize = PageSize(12);

const PRESENT: Field =
    Field::bit("P", 0, Role::Present, "Present. If 0, its addresses take the ordinary walk.");
const SIZE: Field =
    Field::span("SZ", 1, 3, Role::Huge, "The size of its pages: 0 is the smallest, and 1 the next.");
const VMA_BASE: Field = Field::span("VMA base VPN", 12, 64, Role::Frame, "The first page that it covers.");
const ID: Field = Field::span("gTEA ID", 0, 12, Role::Frame, "Under pvDMT, its row in the gTEA table.");
const TEA_BASE: Field =
    Field::span("TEA base PFN", 12, 64, Role::Frame, "The TEA's first frame. pvDMT does not trust it.");

/// The name of each word, and its fields.
pub const WORDS: [(&str, &[Field]); 4] = [
    (
        "VMA base",
        &[
            PRESENT,
            SIZE,
            Field::span("reserved", 3, 12, Role::Ignored, "Hardware does not look here."),
            VMA_BASE,
        ],
    ),
    ("TEA base", &[ID, TEA_BASE]),
    ("VMA size", &[Field::span("VMA size", 0, 64, Role::Frame, "How many bytes it covers.")]),
    (
        "gTEA table",
        &[Field::span("gTEA table", 0, 64, Role::Frame, "The table's hPA, which only the host sets.")],
    ),
];

/// Whether the tables of `level` can lie in a TEA. The root has its own place, and one read finds its entries anyway.
pub fn has_tea(format: &Format, level: Level) -> bool {
    level < format.root_level() && level.0 <= 1 << SIZE.width && PAGE.offset(format.table_bytes(level)) == 0
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DmtRegister(pub [u64; 4]);

impl DmtRegister {
    pub fn new(format: &Format, tea: &Tea, gtea_table: u64) -> DmtRegister {
        let extent = tea.extent(format);
        let mapping = extent.start | u64::from(tea.level - 1) << SIZE.low | u64::from(tea.present);
        DmtRegister([
            mapping,
            tea.base.unwrap_or(0) | u64::from(tea.id.unwrap_or(0)),
            extent.bytes(),
            gtea_table,
        ])
    }

    pub fn is_present(&self) -> bool {
        PRESENT.value_in(self.0[0]) == 1
    }

    pub fn level(&self) -> Level {
        Level(SIZE.value_in(self.0[0]) as u8 + 1)
    }

    pub fn vma_base(&self) -> u64 {
        self.0[0] & VMA_BASE.mask()
    }

    pub fn tea_base(&self) -> u64 {
        self.0[1] & TEA_BASE.mask()
    }

    pub fn id(&self) -> u16 {
        ID.value_in(self.0[1]) as u16
    }

    pub fn vma_bytes(&self) -> u64 {
        self.0[2]
    }

    pub fn gtea_table(&self) -> u64 {
        self.0[3]
    }

    pub fn covers(&self, address: u64) -> bool {
        address.wrapping_sub(self.vma_base()) < self.vma_bytes()
    }
}
