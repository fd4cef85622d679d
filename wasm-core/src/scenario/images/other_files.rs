//! Files that are given in place of an image, known by their first bytes.

use super::MAKE_ONE;
use crate::input_error::InputError;

const UNPACK: &str = "Unpack it first.";
const WITHOUT_FLAGS: &str =
    "Make it with `dump-guest-memory` and none of -z, -l and -s, or with `makedumpfile -E`.";

const MARKS: [(&[u8], &str, &str); 10] = [
    (b"KDUMP   ", "a compressed kdump file", WITHOUT_FLAGS),
    (b"DISKDUMP", "a compressed kdump file", WITHOUT_FLAGS),
    (b"makedumpfile", "a compressed kdump file, in its flattened form", WITHOUT_FLAGS),
    (b"PAGEDU", "a Windows crash dump", MAKE_ONE),
    (b"QEVM", "QEMU's saved state of a machine", MAKE_ONE),
    (b"QFI\xfb", "a qcow2 disk, which holds no memory", MAKE_ONE),
    (b"EMiL", "in LiME's own format", "Load LiME with format=padded, which writes raw memory."),
    (b"\x1f\x8b\x08", "compressed with gzip", UNPACK),
    (b"\xfd7zXZ", "compressed with xz", UNPACK),
    (b"\x28\xb5\x2f\xfd", "compressed with zstd", UNPACK),
];

pub fn refuse(head: &[u8]) -> Result<(), InputError> {
    let found = MARKS.into_iter().find(|(mark, ..)| head.starts_with(mark));
    found.map_or(Ok(()), |(_, what, hint)| Err(InputError::new(format!("The file is {what}."), hint)))
}
