//! The guest's and the host's root registers, as a dump gives them and as a poke changes them.

use super::Machine;
use super::dump::check_physical;
use crate::events::Event;
use crate::input_error::InputError;
use crate::paging::{Format, Gpa, Gva, Hex, Hpa, Root};
use crate::scenario::{DumpRegisters, Number};
use crate::schemes::RegisterKey;
use crate::system::{EntryEdit, Platform};

/// The root registers that were set by their whole value. Hardware keeps only their tables and the ASID.
pub type GivenRoots = Vec<(RegisterKey, Root)>;

fn decode(format: &Format, value: u64, host: bool) -> Result<Root, InputError> {
    let root = format.root(value, host)?;
    check_physical(root.table).map(|()| root)
}

/// Loads a dump's registers, once its memory is in place.
pub fn load_roots(platform: &mut Platform, given: &DumpRegisters) -> Result<GivenRoots, InputError> {
    let (formats, mut roots) = (platform.formats.clone(), GivenRoots::new());
    if let Some(format) = formats.host.as_ref().filter(|_| platform.host.is_none()) {
        let value = given.host_root.ok_or_else(|| {
            InputError::new(
                "A virtualized scheme needs the host's table.",
                "Add \"hostRoot\", or \"ram\" for a host of Pagewalk's own, or use \"native\".",
            )
        })?;
        let root = decode(format, value.0, true).map_err(|error| error.at("hostRoot"))?;
        platform.hardware.cpu.registers.host_root = Hpa(root.table);
        roots.push((RegisterKey::HostRoot, root));
    }
    let root = guest_root(platform, given.guest_root.map_or(0, |root| root.0))
        .map_err(|error| error.at("guestRoot"))?;
    let registers = &mut platform.hardware.cpu.registers;
    (registers.guest_root, registers.asid) = (Gpa(root.table), root.asid());
    roots.push((RegisterKey::GuestRoot, root));
    if let Some(Number(value)) = given.kernel_root {
        let root = kernel_root(&formats.guest, value).map_err(|error| error.at("kernelRoot"))?;
        registers.other_root = Gpa(root.table);
        roots.push((RegisterKey::KernelRoot, root));
    }
    platform.load_root_entries();
    Ok(roots)
}

fn kernel_root(format: &Format, value: u64) -> Result<Root, InputError> {
    if format.upper_half().is_none() {
        let message = format!("Only AArch64 has a second root, and the format is {}.", format.name);
        return Err(InputError::new(
            message,
            "Remove \"kernelRoot\", or set the guest's format to \"aarch64\".",
        ));
    }
    decode(format, value, false).map(|root| Root { name: "TTBR1", ..root })
}

/// Where a value has two readings, it is the table's address unless only the other leads to any entries.
fn guest_root(platform: &Platform, value: u64) -> Result<Root, InputError> {
    let format = &platform.formats.guest;
    let has_entries = |root: &Root| {
        let table = platform.guest_root(Gpa(root.table), Gva(0));
        (0..format.entries(table.level))
            .any(|index| platform.load(format, table.at_index(format, index)) != 0)
    };
    let root = decode(format, value, false)?;
    Ok(format
        .root_if_ambiguous(value)
        .filter(|other| has_entries(other) && !has_entries(&root))
        .unwrap_or(root))
}

impl Machine {
    /// The register `key`, which points to `table`, field by field. None if it is no root of an architecture's.
    pub fn root_register(&self, key: RegisterKey, table: u64) -> Option<Root> {
        let given = self.given_roots.iter().find(|(own, root)| *own == key && root.table == table);
        let host = match key {
            RegisterKey::GuestRoot | RegisterKey::KernelRoot => false,
            RegisterKey::HostRoot | RegisterKey::OuterRoot | RegisterKey::FoldedRoot => true,
            _ => return None,
        };
        given.map(|(_, root)| root.clone()).or_else(|| self.platform.formats.of(host).root(table, host).ok())
    }

    pub(super) fn poke_register(
        &mut self,
        key: RegisterKey,
        edit: &EntryEdit,
    ) -> Result<Option<Event>, InputError> {
        let found = self.registers().into_iter().find(|register| register.key == key);
        let Some((target, held)) = found.map(|register| (register.label, *register.value)) else {
            return Ok(None);
        };
        let before = self.root_register(key, held);
        let old = before.as_ref().map_or(held, |root| root.value);
        let new = edit.apply_to_word(old, 8)?;
        let value = match before {
            None => check_physical(new).map(|()| new)?,
            Some(before) => match self.load_root(key, &before, new) {
                Ok(table) => table,
                Err(_) if edit.value.is_none() && before.is_plain_address() => {
                    return Ok(Some(Event::NoEffect {
                        why: "That bit is no part of a root table's address.",
                    }));
                }
                Err(error) => return Err(error),
            },
        };
        self.registers()
            .into_iter()
            .filter(|register| register.key == key)
            .for_each(|register| *register.value = value);
        if key == RegisterKey::GuestRoot {
            self.platform.load_root_entries();
        }
        Ok(Some(Event::Poke { target, old: Hex(old), new: Hex(new) }))
    }

    /// Notes a root register's new value, and returns its table.
    fn load_root(&mut self, key: RegisterKey, before: &Root, value: u64) -> Result<u64, InputError> {
        let platform = &mut self.platform;
        let root = match key {
            RegisterKey::GuestRoot => guest_root(platform, value)?,
            RegisterKey::KernelRoot => kernel_root(&platform.formats.guest, value)?,
            _ => decode(platform.formats.of(true), value, true)?,
        };
        // An emulator's guest has no ASID in hardware.
        if key == RegisterKey::GuestRoot && root.asid() != before.asid() && !platform.formats.emulated {
            platform.hardware.cpu.registers.asid = root.asid();
        }
        let table = root.table;
        self.given_roots.retain(|(own, _)| *own != key);
        self.given_roots.push((key, root));
        Ok(table)
    }
}
