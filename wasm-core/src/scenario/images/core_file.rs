//! An ELF core file of a whole machine: a segment for each range of physical memory, and notes with registers.

use elf::abi::{EI_NIDENT, ET_CORE, NT_AUXV, NT_FILE, PN_XNUM, PT_LOAD, PT_NOTE};
use elf::endian::{AnyEndian, EndianParse};
use elf::file::{Class, FileHeader, parse_ident};
use elf::note::{Note, NoteAny, NoteIterator};
use elf::parse::ParseAt;
use elf::section::SectionHeader;
use elf::segment::{ProgramHeader, SegmentTable};

use super::{ImageFacts, MAKE_ONE, bytes_in, check_reaches, notes, part};
use crate::input_error::InputError;
use crate::memory::{ImagePart, ReadAt};

const MOST_SEGMENTS: u64 = 1 << 20;
/// The registers of over a thousand CPUs.
const MOST_NOTE_BYTES: u64 = 1 << 22;

type Header = FileHeader<AnyEndian>;

pub fn read(file: &dyn ReadAt, head: &[u8]) -> Result<(Vec<ImagePart>, ImageFacts), InputError> {
    check_reaches(file, 0, 64)?;
    let ident = parse_ident::<AnyEndian>(&head[..EI_NIDENT]).map_err(damaged)?;
    let header = FileHeader::parse_tail(ident, &head[EI_NIDENT..]).map_err(damaged)?;
    if header.e_type != ET_CORE {
        return Err(InputError::new(
            "The file is a program or a kernel, and not a machine's memory.",
            format!("Run it first. {MAKE_ONE}"),
        ));
    }
    if header.endianness.is_big() {
        return Err(InputError::new(
            "The image is of a big-endian machine.",
            "Pagewalk reads those of x86, ARM and RISC-V.",
        ));
    }
    let segments = segments(file, &header)?;
    let of_type =
        |wanted| segments.iter().filter(move |segment| segment.p_type == wanted && segment.p_filesz > 0);
    let note_bytes = of_type(PT_NOTE).next().map_or(Ok(Vec::new()), |notes| {
        bytes_in(file, notes.p_offset, notes.p_filesz.min(MOST_NOTE_BYTES))
    })?;
    let notes: Vec<NoteAny> = NoteIterator::new(header.endianness, header.class, 4, &note_bytes)
        .filter_map(|note| if let Note::Unknown(note) = note { Some(note) } else { None })
        .collect();

    let lacks_frames =
        of_type(PT_LOAD).nth(1).is_some() && of_type(PT_LOAD).all(|segment| segment.p_paddr == 0);
    if lacks_frames || notes.iter().any(|note| [NT_AUXV, NT_FILE].contains(&note.n_type)) {
        let message =
            "The file is the core dump of one process, which has its virtual memory and no page tables.";
        return Err(InputError::new(message, format!("Run the whole system under QEMU. {MAKE_ONE}")));
    }
    let parts = of_type(PT_LOAD).map(|segment| {
        check_reaches(file, segment.p_offset, segment.p_filesz)?;
        part(segment.p_paddr, segment.p_filesz, segment.p_offset)
    });
    Ok((
        parts.collect::<Result<_, _>>()?,
        notes::facts(header.e_machine, header.class == Class::ELF64, &notes)?,
    ))
}

fn segments(file: &dyn ReadAt, header: &Header) -> Result<Vec<ProgramHeader>, InputError> {
    let (endian, class) = (header.endianness, header.class);
    let count = if header.e_phnum == PN_XNUM {
        let first = bytes_in(file, header.e_shoff, SectionHeader::size_for(class) as u64)?;
        SectionHeader::parse_at(endian, class, &mut 0, &first).map_err(damaged)?.sh_info.into()
    } else {
        u64::from(header.e_phnum)
    };
    InputError::unless_within("The number of segments in an image", count, 0..=MOST_SEGMENTS)?;
    let size = ProgramHeader::validate_entsize(class, header.e_phentsize.into()).map_err(damaged)?;
    let table = bytes_in(file, header.e_phoff, count * size as u64)?;
    Ok(SegmentTable::new(endian, class, &table).iter().collect())
}

fn damaged(_: elf::ParseError) -> InputError {
    InputError::new("The image's ELF header is damaged.", "Copy it again, as binary and not as text.")
}
