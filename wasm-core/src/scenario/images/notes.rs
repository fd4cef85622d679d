//! The registers that an image's notes hold. Only x86's include a root.

use elf::abi::{EM_386, EM_AARCH64, EM_ARM, EM_RISCV, EM_X86_64, NT_PRSTATUS};
use elf::note::NoteAny;
use serde::Serialize;

use super::ImageFacts;
use crate::input_error::InputError;
use crate::paging::Hex;

// Offsets in QEMU's `QEMUCPUState`.
const RSP: usize = 56;
const RIP: usize = 136;
const CR0: usize = 392;
const CR3: usize = 416;
const CR4: usize = 424;
/// The offset of the registers in a 64-bit `elf_prstatus`.
const REGISTERS: usize = 112;

const PAGING: u64 = 1 << 31;
const PAE: u64 = 1 << 5;
const LA57: u64 = 1 << 12;

#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ImageCpu {
    /// None if the file lacks it, or paging is off.
    pub root: Option<Hex>,
    pub pc: Hex,
    pub sp: Hex,
}

fn word(note: &NoteAny, offset: usize) -> Option<u64> {
    note.desc.get(offset..)?.first_chunk().map(|bytes| u64::from_le_bytes(*bytes))
}

pub fn facts(machine: u16, is_64_bit: bool, notes: &[NoteAny]) -> Result<ImageFacts, InputError> {
    let statuses = |pc: usize, sp: usize| {
        let own = notes.iter().filter(|note| note.name.starts_with(b"CORE") && note.n_type == NT_PRSTATUS);
        let register = |note, number| word(note, REGISTERS + 8 * number).map(Hex);
        own.filter_map(|note| Some(ImageCpu { root: None, pc: register(note, pc)?, sp: register(note, sp)? }))
            .collect()
    };
    let (format, cpus) = match machine {
        EM_X86_64 | EM_386 => return Ok(x86(machine == EM_X86_64, notes)),
        EM_AARCH64 => ("aarch64", statuses(32, 31)),
        EM_RISCV if is_64_bit => ("sv39", statuses(0, 2)),
        EM_RISCV => ("sv32", Vec::new()),
        EM_ARM => ("armv7", Vec::new()),
        _ => {
            let message = format!("The image is of another architecture, whose ELF number is {machine}.");
            return Err(InputError::new(message, "Pagewalk reads those of x86, ARM and RISC-V."));
        }
    };
    Ok(ImageFacts { format: Some(format), cpus, bytes: 0 })
}

fn x86(is_long_mode: bool, notes: &[NoteAny]) -> ImageFacts {
    let states = || notes.iter().filter(|note| note.name.starts_with(b"QEMU"));
    let is_paging = |note: &&NoteAny| word(note, CR0).is_some_and(|cr0| cr0 & PAGING != 0);
    let cr4 = states().find(is_paging).and_then(|note| word(note, CR4)).unwrap_or(0);
    let format = match is_long_mode {
        true if cr4 & LA57 != 0 => "x86-64-la57",
        true => "x86-64",
        false if cr4 & PAE != 0 => "x86-pae",
        false => "x86-32",
    };
    let cpu = |note: &NoteAny| {
        let root = word(note, CR3).filter(|_| is_paging(&note)).map(Hex);
        Some(ImageCpu { root, pc: Hex(word(note, RIP)?), sp: Hex(word(note, RSP)?) })
    };
    ImageFacts { format: Some(format), cpus: states().filter_map(cpu).collect(), bytes: 0 }
}
