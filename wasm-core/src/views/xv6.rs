//! xv6 keeps no list of regions, but lays every address space out in the same way (its book, chapter 3).
use super::mappings::Mapping;
use super::reader::TreeReader;
use crate::paging::Rights;

const PAGE: u64 = 4096;
const TRAMPOLINE: u64 = (1 << 38) - PAGE;
const KERNEL: u64 = 0x8000_0000;

/// Where each named part begins, in order. It is empty unless the tree has xv6's trampoline.
pub fn parts(reader: &TreeReader, mappings: &[Mapping]) -> Vec<(u64, &'static str)> {
    let is_kernels = |address, right: Rights| {
        let path = reader.path(address);
        path.output().is_some() && path.rights.allow(right) && !path.rights.allow(Rights::USER)
    };
    if reader.format.name != "sv39" || !is_kernels(TRAMPOLINE, Rights::EXECUTE) {
        return Vec::new();
    }
    let first_without = |right: Rights, from: u64| {
        let low = mappings.iter().filter(|mapping| (from..TRAMPOLINE / 2).contains(&mapping.start.0));
        low.filter(|mapping| !mapping.permissions.allow(right)).map(|mapping| mapping.start.0).next()
    };
    let mut parts = Vec::new();
    if is_kernels(KERNEL, Rights::EXECUTE) {
        parts.extend([
            (0x200_0000, "CLINT"),
            (0xc00_0000, "PLIC"),
            (0x1000_0000, "UART"),
            (0x1000_1000, "virtio disk"),
        ]);
        parts.push((KERNEL, "kernel text"));
        parts.extend(first_without(Rights::EXECUTE, KERNEL).map(|data| (data, "kernel data")));
        parts.push((TRAMPOLINE / 2, "kernel stack"));
    } else {
        let guard = first_without(Rights::USER, 0);
        parts.push((0, "text"));
        parts.extend(
            first_without(Rights::EXECUTE, 0)
                .filter(|&data| guard.is_none_or(|guard| data < guard))
                .map(|data| (data, "data")),
        );
        parts.extend(
            guard.into_iter().flat_map(|guard| {
                [(guard, "guard page"), (guard + PAGE, "stack"), (guard + 2 * PAGE, "heap")]
            }),
        );
        parts.extend([(TRAMPOLINE - 2 * PAGE, "usyscall"), (TRAMPOLINE - PAGE, "trapframe")]);
    }
    parts.push((TRAMPOLINE, "trampoline"));
    parts
}
