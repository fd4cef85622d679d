//! One kind of entry at one level: a pointer to a table, or a leaf. Every mask follows from its fields.

use super::field::{cover_entry, mask_of};
use super::{Field, Rights, Role};

/// An entry withholds `denies` if `entry & mask == value`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rule {
    pub mask: u64,
    pub value: u64,
    pub denies: Rights,
}

/// The fields of one kind of entry, and the masks that follow from them.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    /// From bit 0 up.
    pub fields: Vec<Field>,
    pub accessed: u64,
    pub dirty: u64,
    pub(super) frame: u64,
    pub(super) reserved: u64,
    /// Bit n is set if an entry whose low six bits equal n is illegal.
    pub(super) illegal_low_bits: u64,
    /// Without all of these it counts as absent.
    pub(super) required: u64,
    /// The bits that make it present and of this kind.
    pub(super) valid: u64,
    /// What software sets beyond that and its rights, such as a memory type.
    pub(super) defaults: u64,
    pub(super) rules: Vec<Rule>,
    /// What a page loses if the whole path lets a user write it.
    pub denied_if_user_writable: Rights,
    global: u64,
    not_global: u64,
}

impl Layout {
    /// `maps_huge_page` tells a block from a pointer or a last-level page.
    pub(super) fn new(fields: Vec<Field>, entry_bits: u8, maps_huge_page: bool) -> Layout {
        let mask = |role| mask_of(&fields, role);
        let user_bit_gates_fetches = mask(Role::NoUserExecute) == 0;
        let rule = |field: &Field| {
            let (denies, when_set) = field.role.gate()?;
            let denies = denies | Rights::USER_EXECUTE.when(denies == Rights::USER && user_bit_gates_fetches);
            Some(Rule { mask: field.mask(), value: if when_set { field.mask() } else { 0 }, denies })
        };
        let required = if maps_huge_page { 0 } else { mask(Role::Table) };
        Layout {
            accessed: mask(Role::Accessed),
            dirty: mask(Role::Dirty),
            frame: mask(Role::Frame),
            reserved: mask(Role::Reserved),
            illegal_low_bits: 0,
            required,
            valid: mask(Role::Present) | if maps_huge_page { mask(Role::Huge) } else { required },
            defaults: 0,
            rules: fields.iter().filter_map(rule).collect(),
            denied_if_user_writable: Rights::NONE,
            global: mask(Role::Global),
            not_global: mask(Role::NotGlobal),
            fields: cover_entry(fields, entry_bits),
        }
    }

    #[inline(always)]
    pub fn rights(&self, entry: u64) -> Rights {
        let mut rights = Rights::ALL;
        for rule in &self.rules {
            rights = rights.without(rule.denies.when(entry & rule.mask == rule.value));
        }
        rights
    }

    /// What a path allows that ends in `entry`, given what the entries `above` it allow.
    #[inline(always)]
    pub fn rights_under(&self, above: Rights, entry: u64) -> Rights {
        let rights = above & self.rights(entry);
        rights.without(self.denied_if_user_writable.when(rights.allow(Rights::USER | Rights::WRITE)))
    }

    /// The bits by which `entry` withholds any of `rights`.
    pub fn bits_denying(&self, entry: u64, rights: Rights) -> u64 {
        let denies = |rule: &&Rule| entry & rule.mask == rule.value && rule.denies & rights != Rights::NONE;
        self.rules.iter().find(denies).map_or(0, |rule| rule.mask)
    }

    /// Whether any entry of this kind could withhold `right`, other than by shutting users out altogether.
    pub fn controls(&self, right: Rights) -> bool {
        let only_by_user_bit = |rule: &Rule| right != Rights::USER && rule.denies.allow(Rights::USER);
        self.rules.iter().any(|rule| rule.denies.allow(right) && !only_by_user_bit(rule))
    }

    /// `entry`, with the bits for any of the rights `among` set to allow just those of `rights`.
    pub fn with_rights(&self, entry: u64, among: Rights, rights: Rights) -> u64 {
        // AArch64 has no bit for executing as such, only one for each mode.
        let per_mode = Rights::USER_EXECUTE | Rights::KERNEL_EXECUTE;
        let among = among | per_mode.when(among.allow(Rights::EXECUTE));
        let rights = rights.without(per_mode.when(!rights.allow(Rights::EXECUTE)));
        let gates = self.fields.iter().filter_map(|field| Some((field.mask(), field.role.gate()?)));
        gates.filter(|&(_, (right, _))| among.allow(right)).fold(
            entry,
            |entry, (mask, (right, denies_when_set))| {
                if rights.allow(right) == denies_when_set { entry & !mask } else { entry | mask }
            },
        )
    }

    pub fn with_writing(&self, entry: u64, on: bool) -> u64 {
        self.with_rights(entry, Rights::WRITE, Rights::WRITE.when(on))
    }

    pub fn has_global_bit(&self) -> bool {
        self.global | self.not_global != 0
    }

    #[inline(always)]
    pub fn is_global(&self, entry: u64) -> bool {
        entry & self.global | !entry & self.not_global != 0
    }

    pub fn with_global(&self, entry: u64, on: bool) -> u64 {
        let (set, clear) = if on { (self.global, self.not_global) } else { (self.not_global, self.global) };
        entry & !clear | set
    }

    #[inline(always)]
    pub(super) fn is_malformed(&self, entry: u64) -> bool {
        (entry & self.reserved) | (self.illegal_low_bits >> (entry & 63) & 1) != 0
    }
}
