//! What is in memory at the start: processes with regions, or a raw dump.

use std::rc::Rc;

use serde::Deserialize;

use super::document::Document;
use super::program::mentions;
use super::spelling::{Number, Permissions, Size};
use super::{Dump, TraceStore};
use crate::input_error::InputError;
use crate::paging::Format;
use crate::system::guest::{Extent, MAX_PROCESSES, RegionRequest};

const MAX_VMS: usize = 8;
const MAX_COPIED_REGIONS: usize = 1 << 16;

pub enum Setup {
    Processes(Vec<ProcessSpec>),
    Dump(Dump),
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct ProcessSpec {
    /// For "switch" and "exit".
    pub name: Rc<str>,
    /// Processes that share one are flushed when they take turns. The default is the lowest free.
    pub asid: Option<u16>,
    /// The VM that it runs in. By default all are in one.
    pub vm: Option<Rc<str>>,
    /// The ranges of addresses that it may use.
    #[serde(default)]
    pub regions: Vec<RegionSpec>,
    /// Makes this many such processes, called "app", "app 2" and so on.
    copies: Option<u16>,
    /// Its place in the file's list.
    #[serde(skip)]
    pub origin: usize,
    /// It declares no region, so it gets those that the program's traces touch.
    #[serde(skip)]
    pub infers_regions: bool,
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct RegionSpec {
    /// For addresses such as "heap+0x10".
    pub name: Rc<str>,
    /// A virtual address on a page boundary.
    pub start: Number,
    /// Rounded up to whole pages.
    pub size: Size,
    /// The default is "rw".
    pub permissions: Option<Permissions>,
    /// Map every page at once. Otherwise pages arrive by demand fault.
    #[serde(default)]
    pub populate: bool,
    /// The default is the machine's.
    pub page_size: Option<Size>,
    /// Shared by all processes, with TLB entries that survive a switch.
    #[serde(default)]
    pub global: bool,
    /// Mapped onto a device's frames rather than memory.
    #[serde(default)]
    pub device: bool,
    /// If false, only the kernel may access it. The default is true.
    pub user: Option<bool>,
}

impl Setup {
    pub(super) fn new(document: &Document, store: &TraceStore) -> Result<Setup, InputError> {
        let for_dumps = [
            ("pages", document.pages.is_some()),
            ("pager", document.pager.is_some()),
            ("ram", document.ram.is_some()),
        ];
        if let Some((key, _)) = for_dumps
            .into_iter()
            .find(|&(_, given)| given && document.registers.is_none() && document.memory.is_none())
        {
            let hint = "Add \"registers\": { \"guestRoot\": … }, and no \"processes\": those have an OS of their own.";
            return Err(InputError::new(format!("Only a raw dump has \"{key}\"."), hint).at(key));
        }
        let infers = mentions(&document.program, "trace") && !mentions(&document.program, "map");
        let (message, hint, key) = match (&document.processes, &document.memory, document.registers) {
            (Some(processes), None, None) if !processes.is_empty() => {
                return with_copies(processes, infers).map(Setup::Processes);
            }
            (_, None, None) if infers => {
                let app = ProcessSpec {
                    name: "app".into(),
                    asid: None,
                    vm: None,
                    regions: Vec::new(),
                    copies: None,
                    origin: 0,
                    infers_regions: true,
                };
                return Ok(Setup::Processes(vec![app]));
            }
            (None, Some(_), _) | (None, _, Some(_)) => return Dump::new(document, store).map(Setup::Dump),
            (_, None, None) => (
                "The scenario has no process.",
                "Add \"processes\": [{ \"name\": \"app\", \"regions\": [ … ] }], or \"memory\" and \"registers\" for a dump.",
                "processes",
            ),
            _ => (
                "A scenario has either processes or a dump.",
                "Remove \"processes\", or \"memory\" and \"registers\".",
                "processes",
            ),
        };
        Err(InputError::new(message, hint).at(key))
    }
}

fn with_copies(processes: &[ProcessSpec], infers: bool) -> Result<Vec<ProcessSpec>, InputError> {
    let (mut all, mut regions) = (Vec::new(), 0);
    for (origin, process) in processes.iter().enumerate() {
        let copies = usize::from(process.copies.unwrap_or(1));
        regions += (copies.max(1) - 1) * process.regions.len();
        InputError::unless_within("The number of copies", copies, 1..=MAX_PROCESSES)
            .and_then(|()| {
                InputError::unless_within("The number of processes", all.len() + copies, 1..=MAX_PROCESSES)
            })
            .and_then(|()| {
                InputError::unless_within("The number of copied regions", regions, 0..=MAX_COPIED_REGIONS)
            })
            .map_err(|error| error.at(origin).at("processes"))?;
        for copy in 1..=copies {
            let name =
                if copy == 1 { process.name.clone() } else { format!("{} {copy}", process.name).into() };
            all.push(ProcessSpec {
                name,
                origin,
                infers_regions: infers && process.regions.is_empty(),
                ..process.clone()
            });
        }
    }
    if let Some((_, processes)) = vms_of(&all).get(MAX_VMS) {
        let error = InputError::new(
            format!("There are more than {MAX_VMS} VMs, which is the limit."),
            "Put several processes in one.",
        );
        return Err(error.at("vm").at(processes[0].origin).at("processes"));
    }
    Ok(all)
}

/// Each VM's name and processes, in the order in which they first appear. Those that name none are in "main".
pub fn vms_of(processes: &[ProcessSpec]) -> Vec<(Rc<str>, Vec<&ProcessSpec>)> {
    let mut vms: Vec<(Rc<str>, Vec<_>)> = Vec::new();
    for process in processes {
        let name = process.vm.clone().unwrap_or_else(|| "main".into());
        match vms.iter_mut().find(|(known, _)| *known == name) {
            Some((_, own)) => own.push(process),
            None => vms.push((name, vec![process])),
        }
    }
    vms
}

impl RegionSpec {
    /// Readable and writable, with pages that arrive by demand.
    pub fn plain(name: Rc<str>, start: Number, size: Size) -> RegionSpec {
        RegionSpec {
            name,
            start,
            size,
            permissions: None,
            populate: false,
            page_size: None,
            global: false,
            device: false,
            user: None,
        }
    }

    /// Checks the region against the guest's format.
    pub fn request(&self, format: &Format) -> Result<RegionRequest, InputError> {
        let RegionSpec {
            name,
            start: Number(start),
            size,
            permissions,
            populate,
            page_size,
            global,
            device,
            user,
        } = self.clone();
        let leaf_level = page_size
            .map(|size| format.level_of(size.0))
            .transpose()
            .map_err(|error| error.at("pageSize"))?;
        let page = leaf_level.map_or(format.base_page(), |level| format.span(level));
        if page.offset(start) != 0 {
            let message = format!("The region starts at {start:#x}, in the middle of a {page} page.");
            return Err(InputError::new(message, format!("Start it at {:#x}.", page.base(start))).at("start"));
        }
        let key = if format.is_canonical(start) { "size" } else { "start" };
        let extent = Extent::of_pages(format, start, size.0, page).map_err(|error| error.at(key))?;
        let rights = permissions.unwrap_or_default().0;
        let (global, user) = (global || format.is_in_upper_half(start), user.unwrap_or(true));
        Ok(RegionRequest { name, extent, rights, populate, leaf_level, global, device, user })
    }
}
