//! Turns a failure into the code that the architecture defines for it.

use crate::events::{Cause, Failure, Fault, Layer};
use crate::paging::formats::DOMAIN;
use crate::paging::{AccessKind, Architecture, Format, Formats, Hex, Level, Mode, Request, Rights};

/// An address out of AArch64's range is reported at Arm's level 0, whichever level the walk starts at.
const OUT_OF_RANGE: Level = Level(4);

/// `root_entry` gives the guest's first entry for the address, which names ARMv7's domain.
pub fn report(failure: Failure, request: Request, formats: &Formats, root_entry: impl Fn() -> u64) -> Fault {
    let (guest, kind, by_user) = (&*formats.guest, request.kind, request.mode == Mode::User);
    let page_fault = |format: &Format, level, cause| {
        let code = match format.architecture {
            Architecture::Armv7 => fault_status(level, cause, kind, root_entry()),
            Architecture::Aarch64 => syndrome(level, cause, kind, by_user),
            Architecture::RiscV => exception_cause(kind),
            _ => error_code(cause, request.needs() | Rights::USER.when(by_user), format),
        };
        Fault::PageFault { error_code: Hex(code) }
    };
    match failure {
        Failure::NonCanonical => match guest.architecture {
            Architecture::Armv7 | Architecture::RiscV => page_fault(guest, guest.root_level(), Cause::Absent),
            Architecture::Aarch64 => page_fault(guest, OUT_OF_RANGE, Cause::Absent),
            _ => Fault::GeneralProtection,
        },
        Failure::Tag { physical } => Fault::TptFault { host_physical: physical },
        Failure::Tea { id } => Fault::TeaFault { gtea_id: id },
        Failure::Page { cause, layer, level, .. } => {
            page_fault(formats.of(layer == Layer::Host), level, cause)
        }
        Failure::Host { cause, level, address, for_table, needs, rights, .. } => {
            const STAGE_1_WALK: u64 = 1 << 7;
            const GUEST_PAGE_FAULT: u64 = 8;
            let host = formats.of(true);
            let exit_info = match (host.architecture, cause) {
                (Architecture::Ept, Cause::Malformed) => {
                    return Fault::EptMisconfiguration { guest_physical: address };
                }
                (Architecture::Ept, _) => exit_qualification(needs, rights, for_table),
                (Architecture::Aarch64, _) => {
                    let level = if host.is_canonical(address.0) { level } else { OUT_OF_RANGE };
                    syndrome(level, cause, kind, true) | if for_table { STAGE_1_WALK } else { 0 }
                }
                (Architecture::RiscV, _) => exception_cause(kind) + GUEST_PAGE_FAULT,
                _ => error_code(cause, needs | Rights::USER, host) | 1 << (32 + u8::from(for_table)),
            };
            Fault::NestedPageFault { guest_physical: address, exit_info: Hex(exit_info) }
        }
    }
}

/// SDM vol. 3, "Page-Fault Exceptions". NPT reports the same bits for its own tables.
fn error_code(cause: Cause, needs: Rights, format: &Format) -> u64 {
    let reports_fetches = format.leaf(Level::LEAF).controls(Rights::EXECUTE);
    u64::from(cause != Cause::Absent)
        | u64::from(needs.allow(Rights::WRITE)) << 1
        | u64::from(needs.allow(Rights::USER)) << 2
        | u64::from(cause == Cause::Malformed) << 3
        | u64::from(needs.allow(Rights::EXECUTE) && reports_fetches) << 4
}

/// SDM vol. 3, "Exit Qualification for EPT Violations".
fn exit_qualification(needs: Rights, rights: Rights, for_table: bool) -> u64 {
    const LINEAR_ADDRESS_VALID: u64 = 1 << 7;
    needs.rwx_bits() | rights.rwx_bits() << 3 | LINEAR_ADDRESS_VALID | u64::from(!for_table) << 8
}

/// ARMv7's DFSR or, for a fetch, its IFSR: a translation or a permission fault, in a section or a page.
fn fault_status(level: Level, cause: Cause, kind: AccessKind, root_entry: u64) -> u64 {
    let status = if cause == Cause::Denied { 0b1101 } else { 0b0101 };
    // The IFSR has no domain, and a first-level translation fault has found none.
    let has_domain = kind != AccessKind::Execute && (level == Level::LEAF || cause == Cause::Denied);
    let domain = if has_domain { DOMAIN.value_in(root_entry) } else { 0 };
    status | u64::from(level == Level::LEAF) << 1 | domain << 4 | u64::from(kind == AccessKind::Write) << 11
}

/// AArch64's ESR for an instruction or a data abort. Arm numbers levels from 0 at the root to 3 at the leaf.
fn syndrome(level: Level, cause: Cause, kind: AccessKind, from_lower_level: bool) -> u64 {
    const LONG_INSTRUCTION: u64 = 1 << 25;
    let class = if kind == AccessKind::Execute { 0x20 } else { 0x24 } | u64::from(!from_lower_level);
    let status = match cause {
        // The only reserved bits are those beyond the physical address size.
        Cause::Malformed => 0b0000,
        Cause::Absent => 0b0100,
        Cause::Unmarked => 0b1000,
        Cause::Denied => 0b1100,
    };
    class << 26
        | LONG_INSTRUCTION
        | u64::from(kind == AccessKind::Write) << 6
        | status
        | u64::from(4u8.saturating_sub(level.0))
}

/// RISC-V's `scause`. It tells the kind of access, and nothing of what went wrong.
fn exception_cause(kind: AccessKind) -> u64 {
    match kind {
        AccessKind::Execute => 12,
        AccessKind::Read => 13,
        AccessKind::Write => 15,
    }
}
