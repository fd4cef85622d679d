//! Root registers as debuggers print them: CR3, EPTP, TTBR, VTTBR, satp and hgatp.

use super::field::{cover_entry, mask_of};
use super::formats::MAX_PHYSICAL_BITS;
use super::{Architecture, Field, Format, Role};
use crate::input_error::InputError;

const PCID: Field = Field::span(
    "PCID",
    0,
    12,
    Role::Other,
    "Names the address space in the TLB. With PCIDs off, bits 3 and 4 are PWT and PCD.",
);
const CACHING: Field = Field::span("PCD, PWT", 3, 5, Role::Other, "How the root is cached. No effect here.");

const MEMORY_TYPE: Field =
    Field::span("type", 0, 3, Role::Other, "The tables' memory type: 0 is uncached, and 6 write-back.");
const WALK_LENGTH: Field = Field::span("length", 3, 6, Role::Other, "One less than the number of levels.");
const EPT_FLAGS: Field = Field::bit("A/D", 6, Role::Other, "If 1, EPT keeps accessed and dirty bits.");

const ASID: Field = Field::span("ASID", 48, 64, Role::Other, "Names the address space in the TLB.");
const VMID: Field = Field::span("VMID", 48, 64, Role::Other, "Names the virtual machine in the TLB.");
const MODE: Field = Field::span(
    "MODE",
    60,
    64,
    Role::Other,
    "The format: 8 is Sv39, 9 is Sv48 and 10 is Sv57. In 32 bits, 1 is Sv32.",
);

/// A root register's value, and what hardware makes of it.
#[derive(Clone, Debug)]
pub struct Root {
    /// The manual's name for the register.
    pub name: &'static str,
    pub value: u64,
    /// From bit 0 up.
    pub fields: Vec<Field>,
    pub table: u64,
}

impl Root {
    /// Zero where the register has no such field.
    pub fn asid(&self) -> u16 {
        let field = self.fields.iter().find(|field| [ASID.name, PCID.name].contains(&field.name));
        field.map_or(0, |field| field.value_in(self.value) as u16)
    }

    /// Whether it says no more than where the table is.
    pub fn is_plain_address(&self) -> bool {
        self.value == self.table
    }
}

/// Whether an EPT pointer turns accessed and dirty bits on. A table's plain address does not say.
pub fn ept_keeps_flags(pointer: u64) -> Option<bool> {
    (WALK_LENGTH.value_in(pointer) != 0).then(|| EPT_FLAGS.value_in(pointer) == 1)
}

fn base(low: u8, end: u8) -> Field {
    Field::span("base", low, end, Role::Frame, "The upper bits of the root table's address.")
}

impl Format {
    /// Reads `value` as the root register of a guest or of a `host`. A table's plain address is taken as it is.
    pub fn root(&self, value: u64, host: bool) -> Result<Root, InputError> {
        if self.architecture == Architecture::RiscV && !self.is_table_address(value) {
            return self.satp(value, host);
        }
        let root = self.address_register(value, host);
        self.check_reserved(&root)?;
        if self.architecture == Architecture::Ept && !root.is_plain_address() {
            self.check_ept_pointer(value)?;
        }
        Ok(root)
    }

    /// The manual's name for the root register of a guest or of a `host`.
    pub fn root_name(&self, host: bool) -> &'static str {
        self.address_register(0, host).name
    }

    /// The other reading of a value that can be a table's address or Sv32's satp, whose mode is bit 31.
    pub fn root_if_ambiguous(&self, value: u64) -> Option<Root> {
        let may_be_satp = self.architecture == Architecture::RiscV && self.is_table_address(value);
        may_be_satp.then(|| self.satp(value, false).ok()).flatten()
    }

    fn is_table_address(&self, value: u64) -> bool {
        self.base_page().offset(value) == 0 && value >> MAX_PHYSICAL_BITS == 0
    }

    /// The registers that hold an address in place, with flags around it.
    fn address_register(&self, value: u64, host: bool) -> Root {
        let other = |name, low, end, meaning| Field::span(name, low, end, Role::Other, meaning);
        let (wide, upper) = (base(12, MAX_PHYSICAL_BITS), Field::reserved(MAX_PHYSICAL_BITS, 64));
        let (name, bits, fields) = match self.architecture {
            Architecture::X86 if self.geometry.root_in_registers => ("CR3", 32, vec![base(5, 32)]),
            Architecture::X86 if self.entry_bytes() == 4 => ("CR3", 32, vec![CACHING, base(12, 32)]),
            Architecture::X86 => {
                let masking = other("LAM", 61, 63, "Linear-address masking, which is not modelled.");
                let keep = other("keep", 63, 64, "Set in a value being loaded, it keeps the TLB's entries.");
                ("CR3", 64, vec![PCID, wide, Field::reserved(MAX_PHYSICAL_BITS, 61), masking, keep])
            }
            Architecture::Npt => ("nCR3", 64, vec![CACHING, wide, upper]),
            Architecture::Ept => {
                let stacks = other("SSS", 7, 8, "Guards the supervisor's shadow stacks. No effect here.");
                let low = [MEMORY_TYPE, WALK_LENGTH, EPT_FLAGS, stacks, Field::reserved(8, 12)];
                ("EPTP", 64, [&low[..], &[wide, upper]].concat())
            }
            // A root that TTBCR has made smaller is aligned to as little as 128 bytes.
            Architecture::Armv7 => {
                let caching = other("cache", 0, 7, "How walks are cached and shared. No effect here.");
                ("TTBR0", 32, vec![caching, base(7, 32)])
            }
            Architecture::Aarch64 => {
                let common = other("CnP", 0, 1, "Common to all cores. No effect here.");
                let (name, owner) = if host { ("VTTBR", VMID) } else { ("TTBR0", ASID) };
                (name, 64, vec![common, base(6, 48), owner])
            }
            Architecture::RiscV => (if host { "hgatp" } else { "satp" }, 64, vec![wide, upper]),
            Architecture::Custom => ("root", 64, vec![base(0, MAX_PHYSICAL_BITS), upper]),
        };
        Root { name, value, table: value & mask_of(&fields, Role::Frame), fields: cover_entry(fields, bits) }
    }

    /// The RISC-V privileged specification's satp and hgatp, which hold the root's frame number.
    fn satp(&self, value: u64, host: bool) -> Result<Root, InputError> {
        let name = if host { "hgatp" } else { "satp" };
        let number = |low, end| Field::span("PPN", low, end, Role::Frame, "The root table's frame number.");
        let (bits, mode, number, owner) = match (self.entry_bytes(), host) {
            (4, _) => {
                (32, Field { low: 31, width: 1, ..MODE }, number(0, 22), Field { low: 22, width: 9, ..ASID })
            }
            (_, false) => (64, MODE, number(0, 44), Field { low: 44, ..ASID }),
            // The root is four frames long, so the lowest two bits read as zero.
            (_, true) => (64, MODE, number(2, 44), Field { low: 44, width: 14, ..VMID }),
        };
        let table = (value & number.mask()) << 12;
        let root = Root { name, value, table, fields: cover_entry(vec![number, owner, mode], bits) };
        self.check_reserved(&root)?;

        let (given, own) =
            (mode.value_in(value), if bits == 32 { 1 } else { u64::from(self.root_level().0) + 5 });
        if given == own {
            return Ok(root);
        }
        let suffix = if host { "x4" } else { "" };
        let (meaning, hint) = match given {
            0 => (
                "no translation".to_owned(),
                format!("Give all of {name}, or the table's address, which ends in 000."),
            ),
            8..=10 => {
                let format = format!("sv{}{suffix}", 39 + 9 * (given - 8));
                (format.clone(), format!("Set the format to \"{format}\"."))
            }
            _ => ("reserved".to_owned(), format!("Check that the value is {name}, and is whole.")),
        };
        let message = format!(
            "The mode in {name} {value:#x} is {given}, which is {meaning}, but the format is {}.",
            self.name
        );
        Err(InputError::new(message, hint))
    }

    fn check_reserved(&self, Root { name, value, fields, .. }: &Root) -> Result<(), InputError> {
        let allowed = fields
            .iter()
            .filter(|field| field.role != Role::Reserved)
            .fold(0, |mask, field| mask | field.mask());
        let Some(bit) = (value & !allowed).checked_ilog2() else { return Ok(()) };
        let message =
            format!("{value:#x} has bit {bit} set, which the {} format's {name} cannot have.", self.name);
        Err(InputError::new(
            message,
            "Check the machine's format, and that this is not a virtual address or an entry.",
        ))
    }

    /// VM entry makes these checks (Intel SDM vol. 3, "Checks on VMX Controls").
    fn check_ept_pointer(&self, pointer: u64) -> Result<(), InputError> {
        let (levels, own) = (WALK_LENGTH.value_in(pointer) + 1, u64::from(self.root_level().0));
        let whole = "Give the pointer as the VMCS holds it, which usually ends in 01e or 05e, or the table's address.";
        let (message, hint) = if levels != own {
            let hint = match levels {
                4 => "Set the host's format to \"ept\".",
                5 => "Set the host's format to \"ept-5\".",
                _ => whole,
            };
            (format!("gives a walk length of {levels}, but the {} format has {own} levels", self.name), hint)
        } else if !matches!(MEMORY_TYPE.value_in(pointer), 0 | 6) {
            (
                format!("has memory type {}, and only 0 and 6 are allowed", MEMORY_TYPE.value_in(pointer)),
                whole,
            )
        } else if ept_keeps_flags(pointer) != Some(self.masks.dirty != 0) {
            let message =
                "and the host's \"accessedDirty\" disagree on whether EPT keeps accessed and dirty bits";
            (message.to_owned(), "Change bit 6 of the pointer, or change or remove that key.")
        } else {
            return Ok(());
        };
        Err(InputError::new(format!("The EPT pointer {pointer:#x} {message}."), hint))
    }
}
