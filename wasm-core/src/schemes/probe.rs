//! A nested walk made in software, by the same walker that hardware uses.

use arrayvec::ArrayVec;

use crate::events::{EntryRead, Event, Failure, Flow, Layer, Listener, Trap};
use crate::hardware::Walker;
use crate::paging::{MAX_LEVELS, Request};
use crate::system::Platform;

/// What the walk read, and where it failed if it did. It sets A and D bits as hardware would.
pub struct Probe {
    pub guest: ArrayVec<EntryRead, MAX_LEVELS>,
    /// The host entries for the data. Those that locate guest tables are bookkeeping, and not shown.
    pub host: ArrayVec<EntryRead, MAX_LEVELS>,
    pub failure: Option<Failure>,
}

impl Probe {
    pub fn run(platform: &mut Platform, request: Request) -> Flow<Probe> {
        let (mut guest, mut host) = (ArrayVec::new(), ArrayVec::new());
        let mut recorder: Listener = &mut |event| {
            match event {
                Event::EntryRead(read) if read.table.layer == Layer::Guest => guest.push(read),
                Event::EntryRead(read) if read.serves.is_none() => host.push(read),
                _ => {}
            }
            Ok(())
        };
        let Platform { hardware, formats, .. } = platform;
        let failure =
            match (Walker::<_, false> { hardware, formats, recorder: &mut recorder }).nested(request) {
                Ok(_) => None,
                Err(Trap::Failed(failure)) => Some(failure),
                Err(Trap::Halt(halt)) => return Err(halt),
            };
        Ok(Probe { guest, host, failure })
    }
}
