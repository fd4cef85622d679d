//! The hardware: choosing a table (§4.3), and checking the tag of every frame that a twin walk reaches.

use super::Tpt;
use super::steps::{TagCheck, TagVerdict, TptRoute, TptStep};
use crate::events::{Failure, Layer, Recorder, SchemeStep, Site, Trap};
use crate::hardware::{Cursor, Location, Lookup, Mmu, Translation};
use crate::paging::{Hex, Hpa, Level, Mode, PageSize, Request, Space};
use crate::schemes::twin_tables::{OWNER, TAG_BYTES, WHOLE};

impl Tpt {
    #[inline(never)]
    pub fn walk<R: Recorder>(&self, mmu: &mut Mmu<R>, request: Request) -> Result<Translation, Trap> {
        let route = match request.mode {
            Mode::Supervisor => TptRoute::Supervisor,
            _ if self.root == 0 => TptRoute::NoTwin,
            _ if self.vm_tag == 0 => TptRoute::TagZero,
            _ => TptRoute::Twin,
        };
        TptStep::Route { route }.record(mmu.recorder)?;
        if route != TptRoute::Twin {
            return mmu.nested(request);
        }
        let (tables, address) = (&self.twins.tables, request.address.0);
        let start = mmu.shortcut(
            address,
            Cursor::root(Layer::Twin, &tables.format, self.root, Space::HostPhysical),
            None,
        )?;
        let end = mmu.radix(Lookup::of(request, &tables.format), start, |mmu, at, entry| {
            self.check(mmu, Hpa(entry), self.twins.arrays.frame, Some(at.level))
                .map(|()| Location::direct(entry))
        })?;
        let page = tables.translation(end)?;
        self.check(mmu, page.physical(address), page.size, None).map(|()| page)
    }

    /// Checks that the VM owns the block of `size` around `physical`.
    fn check<R: Recorder>(
        &self,
        mmu: &mut Mmu<R>,
        physical: Hpa,
        size: PageSize,
        serves: Option<Level>,
    ) -> Result<(), Trap> {
        let (arrays, hardware) = (&self.twins.arrays, &mut *mmu.hardware);
        let is_device = arrays.devices.contains(&size.base(physical.0))
            && arrays.devices.contains(&size.last(physical.0));
        let tag_address = arrays.tag_address(physical).filter(|_| !is_device);
        let tag = tag_address.map(|address| hardware.memory.read(address, TAG_BYTES));
        let verdict = match tag {
            None if is_device => TagVerdict::Device,
            None => TagVerdict::Beyond,
            Some(tag) if OWNER.value_in(tag) != self.vm_tag => TagVerdict::Mismatch,
            Some(tag) if size > arrays.frame && WHOLE.value_in(tag) < u64::from(size.0) => {
                TagVerdict::Partial
            }
            Some(_) => TagVerdict::Match,
        };
        // A good tag is read beside the entry or the data that it guards. A bad one has nothing to hide behind.
        let overlapped = self.overlapped && verdict == TagVerdict::Match;
        hardware.tally.tag_checks += u64::from(tag.is_some());
        hardware.tally.overlapped += u64::from(overlapped);
        let group = hardware.tally.sequential_references() + u64::from(overlapped);
        if let Some(address) = tag_address {
            hardware.meter(Site::tag(serves), address, overlapped.then_some(group));
        }
        TptStep::TagCheck(TagCheck {
            serves,
            physical,
            frame: Hex(arrays.frame.number(physical.0)),
            tag_address: tag_address.unwrap_or_default(),
            owner: OWNER.value_in(tag.unwrap_or(0)),
            vm: self.vm_tag,
            verdict,
            group,
        })
        .record(mmu.recorder)?;
        if matches!(verdict, TagVerdict::Match | TagVerdict::Device) {
            Ok(())
        } else {
            Err(Failure::Tag { physical }.into())
        }
    }
}
