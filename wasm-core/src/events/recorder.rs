use super::{Event, Failure};
use crate::input_error::InputError;

/// Why the simulation cannot go on.
#[derive(Debug)]
pub enum Halt {
    /// A recorder wants the state as it is now, in the middle of an operation.
    Paused,
    Refused(Box<InputError>),
}

/// The result of anything that records steps, and so can be stopped midway.
pub type Flow<T = ()> = Result<T, Halt>;

/// Why a translation produced no address.
#[derive(Debug)]
pub enum Trap {
    Failed(Failure),
    Halt(Halt),
}

impl From<InputError> for Halt {
    fn from(error: InputError) -> Halt {
        Halt::Refused(Box::new(error))
    }
}

impl From<Halt> for Trap {
    fn from(halt: Halt) -> Trap {
        Trap::Halt(halt)
    }
}

impl From<Failure> for Trap {
    fn from(failure: Failure) -> Trap {
        Trap::Failed(failure)
    }
}

/// Hears of each step just after its effect on the machine.
///
/// Hardware takes a recorder as a type parameter, so that `Silent` costs nothing. The OS and the
/// hypervisor run rarely, and take it as `dyn`.
pub trait Recorder {
    fn record(&mut self, event: Event) -> Flow;

    /// False lets a caller skip work that only an event needs.
    fn is_listening(&self) -> bool {
        true
    }
}

/// The recorder of a run that only counts.
pub struct Silent;

impl Recorder for Silent {
    #[inline(always)]
    fn record(&mut self, event: Event) -> Flow {
        // Inlining the drop lets the compiler see that a plain event need not be built at all.
        if event.owns_memory() {
            drop(event)
        } else {
            std::mem::forget(event)
        }
        Ok(())
    }

    #[inline(always)]
    fn is_listening(&self) -> bool {
        false
    }
}

/// The one other type that hardware is compiled for, however many kinds of listener there are.
pub type Listener<'a> = &'a mut dyn FnMut(Event) -> Flow;

impl Recorder for Listener<'_> {
    fn record(&mut self, event: Event) -> Flow {
        self(event)
    }
}
