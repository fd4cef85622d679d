//! Which entry made an access fail, and by which of its bits.

use super::{Path, Platform, Visit};
use crate::events::{Blame, Cause, Failure, Layer};
use crate::hardware::judge;
use crate::paging::{Format, Hex, Request, Rights, Role};

impl Platform {
    /// None if no entry of the guest's or the host's own explains it, as when a cached copy is stale.
    pub fn blame(&self, failure: Failure, request: Request) -> Option<Blame> {
        match failure {
            Failure::Page { layer: Layer::Guest, cause, .. } if !self.tables_replaced => {
                blame_in(&self.formats.guest, &self.guest_path(request.address), cause, request.needs())
            }
            Failure::Host { layer: Layer::Host, cause, address, needs, .. } if !self.tables_replaced => {
                blame_in(self.formats.of(true), &self.host_path(address)?, cause, needs)
            }
            _ => None,
        }
    }
}

fn blame_in(format: &Format, path: &Path, cause: Cause, needs: Rights) -> Option<Blame> {
    let last = path.last();
    if judge(format, last.table.level, last.entry, path.rights, needs).0.cause() != cause
        || cause == Cause::Absent && path.output().is_some()
    {
        return None;
    }
    let layout_of = |visit: &Visit| format.layout(visit.table.level, visit.entry);
    let denying = |visit: &Visit| layout_of(visit).bits_denying(visit.entry, needs);
    let Visit { table, entry, .. } =
        *path.visits.iter().find(|visit| cause == Cause::Denied && denying(visit) != 0).unwrap_or(&last);
    let layout = format.layout(table.level, entry);
    let with_role = |role| {
        layout.fields.iter().filter(|field| field.role == role).fold(0, |bits, field| bits | field.mask())
    };
    let named = |bits: u64| {
        let fields = layout.fields.iter().filter(|field| field.mask() & bits != 0);
        let parts: Vec<String> =
            fields.map(|field| format!("{} = {}", field.name, field.value_in(entry))).collect();
        parts.join(" and ")
    };
    let (bits, reason) = match cause {
        Cause::Absent => {
            let bits = if format.is_present(entry) { with_role(Role::Table) } else { format.masks.present };
            (
                bits,
                if entry == 0 {
                    "is all zeros, so nothing is mapped there".to_owned()
                } else {
                    format!("has {}, so it is not present", named(bits))
                },
            )
        }
        Cause::Malformed => match entry & with_role(Role::Reserved) {
            0 => {
                let bits = with_role(Role::Read) | with_role(Role::Write);
                let is_write_only = entry & bits == with_role(Role::Write);
                let bits = if is_write_only { bits } else { 0b11_1111 & !bits & !with_role(Role::Execute) };
                (bits, format!("has {}, which is illegal", named(bits)))
            }
            bits => (bits, format!("has bit {} set, which is reserved", bits.ilog2())),
        },
        Cause::Unmarked => {
            let bits = Some(layout.accessed & !entry).filter(|&bit| bit != 0).unwrap_or(layout.dirty);
            (bits, format!("has {}, which this hardware leaves to the OS to set", named(bits)))
        }
        Cause::Denied => match layout.bits_denying(entry, needs) {
            0 => (
                with_role(Role::User) | with_role(Role::ReadOnly),
                "lets a user write the page, so the kernel may not execute it".to_owned(),
            ),
            bits => (
                bits,
                format!(
                    "has {}, which forbids {}",
                    named(bits),
                    forbidden(needs.without(layout.rights(entry)))
                ),
            ),
        },
    };
    Some(Blame { entry: table, bits: Hex(bits), reason })
}

fn forbidden(rights: Rights) -> &'static str {
    let names = [
        (Rights::USER, "a user’s access"),
        (Rights::WRITE, "writing"),
        (Rights::USER_WRITE, "a user’s write"),
        (Rights::READ, "reading"),
        (Rights::KERNEL_EXECUTE, "the kernel’s fetch"),
        (Rights::USER_EXECUTE, "a user’s fetch"),
    ];
    names.into_iter().find(|&(right, _)| rights.allow(right)).map_or("executing", |(_, name)| name)
}
