//! A two-dimensional walk made in software, by the same walker that hardware uses.

use arrayvec::ArrayVec;

use crate::events::{EntryRead, Event, Failure, Flow, Layer, Listener, Trap};
use crate::hardware::{Cursor, Lookup, Walker};
use crate::paging::{Gpa, MAX_LEVELS, Request, Rights};
use crate::system::Platform;

/// What the walk read, and where it failed if it did. It sets A and D bits as hardware would.
pub struct SoftwareWalk {
    pub upper: ArrayVec<EntryRead, MAX_LEVELS>,
    /// The entries beneath, for the data. Those that locate the upper tables are bookkeeping, and not shown.
    pub lower: ArrayVec<EntryRead, MAX_LEVELS>,
    pub failure: Option<Failure>,
}

impl SoftwareWalk {
    /// Through the guest's table and the host's.
    pub fn run(platform: &mut Platform, request: Request) -> Flow<SoftwareWalk> {
        SoftwareWalk::through(platform, Layer::Guest, request.address.0, request.needs())
    }

    /// Through the host's table and the outer one.
    pub fn beneath_guest(platform: &mut Platform, address: Gpa, needs: Rights) -> Flow<SoftwareWalk> {
        SoftwareWalk::through(platform, Layer::Host, address.0, needs | Rights::USER)
    }

    fn through(platform: &mut Platform, layer: Layer, address: u64, needs: Rights) -> Flow<SoftwareWalk> {
        let (mut upper, mut lower) = (ArrayVec::new(), ArrayVec::new());
        let mut recorder: Listener = &mut |event| {
            match event {
                Event::EntryRead(read) if read.table.layer == layer => upper.push(read),
                Event::EntryRead(read) if read.serves.is_none() => lower.push(read),
                _ => {}
            }
            Ok(())
        };
        let Platform { hardware, formats, .. } = platform;
        let registers = hardware.cpu.registers;
        let root = |layer: Layer| {
            let table = match layer {
                Layer::Guest => registers.guest_root.0,
                Layer::Host => registers.host_root.0,
                _ => registers.outer_root.0,
            };
            Cursor::root(layer, formats.of(layer.is_physical()), table, layer.space(formats))
        };
        let lookup = Lookup { format: formats.of(layer.is_physical()), address, needs, serves: None };
        let mut walker = Walker::<_, false> { hardware, formats, recorder: &mut recorder };
        let failure = match walker.stacked(lookup, root(layer), root(layer.beneath())) {
            Ok(_) => None,
            Err(Trap::Failed(failure)) => Some(failure),
            Err(Trap::Halt(halt)) => return Err(halt),
        };
        Ok(SoftwareWalk { upper, lower, failure })
    }
}
