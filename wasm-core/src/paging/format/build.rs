//! Works out a format's masks from its fields, and adds the rules that fields cannot express.

use super::{Architecture, Format, Geometry, LevelShape, Masks, RepeatedLeaf};
use crate::paging::field::{low_bits, mask_of};
use crate::paging::layout::Rule;
use crate::paging::{Field, Layout, Level, PageSize, Rights, Role};

impl Format {
    /// `fields(level, leaf)` lists an entry's fields; every mask that the walker uses follows from them.
    pub fn new(
        name: &'static str,
        architecture: Architecture,
        geometry: Geometry,
        fields: impl Fn(Level, bool) -> Vec<Field>,
    ) -> Format {
        Format::from_fields(name, architecture, geometry, &fields)
    }

    // Not generic, so that the download holds it once.
    fn from_fields(
        name: &'static str,
        architecture: Architecture,
        geometry: Geometry,
        fields: &dyn Fn(Level, bool) -> Vec<Field>,
    ) -> Format {
        let all = [fields(Level::LEAF, true), fields(Level(2), true), fields(Level(2), false)].concat();
        let mask = |role| mask_of(&all, role);
        let masks = Masks {
            // Without a present bit, as in EPT, any right makes an entry present.
            present: Some(mask(Role::Present))
                .filter(|&bits| bits != 0)
                .unwrap_or(mask(Role::Read) | mask(Role::Write) | mask(Role::Execute)),
            accessed: mask(Role::Accessed),
            dirty: mask(Role::Dirty),
            switch: mask(Role::Switch),
        };
        let mut levels: [LevelShape; 8] = Default::default();
        let mut shift = geometry.offset_bits;
        for (&bits, level) in geometry.index_bits.iter().rev().zip((1..).map(Level)) {
            let layout = |leaf| {
                Layout::new(fields(level, leaf), geometry.entry_bytes * 8, leaf && level > Level::LEAF)
            };
            let pointer = layout(false);
            let (pointer_mask, pointer_value) = match level {
                Level::LEAF => (0, 1),
                _ if level <= geometry.highest_leaf => {
                    (mask_of(&pointer.fields, Role::Huge) | pointer.required, pointer.required)
                }
                _ => (0, 0),
            };
            let usual_value = pointer.with_rights(pointer.valid | pointer.accessed, Rights::ALL, Rights::ALL);
            let checked = pointer
                .rules
                .iter()
                .fold(pointer_mask | pointer.reserved | masks.switch, |mask, rule| mask | rule.mask);
            levels[usize::from(level.0)] = LevelShape {
                span: PageSize(shift),
                index_mask: low_bits(bits),
                pointer_mask,
                pointer_value,
                usual_mask: if level == Level::LEAF { 0 } else { checked | usual_value },
                usual_value,
                pointer,
                leaf: layout(true),
                repeated: None,
            };
            shift += bits;
        }
        let root = Level(geometry.index_bits.len() as u8);
        let frame_rotation = u32::from(geometry.offset_bits.wrapping_sub(geometry.frame_shift) % 64);
        let upper_half = if geometry.has_upper_half { !low_bits(shift) } else { 0 };
        Format {
            name,
            architecture,
            geometry,
            masks,
            faults_for_flags: false,
            levels,
            root,
            input_bits: shift,
            frame_rotation,
            upper_half,
        }
    }

    /// Outlaws combinations of an entry's low six bits: `illegal(bits, leaf)`.
    pub(in crate::paging) fn forbid(&mut self, illegal: &dyn Fn(u64, bool) -> bool) {
        let table = |leaf| (0..64).filter(|&bits| illegal(bits, leaf)).map(|bits| 1 << bits).sum();
        for shape in &mut self.levels {
            shape.pointer.illegal_low_bits = table(false);
        }
        self.leaves_mut().for_each(|leaf| leaf.illegal_low_bits = table(true));
    }

    /// Makes a leaf withhold a right by a combination of bits: if those of `roles` are each as given.
    pub(in crate::paging) fn deny_in_leaves(&mut self, denies: Rights, roles: &[(Role, bool)]) {
        for leaf in self.leaves_mut() {
            let bits = |wanted: bool| {
                roles
                    .iter()
                    .filter(|&&(_, set)| set || !wanted)
                    .fold(0, |mask, &(role, _)| mask | mask_of(&leaf.fields, role))
            };
            leaf.rules.push(Rule { mask: bits(false), value: bits(true), denies });
        }
    }

    pub(in crate::paging) fn deny_if_user_writable(&mut self, denied: Rights) {
        self.leaves_mut().for_each(|leaf| leaf.denied_if_user_writable = denied);
    }

    pub(in crate::paging) fn set_in_leaves(&mut self, defaults: u64) {
        self.leaves_mut().for_each(|leaf| leaf.defaults = defaults);
    }

    /// Makes the leaves of `level` whose bits under `mask` equal `value` map pages of `size`.
    pub(in crate::paging) fn add_repeated_leaf(
        &mut self,
        level: Level,
        (mask, value): (u64, u64),
        size: PageSize,
        fields: Vec<Field>,
    ) {
        let layout = Layout::new(fields, self.geometry.entry_bytes * 8, level > Level::LEAF);
        self.levels[usize::from(level.0)].repeated = Some(RepeatedLeaf { mask, value, size, layout });
    }

    fn leaves_mut(&mut self) -> impl Iterator<Item = &mut Layout> {
        self.levels.iter_mut().flat_map(|LevelShape { leaf, repeated, .. }| {
            std::iter::once(leaf).chain(repeated.as_mut().map(|repeated| &mut repeated.layout))
        })
    }
}
