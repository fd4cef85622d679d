//! Which window each process has (§3.3), and what the guest's invalidations do to them (§3.2.2).

use super::window::{Window, span};
use super::{Hspt, Organization};
use crate::events::{Flow, Invalidation, SchemeStep};
use crate::input_error::InputError;
use crate::paging::Gva;
use crate::schemes::emulation::{EmulatorStep, Handover, WIDEST_GUEST, switch_guest};
use crate::system::{AddressSpace, Context};

/// Windows lie from here up to the guest's RAM.
const FIRST_WINDOW: u64 = 0x1000_0000_0000;

impl Hspt {
    pub(super) fn reserve_window(&mut self, cx: &Context) -> Result<usize, InputError> {
        let (number, half) = (self.windows.len(), span(cx).bytes());
        let base = FIRST_WINDOW + number as u64 * 2 * half;
        let bases = if self.organization == Organization::Embedded {
            [0, 1 << WIDEST_GUEST]
        } else {
            [base, base + half]
        };
        if bases[1] + half > cx.ram_base() {
            let message =
                format!("The emulator's address space has room for {number} windows of this guest's size.");
            return Err(InputError::new(
                message,
                "Use \"organization\": \"group\" with no more windows than that, or a narrower guest.",
            ));
        }
        self.windows.push(Window::new(bases));
        // Unused windows are the first to be handed out, the lowest first.
        let unused = self.queue.iter().take_while(|&&other| self.windows[other].owner.is_none()).count();
        self.queue.insert(unused, number);
        Ok(number)
    }

    /// `flush` says that the ASID has served another process.
    pub(super) fn schedule(&mut self, cx: &mut Context, space: AddressSpace, flush: bool) -> Flow {
        let embedded = self.organization == Organization::Embedded;
        if embedded && !self.windows.is_empty() {
            self.window_mut().swap(cx, false)?;
        }
        self.running = space;
        switch_guest(cx, space)?;

        let own = self.window_of(space).filter(|_| self.organization != Organization::Shared);
        let number = match (own, self.organization) {
            (Some(number), _) => number,
            (None, Organization::Shared | Organization::Group) => self.queue[0],
            _ => self
                .windows
                .iter()
                .position(|window| window.owner.is_none())
                .map_or_else(|| self.reserve_window(cx), Ok)?,
        };
        let handover = match self.windows[number].owner.replace(space) {
            _ if own.is_some() => Handover::Kept,
            Some(before) => Handover::Taken { from: before.asid },
            None => Handover::Unused,
        };
        self.queue.retain(|&other| other != number);
        self.queue.push(number);
        if embedded {
            self.window_mut().swap(cx, true)?;
            cx.hardware.tally.system_calls += 1;
            cx.hardware.tally.invalidations += 1;
        }
        EmulatorStep::Window { window: number, asid: space.asid, handover }.record(cx)?;

        if flush && !embedded {
            self.invalidate_windows(cx, Invalidation::Everything)?;
        } else if flush || matches!(handover, Handover::Taken { .. }) {
            self.protect(cx, number, None)?;
        }
        if flush || own.is_none() { self.prefill(cx) } else { Ok(()) }
    }

    /// The outdated entries become PROT_NONE, and a later signal brings the new ones.
    pub(super) fn invalidate_windows(&mut self, cx: &mut Context, invalidation: Invalidation) -> Flow {
        let current = self.current();
        match invalidation {
            Invalidation::Page { address, everywhere } => {
                self.protect(cx, current, Some(address))?;
                for number in (0..self.windows.len()).filter(|&number| number != current) {
                    let entries = self.windows[number].unmap_page(cx, address, !everywhere)?;
                    if entries > 0 {
                        report(cx, number, Some(address), entries)?;
                    }
                }
                Ok(())
            }
            Invalidation::PageOf { root, asid, .. } | Invalidation::Space { root, asid } => {
                let space =
                    if root == self.running.root { self.running } else { AddressSpace { root, asid } };
                self.window_of(space).map_or(Ok(()), |number| self.protect(cx, number, None))
            }
            Invalidation::Everything => (0..self.windows.len()).try_for_each(|number| {
                if number == current || self.windows[number].pages > 0 {
                    self.protect(cx, number, None)
                } else {
                    Ok(())
                }
            }),
        }
    }

    /// HSPT binds a window to an ASID, and ESPT a table to a process.
    pub(super) fn window_of(&self, space: AddressSpace) -> Option<usize> {
        let owns = |owner: AddressSpace| {
            if self.organization == Organization::Embedded {
                owner.root == space.root
            } else {
                owner.asid == space.asid
            }
        };
        self.windows.iter().position(|window| window.owner.is_some_and(owns))
    }

    fn protect(&mut self, cx: &mut Context, number: usize, page: Option<Gva>) -> Flow {
        let window = &mut self.windows[number];
        let entries = match page {
            Some(page) => window.unmap_page(cx, page, false)?,
            None => window.clear(cx)?,
        };
        report(cx, number, page, entries)
    }
}

fn report(cx: &mut Context, window: usize, page: Option<Gva>, entries: u64) -> Flow {
    cx.hardware.tally.system_calls += 1;
    EmulatorStep::Unmap { window, page, entries }.record(cx)
}
