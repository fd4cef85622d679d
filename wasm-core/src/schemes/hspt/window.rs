//! A window: part of the emulator's address space that mirrors a guest's, with entries in the host's own table.

use std::ops::RangeInclusive;

use crate::events::{Flow, Layer, TableRef};
use crate::paging::formats::{guest_size_in, with_guest_size};
use crate::paging::{Gva, Hpa, Hva, Level, Meaning, Mode, PageSize, Rights};
use crate::schemes::emulation::{GuestPage, PAGE};
use crate::schemes::reverse_map::ReverseMap;
use crate::system::{AddressSpace, Bare, Context, HostChange, HostEditor, Platform, TableEditor};

/// A bit that hardware ignores, which marks the mirror of a global page.
const MIRRORS_GLOBAL: u64 = 1 << 9;

/// One mode's part of a window. Each mode has its own, so translated code checks no privilege.
#[derive(Clone, Copy, Debug, Default)]
pub struct Half {
    pub base: u64,
    /// Under ESPT, while another process runs: the host's root entry that led to its tables.
    pub parked: Option<u64>,
}

#[derive(Clone, Debug)]
pub struct Window {
    /// The user's, and the supervisor's.
    pub halves: [Half; 2],
    /// The supervisor's half is reserved when it is first used.
    pub has_supervisor: bool,
    pub owner: Option<AddressSpace>,
    pub pages: u64,
    /// Bit n is set if it has mirrored a piece of a guest page of 2^n bytes.
    guest_sizes: u64,
    /// Offsets of pages that a user may only run. The host cannot map those unreadable, so they go at the next load or store.
    execute_only: Vec<u64>,
    /// The offsets at which each frame has been mapped.
    offsets: ReverseMap<u64>,
}

/// The addresses of one half.
pub fn span(platform: &Platform) -> PageSize {
    PageSize(platform.formats.guest.input_bits())
}

impl Window {
    pub fn new(bases: [u64; 2]) -> Window {
        Window {
            halves: bases.map(|base| Half { base, parked: None }),
            has_supervisor: false,
            owner: None,
            pages: 0,
            guest_sizes: 0,
            execute_only: Vec::new(),
            offsets: ReverseMap::new(Vec::new()),
        }
    }

    pub fn base(&self, mode: Mode) -> Hva {
        Hva(self.halves[usize::from(mode == Mode::Supervisor)].base)
    }

    /// The sign bits of a RISC-V kernel's address are left out of the sum.
    pub fn address(&self, platform: &Platform, address: Gva, mode: Mode) -> Hva {
        self.base(mode).wrapping_add(span(platform).offset(address.0))
    }

    /// Maps the page at `address`, in the running process's window, onto `frame` with the guest's permissions.
    pub fn map(
        &mut self,
        cx: &mut Context,
        address: Hva,
        mode: Mode,
        frame: Hpa,
        found: GuestPage,
    ) -> Flow<Rights> {
        let grants = |right: Rights, in_mode: Rights| right.when(found.rights.allow(right | in_mode));
        let rights = match mode {
            Mode::User => {
                grants(Rights::WRITE, Rights::USER_WRITE) | grants(Rights::EXECUTE, Rights::USER_EXECUTE)
            }
            Mode::Supervisor => {
                grants(Rights::WRITE, Rights::NONE) | grants(Rights::EXECUTE, Rights::KERNEL_EXECUTE)
            }
        } | Rights::READ;
        let entry = cx.formats.of(true).leaf_entry(Level::LEAF, frame.0, rights | Rights::BOTH_MODES);
        let entry = with_guest_size(entry, found.guest_size) | if found.global { MIRRORS_GLOBAL } else { 0 };
        let root = cx.physical_root(Layer::Host, address.0).expect("windows lie among the host's addresses");
        self.pages += cx.unseen(|cx| {
            let mut editor = HostEditor { cx, backend: &mut Bare, layer: Layer::Host };
            let at = editor.reach(root, Level::LEAF)?;
            let is_new = editor.load(at) == 0;
            editor.store(at, entry).map(|()| u64::from(is_new))
        })?;
        self.guest_sizes |= found.guest_size.bytes();
        self.offsets.insert(frame.0, PAGE.base(span(cx).offset(address.0)));
        if mode == Mode::User && !found.rights.allow(Rights::USER) {
            self.execute_only.push(span(cx).offset(address.0));
        }
        Ok(rights)
    }

    pub fn unmap_execute_only(&mut self, cx: &mut Context) -> Flow {
        while let Some(page) = self.execute_only.pop() {
            self.unmap(cx, page..=PAGE.last(page), &|_| true)?;
        }
        Ok(())
    }

    pub fn unmap_lost(&mut self, cx: &mut Context, change: &HostChange) -> Flow {
        let format = cx.formats.of(true).clone();
        let lost = |entry| change.lost(Hpa(format.page_in(Level::LEAF, entry)));
        let frames = change.frames.keys().map(|&frame| frame..frame + change.page.bytes());
        let pages = frames.flat_map(|frames| self.offsets.entries(frames)).map(|page| page..=PAGE.last(page));
        self.unmap_all(cx, &pages.collect::<Vec<_>>(), 0..=span(cx).bytes() - 1, &lost).map(drop)
    }

    /// Returns how many entries it had.
    pub fn clear(&mut self, cx: &mut Context) -> Flow<u64> {
        (self.guest_sizes, self.offsets) = (0, ReverseMap::new(Vec::new()));
        self.unmap(cx, 0..=span(cx).bytes() - 1, &|_| true)
    }

    /// Takes out every piece of the guest page at `address`; with `only_global`, only if that page is.
    pub fn unmap_page(&mut self, cx: &mut Context, address: Gva, only_global: bool) -> Flow<u64> {
        let (offset, sizes) = (span(cx).offset(address.0), self.guest_sizes);
        (0..64).filter(|bit| sizes >> bit & 1 == 1).map(PageSize).try_fold(0, |entries, size| {
            let doomed =
                |entry| guest_size_in(entry) == size && (!only_global || entry & MIRRORS_GLOBAL != 0);
            Ok(entries + self.unmap(cx, size.base(offset)..=size.last(offset), &doomed)?)
        })
    }

    pub fn unmap(
        &mut self,
        cx: &mut Context,
        offsets: RangeInclusive<u64>,
        doomed: &dyn Fn(u64) -> bool,
    ) -> Flow<u64> {
        self.unmap_all(cx, std::slice::from_ref(&offsets), offsets.clone(), doomed)
    }

    /// Clears the `doomed` entries within `searched`, in both halves. A half that had any leaves the hardware's TLB
    /// over the offsets `flushed`.
    fn unmap_all(
        &mut self,
        cx: &mut Context,
        searched: &[RangeInclusive<u64>],
        flushed: RangeInclusive<u64>,
        doomed: &dyn Fn(u64) -> bool,
    ) -> Flow<u64> {
        let mut entries = 0;
        for half in self.halves.into_iter().take(1 + usize::from(self.has_supervisor)) {
            let addresses =
                |offsets: &RangeInclusive<u64>| half.base + offsets.start()..=half.base + offsets.end();
            let (Some(table), before) = (top_table(cx, half), entries) else { continue };
            cx.unseen(|cx| {
                let mut editor = HostEditor { cx, backend: &mut Bare, layer: Layer::Host };
                searched.iter().try_for_each(|offsets| {
                    editor.for_each_leaf(table, addresses(offsets), &mut |editor, at, entry| {
                        entries += u64::from(doomed(entry));
                        if doomed(entry) { editor.store(at, 0) } else { Ok(()) }
                    })
                })
            })?;
            if entries > before && half.parked.is_none() {
                cx.hardware.tally.invalidations += 1;
                cx.hardware.cpu.tlb.drop_range(addresses(&flushed));
            }
        }
        self.pages = self.pages.saturating_sub(entries);
        Ok(entries)
    }

    /// ESPT's switch: the host's root entries for the low addresses leave with `self`, or come back with it.
    pub fn swap(&mut self, cx: &mut Context, incoming: bool) -> Flow {
        let format = cx.formats.of(true).clone();
        for half in &mut self.halves {
            let at = cx.physical_root(Layer::Host, half.base).expect("the low addresses are the host's too");
            let entry = cx.load(&format, at);
            if !incoming {
                half.parked = Some(entry);
                continue;
            }
            let parked = half.parked.take().unwrap_or(0);
            if parked != entry {
                cx.unseen(|cx| cx.store_own_entry(at, parked))?;
            }
            cx.hardware.cpu.tlb.drop_range(half.base..=format.span(at.level).last(half.base));
            cx.hardware.cpu.walk_cache.drop_where(|_| true);
        }
        Ok(())
    }
}

/// The table from which the entries of a half are reached, if it has any.
fn top_table(platform: &Platform, half: Half) -> Option<TableRef> {
    let root = platform.physical_root(Layer::Host, half.base)?;
    match half.parked.map(|entry| platform.formats.of(true).meaning(root.level, entry)) {
        None => Some(root),
        Some(Meaning::Table(table)) => Some(root.below(table)),
        Some(_) => None,
    }
}
