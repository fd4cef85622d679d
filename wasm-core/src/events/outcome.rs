//! How a translation or an access ends.

use serde::Serialize;

use super::Layer;
use crate::paging::{Gpa, Gva, Hex, Hpa, Level, Rights};

/// Why a walk failed at an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    Absent,
    Malformed,
    Denied,
    Unmarked,
}

/// Why hardware gave up, before anyone turns that into an error code or an exit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    NonCanonical,
    /// A table that virtual addresses index said no, or its copy in the TLB did.
    Page {
        layer: Layer,
        level: Level,
        cause: Cause,
    },
    /// A hypervisor's table said no to `address`, which is an entry's or the data's.
    Host {
        layer: Layer,
        level: Level,
        cause: Cause,
        address: Gpa,
        for_table: bool,
        needs: Rights,
        rights: Rights,
    },
    /// TPT's walk reached a frame that is not the VM's.
    Tag {
        physical: Hpa,
    },
    /// pvDMT's fetch would have left the guest's own TEAs.
    Tea {
        id: u16,
    },
}

impl Failure {
    /// The table at fault and what was wrong with it, if an entry is at fault.
    pub fn culprit(self) -> Option<(Layer, Cause)> {
        match self {
            Failure::NonCanonical | Failure::Tag { .. } | Failure::Tea { .. } => None,
            Failure::Page { layer, cause, .. } | Failure::Host { layer, cause, .. } => Some((layer, cause)),
        }
    }
}

/// A failure as the architecture reports it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "fault", rename_all = "kebab-case", rename_all_fields = "camelCase")]
pub enum Fault {
    PageFault { error_code: Hex },
    GeneralProtection,
    NestedPageFault { guest_physical: Gpa, exit_info: Hex },
    EptMisconfiguration { guest_physical: Gpa },
    TptFault { host_physical: Hpa },
    TeaFault { gtea_id: u16 },
}

impl Fault {
    pub const NAMES: [&str; 6] = [
        "page-fault",
        "general-protection",
        "nested-page-fault",
        "ept-misconfiguration",
        "tpt-fault",
        "tea-fault",
    ];
}

/// The end of one program access.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged)]
pub enum Outcome {
    Completed {
        address: Gva,
        physical: Hpa,
        value: Hex,
    },
    Faulted {
        address: Gva,
        #[serde(flatten)]
        fault: Fault,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum ExitReason {
    /// The guest's table has a mapping that the shadow table lacks.
    Fill,
    /// The first write to a page that is shadowed read-only because it is clean.
    Dirty,
    /// A fault that is the guest's own, which the hypervisor passes on.
    Inject,
    TableWrite,
    /// The write that takes a leaf table out of write protection.
    Unsync,
    Switch,
    Invalidate,
    Flush,
    /// A guest frame has no host frame.
    Backing,
    /// A host fault that the hypervisor cannot mend.
    HostFault,
    /// A change between nested and shadow paging, for the VM or for one process.
    ModeSwitch,
    TptFault,
    Hypercall,
    /// The hypervisor stops the VM to take or move its frames.
    HostAction,
    TeaFault,
    /// Under two hypervisors: the outer one takes an exit that is the inner one's, and hands it on.
    Forward,
    /// The inner hypervisor's instruction to resume its guest traps.
    Resume,
    /// The inner hypervisor passes a hypercall on to the outer one.
    Cascade,
    /// The guest writes to its interrupt controller.
    SendIpi,
    ReceiveIpi,
    /// The core leaves one VM for another.
    VmSwitch,
    /// A write to a page that is merged, or whose writes are logged.
    WriteProtected,
    /// Hardware's log of written pages has no room left.
    LogFull,
}

impl ExitReason {
    pub const ALL: [ExitReason; 23] = {
        use ExitReason::*;
        [
            Fill,
            Dirty,
            Inject,
            TableWrite,
            Unsync,
            Switch,
            Invalidate,
            Flush,
            Backing,
            HostFault,
            ModeSwitch,
            TptFault,
            Hypercall,
            HostAction,
            TeaFault,
            Forward,
            Resume,
            Cascade,
            SendIpi,
            ReceiveIpi,
            VmSwitch,
            WriteProtected,
            LogFull,
        ]
    };
}
