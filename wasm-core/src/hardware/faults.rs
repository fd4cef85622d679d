//! Turns a failure into the code that the architecture defines for it.

use crate::events::{Cause, Failure, Fault, Layer};
use crate::paging::{Architecture, Format, Formats, Hex, Request, Rights};

pub fn report(failure: Failure, request: Request, formats: &Formats) -> Fault {
    match failure {
        Failure::NonCanonical => Fault::GeneralProtection,
        Failure::Tag { physical } => Fault::TptFault { host_physical: physical },
        Failure::Tea { id } => Fault::TeaFault { gtea_id: id },
        Failure::Page { cause, layer, .. } => {
            let reports_fetches = layer == Layer::Shadow || has_no_execute(&formats.guest);
            Fault::PageFault { error_code: Hex(error_code(cause, request.needs(), reports_fetches)) }
        }
        Failure::Host { cause, address, for_table, needs, rights, .. } => {
            let host = formats.host.as_deref().expect("only a machine with a host has host faults");
            let exit_info = match (host.architecture, cause) {
                (Architecture::Ept, Cause::Malformed) => {
                    return Fault::EptMisconfiguration { guest_physical: address };
                }
                (Architecture::Ept, _) => exit_qualification(needs, rights, for_table),
                _ => {
                    error_code(cause, needs | Rights::USER, has_no_execute(host))
                        | 1 << (32 + u8::from(for_table))
                }
            };
            Fault::NestedPageFault { guest_physical: address, exit_info: Hex(exit_info) }
        }
    }
}

fn has_no_execute(format: &Format) -> bool {
    format.masks.no_execute != 0
}

/// SDM vol. 3, "Page-Fault Exceptions". NPT reports the same bits for its own tables.
fn error_code(cause: Cause, needs: Rights, reports_fetches: bool) -> u64 {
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
