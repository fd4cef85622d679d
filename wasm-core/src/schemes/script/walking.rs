//! A TLB miss under a script, and the ordinary walks that it can fall back on.

use super::invocation::{Answer, Invocation, Machine, Miss, Stop};
use super::protocol::{Hook, ScriptError, Words};
use super::ranges::Mapped;
use crate::events::{Cause, Failure, Layer, Silent, Trap, Verdict};
use crate::hardware::{Cursor, LINE, Lookup, Translation, Walker};
use crate::paging::formats::MAX_PHYSICAL_BITS;
use crate::paging::{Gpa, Gva, Hex, Hpa, Level, Meaning, PageSize, Request, Rights};

/// The steps that a script may take in one miss.
const FUEL: u32 = 50_000;

impl Invocation<'_> {
    pub fn translate(self, mmu: &mut Machine, miss: Miss) -> Result<Translation, Trap> {
        let Request { address: Gva(address), .. } = miss.request;
        let words = self.run(mmu, &[address], FUEL)?;
        let page = self.page_in(mmu, &words, address)?;
        if !page.rights.allow(miss.request.needs()) {
            return Err(self.fault(mmu, miss));
        }
        // The script decides where the access goes. The tables keep their accessed and dirty bits, for free.
        match ordinary_walk(mmu, miss.request) {
            Ok(own) => {
                let only_hosts = own.rights.without(own.host_rights);
                Ok(Translation {
                    guest_frame: Gpa(page.size.base(own.guest_frame.0 | own.size.offset(address))),
                    guest_size: own.guest_size.max(page.size),
                    rights: page.rights | only_hosts,
                    host_rights: page.rights | own.host_rights,
                    dirty: own.dirty,
                    global: own.global,
                    ..page
                })
            }
            Err(
                trap @ Trap::Failed(
                    Failure::Host { for_table: true, .. } | Failure::Page { cause: Cause::Unmarked, .. },
                ),
            ) => Err(trap),
            Err(_) => Ok(Translation { dirty: true, ..page }),
        }
    }

    /// The page for `address` in what a hook has returned: all of that if it is a huge page, and else a small one.
    fn page_in(self, mmu: &Machine, words: &[u64], address: u64) -> Result<Translation, Trap> {
        let sizes = [self.is_hosts(), true].map(|physical| mmu.formats.of(physical).page_sizes());
        let page = Mapped::from_words(words).and_then(|range| {
            let own_size = sizes.into_iter().flatten().find(|size| size.bytes() == range.bytes);
            own_size
                .and_then(|size| range.page(address, size))
                .or_else(|| range.page(address, self.small_page(mmu)))
        });
        page.filter(|page| page.frame.0 >> MAX_PHYSICAL_BITS == 0).ok_or_else(|| {
            self.refusal(ScriptError {
                message: format!("{} has returned no page for {address:#x}.", Hook::ALL[self.hook as usize].1),
                hint: "End it with a walk, or with page(address, offset, rights). The offset must lead to a frame.".into(),
                line: self.design.line_of(self.hook).unwrap_or(1),
            })
        })
    }

    pub fn small_page(self, mmu: &Machine) -> PageSize {
        let [guest, host] = [false, true].map(|physical| mmu.formats.of(physical).base_page());
        if self.is_hosts() { host } else { guest.min(host) }
    }

    /// The fault that the tables give. If they give none, the script's own is spurious.
    pub fn fault(self, mmu: &mut Machine, Miss { request, beneath, .. }: Miss) -> Trap {
        let (level, cause) = (Level::LEAF, Cause::Denied);
        let Some((address, needs, serves)) = beneath else {
            return ordinary_walk(mmu, request)
                .err()
                .unwrap_or(Failure::Page { layer: Layer::Guest, level, cause }.into());
        };
        let (layer, for_table, rights) = (Layer::Host, serves.is_some(), Rights::NONE);
        let mut software =
            Walker::<_, false> { hardware: mmu.hardware, formats: mmu.formats, recorder: &mut Silent };
        let spurious = Failure::Host { layer, level, cause, address, for_table, needs, rights };
        software.host_page(address, needs, serves).err().unwrap_or(spurious.into())
    }

    /// Walks the guest's table and, if `whole`, translates the result. Another page than the miss's cannot fault.
    pub fn walk(self, mmu: &mut Machine, address: u64, whole: bool) -> Answer {
        let Miss { request, beneath: None, .. } = self.in_hardware()? else {
            return Err(Stop::Misuse(
                "on_host_miss cannot walk the guest's table.".into(),
                "Use host_walk(gpa).",
            ));
        };
        let (formats, is_own) = (mmu.formats, self.small_page(mmu).number(address ^ request.address.0) == 0);
        let needs = if is_own { request.needs() } else { Rights::NONE };
        let lookup = Lookup { format: &formats.guest, address, needs, serves: None };
        let mut walk = || {
            let root = Cursor { space: Layer::Guest.space(formats), ..mmu.guest_root() };
            let start = mmu.shortcut(address, root, None)?;
            let page = mmu.over(lookup, start, |mmu, table, needs, level| {
                self.backing(mmu, table, needs, Some(level))
            })?;
            let data = page.physical(address).0;
            Ok(if whole && formats.host.is_some() {
                page.over(self.backing(mmu, Gpa(data), needs, None)?, data)
            } else {
                page
            })
        };
        match formats.guest.is_canonical(address).then(&mut walk) {
            Some(Ok(page)) => Ok(Mapped::of_page(address, page).words()),
            Some(Err(trap)) if is_own || matches!(trap, Trap::Halt(_)) => Err(trap.into()),
            _ => Ok(Words::new()),
        }
    }

    pub fn host_walk(self, mmu: &mut Machine, address: Gpa) -> Answer {
        let serves = self.in_hardware()?.beneath.and_then(|(.., serves)| serves);
        if mmu.formats.host.is_none() {
            return Ok(Mapped::IDENTITY.words());
        }
        mmu.recorder.host_read = None;
        Ok(Mapped::of_page(address.0, mmu.host_page(address, self.needs()?, serves)?).words())
    }

    /// As `backing`, on a machine that need not have a host.
    pub fn through_host(
        self,
        mmu: &mut Machine,
        address: Gpa,
        needs: Rights,
        serves: Option<Level>,
    ) -> Answer<Mapped> {
        self.in_hardware()?;
        if mmu.formats.host.is_none() {
            return Ok(Mapped::IDENTITY);
        }
        Ok(Mapped::of_page(address.0, self.backing(mmu, address, needs, serves)?))
    }

    /// Translates a guest-physical address as the design does.
    pub fn backing(
        self,
        mmu: &mut Machine,
        address: Gpa,
        needs: Rights,
        serves: Option<Level>,
    ) -> Result<Translation, Trap> {
        let Some(miss) = self.miss.filter(|_| self.design.has(Hook::HostMiss) && self.hook != Hook::HostMiss)
        else {
            return mmu.host_page(address, needs, serves);
        };
        let miss = Miss { beneath: Some((address, needs, serves)), ..miss };
        let inner = Invocation { hook: Hook::HostMiss, miss: Some(miss), ..self };
        let words = inner.run(mmu, &[address.0], 0)?;
        let page = inner.page_in(mmu, &words, address.0)?;
        if page.rights.allow(needs) { Ok(page) } else { Err(inner.fault(mmu, miss)) }
    }

    /// The pages whose entries came in the same cache line as the leaf that was read last.
    pub fn neighbours(self, mmu: &mut Machine, layer: Layer) -> Answer {
        self.in_hardware()?;
        let read = if layer == Layer::Guest { mmu.recorder.guest_read } else { mmu.recorder.host_read };
        let Some(read) = read.filter(|read| matches!(read.verdict, Verdict::Page { .. })) else {
            return Ok(Words::new());
        };
        let (format, level) = (mmu.formats.of(layer.is_physical()), read.table.level);
        let (width, withheld_above) =
            (format.entry_bytes(), format.rights_in(level, read.value.0).without(read.rights));
        let per_line = (LINE.bytes() / width).min(format.entries(level));
        let first = read.index - read.index % per_line;
        let pages = (first..first + per_line).filter_map(|index| {
            let entry =
                mmu.hardware.memory.peek(Hpa(read.physical.0 - read.index * width + index * width), width);
            let Meaning::Page(frame) = format.meaning(level, entry) else { return None };
            let (start, rights) = (
                read.table.at_index(format, index).input,
                format.rights_in(level, entry).without(withheld_above),
            );
            let target = Hex(frame | format.page_size(level, entry).offset(start.0));
            Some(Mapped { start, bytes: format.span(level).bytes(), target, rights })
        });
        Ok(pages.flat_map(Mapped::words).collect())
    }
}

/// It is neither counted nor shown.
pub fn ordinary_walk(mmu: &mut Machine, request: Request) -> Result<Translation, Trap> {
    let mut software =
        Walker::<_, false> { hardware: mmu.hardware, formats: mmu.formats, recorder: &mut Silent };
    if mmu.formats.host.is_some() { software.nested(request) } else { software.native(request) }
}
