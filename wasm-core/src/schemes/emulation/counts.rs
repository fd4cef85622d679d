//! An emulator's own counts.

use super::SignalCause;
use crate::events::{Breakdowns, Parts, Tally};

/// Each is a place in `Tally::own`.
#[derive(Clone, Copy)]
pub enum Count {
    FirstTouchSignals,
    PermissionSignals,
    GuestFaultSignals,
    SoftTlbHits,
    SoftTlbMisses,
    /// Entries mirrored by a signal's handler, and by prefill.
    Synchronized,
    Prefilled,
}

impl Count {
    pub fn add(self, tally: &mut Tally, amount: u64) {
        tally.own[self as usize] += amount;
    }
}

pub fn count_signal(tally: &mut Tally, cause: SignalCause) {
    tally.signals += 1;
    match cause {
        SignalCause::FirstTouch => Count::FirstTouchSignals.add(tally, 1),
        SignalCause::Permissions => Count::PermissionSignals.add(tally, 1),
        SignalCause::GuestFault => Count::GuestFaultSignals.add(tally, 1),
    }
}

/// `reserved_bytes` is how much of the emulator's address space is set aside for the guest's.
pub fn add_breakdowns(tally: &Tally, reserved_bytes: u64, breakdowns: &mut Breakdowns) {
    let own = |count: Count| tally.own[count as usize];
    breakdowns.signals = Parts::nonzero([
        ("firstTouch", own(Count::FirstTouchSignals)),
        ("permissions", own(Count::PermissionSignals)),
        ("guestFault", own(Count::GuestFaultSignals)),
    ]);
    breakdowns.emulation = Parts::nonzero([
        ("softTlbHits", own(Count::SoftTlbHits)),
        ("softTlbMisses", own(Count::SoftTlbMisses)),
        ("hostInstructions", tally.host_instructions),
        ("entriesSynchronized", own(Count::Synchronized)),
        ("entriesPrefilled", own(Count::Prefilled)),
        ("systemCalls", tally.system_calls),
        ("reservedBytes", reserved_bytes),
    ]);
}
