//! The keys of `set-entry` and `poke`.

use serde::Deserialize;

use super::spelling::{Address, Number, Size};
use crate::events::Layer;
use crate::input_error::InputError;
use crate::paging::{Level, Role};
use crate::schemes::RegisterKey;
use crate::system::EntryEdit;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Target {
    /// The guest's entry for `address`.
    #[default]
    Guest,
    /// The host's entry for `guestPhysical`, or for whatever `address` maps to.
    Host,
    /// Under two hypervisors, the outer one's entry for `guestPhysical`, which is then an mPA, or for `address`.
    Outer,
    /// The folded table's entry, aimed at as the host's is.
    Folded,
    /// The shadow entry for `address`.
    Shadow,
    /// TPT's twin entry for `address`.
    Twin,
    /// TPT's tag for the frame at `physical`, or for the one behind `address`.
    Tag,
    /// TPT's address-map entry for `guestPhysical`, or for whatever `address` maps to.
    AddressMap,
    /// Agile paging's count for the guest table at `level` on the path of `address`.
    WriteCount,
    /// DSP's sample of the `interval` with this number.
    Sample,
    /// The `word` of DMT register number `index`, in the guest's set or that of another `layer`.
    DmtRegister,
    /// The `word` of pvDMT's gTEA table for the ID `index`: 0 is the base, and 1 the size.
    Gtea,
    /// The `word` of the software TLB's entry number `index`: 0 is the guest's page, and 1 the host's.
    SoftTlb,
    /// The `word` of row `index` in an emulator's memory mapping table: the gPA, the size or the hVA.
    Mmt,
    /// The `word` of row `index` in a script's registers or cache number `structure`. All count from 0.
    Script,
    /// The cached entry for `address`.
    Tlb,
    /// The cached entry for `address` at `level`.
    WalkCache,
    /// The cached entry for `guestPhysical`.
    NestedTlb,
    /// The cached entry for `guestPhysical` at `level`.
    NestedWalkCache,
    /// `size` bytes at `physical`.
    Memory,
    /// The one that `register` names.
    Register,
}

/// Which word to change, and how.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Edit {
    pub target: Option<Target>,
    pub address: Option<Address>,
    /// With `address`, aims at the host's entry for that level's guest table rather than for the data.
    pub guest_level: Option<Level>,
    pub guest_physical: Option<Number>,
    pub physical: Option<Number>,
    pub size: Option<Size>,
    pub interval: Option<u64>,
    pub layer: Option<Layer>,
    pub structure: Option<u8>,
    pub index: Option<u16>,
    pub word: Option<u8>,
    pub register: Option<RegisterKey>,
    /// 1 is the last. The default is wherever the walk ends.
    pub level: Option<Level>,
    /// The whole new word.
    value: Option<Number>,
    /// A new frame number.
    frame: Option<Number>,
    /// A bit to invert, counting from 0.
    flip: Option<u8>,
    present: Option<bool>,
    readable: Option<bool>,
    writable: Option<bool>,
    executable: Option<bool>,
    user: Option<bool>,
    accessed: Option<bool>,
    dirty: Option<bool>,
    global: Option<bool>,
    huge: Option<bool>,
    switch: Option<bool>,
}

impl Edit {
    pub fn change(&self) -> EntryEdit {
        let flags = [
            // First, as it decides where the other bits are.
            ("huge", Role::Huge, self.huge),
            ("present", Role::Present, self.present),
            ("readable", Role::Read, self.readable),
            ("writable", Role::Write, self.writable),
            ("executable", Role::Execute, self.executable),
            ("user", Role::User, self.user),
            ("accessed", Role::Accessed, self.accessed),
            ("dirty", Role::Dirty, self.dirty),
            ("global", Role::Global, self.global),
            ("switch", Role::Switch, self.switch),
        ];
        EntryEdit {
            value: self.value.map(|value| value.0),
            frame: self.frame.map(|frame| frame.0),
            flags: flags.into_iter().filter_map(|(key, role, on)| Some((key, role, on?))).collect(),
            flip: self.flip,
        }
    }

    /// Refuses an edit that changes nothing, or whose keys do not suit its target.
    pub(super) fn check(&self, by_guest: bool) -> Result<(), InputError> {
        let target = self.target.unwrap_or_default();
        if by_guest && !matches!(target, Target::Guest | Target::Twin) {
            return Err(InputError::new(
                "The guest cannot write that.",
                "Use \"poke\" in place of \"set-entry\".",
            )
            .at("target"));
        }
        let given = [
            ("address", self.address.is_some()),
            ("guestLevel", self.guest_level.is_some()),
            ("guestPhysical", self.guest_physical.is_some()),
            ("physical", self.physical.is_some()),
            ("size", self.size.is_some()),
            ("register", self.register.is_some()),
            ("interval", self.interval.is_some()),
            ("level", self.level.is_some()),
            ("layer", self.layer.is_some()),
            ("structure", self.structure.is_some()),
            ("index", self.index.is_some()),
            ("word", self.word.is_some()),
        ];
        // The first is required.
        let keys: &[&str] = match target {
            Target::Guest | Target::Shadow | Target::Twin | Target::WriteCount | Target::WalkCache => {
                &["address", "level"]
            }
            Target::Tag if self.physical.is_some() => &["physical"],
            Target::AddressMap if self.guest_physical.is_some() => &["guestPhysical"],
            Target::Tag | Target::AddressMap | Target::Tlb => &["address"],
            Target::NestedTlb => &["guestPhysical"],
            Target::NestedWalkCache => &["guestPhysical", "level"],
            Target::Sample => &["interval"],
            Target::Script => &["structure", "index", "word"],
            Target::DmtRegister => &["index", "word", "layer"],
            Target::Gtea | Target::SoftTlb | Target::Mmt => &["index", "word"],
            Target::Host | Target::Outer | Target::Folded if self.guest_physical.is_some() => {
                &["guestPhysical", "level"]
            }
            Target::Host | Target::Outer | Target::Folded => &["address", "guestLevel", "level"],
            Target::Memory => &["physical", "size"],
            Target::Register => &["register"],
        };
        if let Some((key, _)) = given.iter().find(|(key, given)| *given && !keys.contains(key)) {
            let hint = format!("This target takes: {}. Set \"target\" for another.", keys.join(", "));
            return Err(InputError::new(format!("\"{key}\" does not suit the target."), hint).at(*key));
        }
        if !given.contains(&(keys[0], true)) {
            return Err(serde::de::Error::missing_field(keys[0]));
        }
        let EntryEdit { value, frame, flags, flip } = self.change();
        if value.or(frame).is_none() && flags.is_empty() && flip.is_none() {
            return Err(InputError::new(
                "This changes nothing.",
                "Add \"value\", \"frame\", \"flip\" or a flag such as \"writable\": false.",
            ));
        }
        Ok(())
    }
}
