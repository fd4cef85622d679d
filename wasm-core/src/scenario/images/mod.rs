//! Memory images: the ELF files of QEMU's `dump-guest-memory`, and raw ones.

mod core_file;
mod notes;
mod other_files;
mod roots;

use std::rc::Rc;

use serde::{Deserialize, Serialize};

pub use self::notes::ImageCpu;
pub use self::roots::{FoundRoot, RootSearch};
use super::Number;
use crate::input_error::InputError;
use crate::memory::{Image, ImagePart, ReadAt};
use crate::paging::formats::MAX_PHYSICAL_BITS;

const MAKE_ONE: &str = "In QEMU's monitor, run `dump-guest-memory guest.elf` with no options.";

/// A whole machine's memory, in a file.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct ImageSpec {
    /// What QEMU's dump-guest-memory wrote, or raw memory. It is relative to the scenario.
    pub file: Rc<str>,
    /// For raw memory: the physical address of its first byte. The default is 0.
    pub base: Option<Number>,
}

/// What a file says of its machine. Raw memory says nothing.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ImageFacts {
    /// The guest's format or, where the file does not say, its architecture's usual one.
    pub format: Option<&'static str>,
    pub cpus: Vec<ImageCpu>,
    pub bytes: u64,
}

pub struct ImageFile {
    pub image: Rc<Image>,
    pub facts: ImageFacts,
}

impl ImageFile {
    pub fn open(file: Box<dyn ReadAt>, base: Option<u64>) -> Result<ImageFile, InputError> {
        let head = bytes_in(&*file, 0, file.size().min(64))?;
        other_files::refuse(&head)?;
        let (parts, facts) = if head.starts_with(b"\x7fELF") {
            if base.is_some() {
                return Err(InputError::new(
                    "An ELF image says where its memory lies, and takes no base.",
                    "Remove the base.",
                ));
            }
            core_file::read(&*file, &head)?
        } else {
            (vec![part(base.unwrap_or(0), file.size(), 0)?], ImageFacts::default())
        };
        let image = Rc::new(Image::new(file, parts));
        let bytes = image.ram().iter().map(|ram| ram.end - ram.start).sum();
        if bytes == 0 {
            return Err(InputError::new("The image holds no memory.", MAKE_ONE));
        }
        Ok(ImageFile { image, facts: ImageFacts { bytes, ..facts } })
    }
}

fn part(start: u64, bytes: u64, offset: u64) -> Result<ImagePart, InputError> {
    let end = start.checked_add(bytes).filter(|&end| end <= 1 << MAX_PHYSICAL_BITS).ok_or_else(|| {
        let message = format!("The image has memory from {start:#x} on, and physical addresses have at most {MAX_PHYSICAL_BITS} bits.");
        InputError::new(message, "Check its base address, or make it again.")
    })?;
    Ok(ImagePart { addresses: start..end, offset })
}

/// Refuses a file that ends before `offset + length`.
fn check_reaches(file: &dyn ReadAt, offset: u64, length: u64) -> Result<(), InputError> {
    let (size, needed) = (file.size(), offset.saturating_add(length));
    if needed <= size {
        return Ok(());
    }
    let message =
        format!("The image is cut short: it has {size} bytes, and its headers promise at least {needed}.");
    Err(InputError::new(
        message,
        "Copy it again, or make it again with room on the disk, and wait until QEMU has finished.",
    ))
}

fn bytes_in(file: &dyn ReadAt, offset: u64, length: u64) -> Result<Vec<u8>, InputError> {
    check_reaches(file, offset, length)?;
    let mut bytes = vec![0; length as usize];
    let is_read = file.read_at(offset, &mut bytes);
    is_read.then_some(bytes).ok_or_else(|| InputError::new("The image could not be read.", "Open it again."))
}
