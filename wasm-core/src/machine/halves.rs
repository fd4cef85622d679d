//! AArch64's two halves. An address's top bits select TTBR0 or TTBR1, and with it the root of a scheme's own tables.

use super::Machine;
use super::boot::set_up;
use crate::input_error::InputError;
use crate::paging::Gva;
use crate::system::AddressSpace;

impl Machine {
    #[inline(always)]
    pub(super) fn select_half(&mut self, address: Gva) -> Result<(), InputError> {
        let is_upper = self.platform.formats.guest.is_in_upper_half(address.0);
        if is_upper == self.platform.hardware.cpu.registers.in_upper_half {
            Ok(())
        } else {
            self.change_half()
        }
    }

    /// To a scheme the halves are two address spaces. Both roots are always loaded, so going between them is free.
    #[cold]
    fn change_half(&mut self) -> Result<(), InputError> {
        let registers = &mut self.platform.hardware.cpu.registers;
        std::mem::swap(&mut registers.guest_root, &mut registers.other_root);
        registers.in_upper_half ^= true;
        let space = AddressSpace { root: registers.guest_root, asid: registers.asid };
        set_up(&mut self.platform, &[], |cx| self.vm.scheme.get_mut().switch_root(cx, space, false))
    }
}
