//! The files that scenarios name: traces, memory images and scripts.

use std::cell::RefCell;
use std::rc::Rc;

use super::{ImageFile, ImageSpec, ScriptSpec, Trace, TraceSpec};
use crate::input_error::{InputError, excerpt};
use crate::schemes::script::CompiledScript;

const MAX_TRACES: usize = 64;

#[derive(Clone, Debug)]
pub enum MissingFile {
    Trace(TraceSpec),
    Image(ImageSpec),
    Script(ScriptSpec),
}

/// The files that have been opened. It notes the one that a scenario last missed, for the caller to open and try again.
#[derive(Default)]
pub struct TraceStore {
    traces: Vec<(TraceSpec, Rc<Trace>)>,
    image: Option<(ImageSpec, Rc<ImageFile>)>,
    scripts: Vec<(ScriptSpec, Rc<dyn CompiledScript>)>,
    missing: RefCell<Option<MissingFile>>,
}

impl TraceStore {
    pub fn take_missing(&self) -> Option<MissingFile> {
        self.missing.take()
    }

    pub fn add(&mut self, spec: TraceSpec, trace: Trace) {
        self.traces.push((spec, Rc::new(trace)));
    }

    pub fn set_image(&mut self, spec: ImageSpec, image: ImageFile) {
        self.image = Some((spec, Rc::new(image)));
    }

    pub fn add_script(&mut self, spec: ScriptSpec, script: Rc<dyn CompiledScript>) {
        self.scripts.push((spec, script));
    }

    /// Lets go of those that no open scenario has.
    pub fn tidy(&mut self) {
        self.traces.retain(|(_, trace)| Rc::strong_count(trace) > 1);
        self.scripts.retain(|(_, script)| Rc::strong_count(script) > 1);
        self.image.take_if(|(_, image)| Rc::strong_count(image) == 1);
    }

    pub(super) fn find(&self, spec: &TraceSpec) -> Result<Rc<Trace>, InputError> {
        if let Some((_, trace)) = self.traces.iter().find(|(held, _)| held == spec) {
            return Ok(trace.clone());
        }
        InputError::unless_within("The number of traces", self.traces.len() + 1, 1..=MAX_TRACES)?;
        Err(self.miss("trace", &spec.file, MissingFile::Trace(spec.clone())))
    }

    pub(super) fn find_image(&self, spec: &ImageSpec) -> Result<Rc<ImageFile>, InputError> {
        match &self.image {
            Some((held, image)) if held == spec => Ok(image.clone()),
            _ => Err(self.miss("memory image", &spec.file, MissingFile::Image(spec.clone()))),
        }
    }

    pub(super) fn find_script(&self, spec: &ScriptSpec) -> Result<Rc<dyn CompiledScript>, InputError> {
        let held = self.scripts.iter().find(|(held, _)| held == spec).map(|(_, script)| script.clone());
        held.ok_or_else(|| {
            self.miss("script", spec.file().unwrap_or_default(), MissingFile::Script(spec.clone()))
        })
    }

    fn miss(&self, kind: &str, name: &str, file: MissingFile) -> InputError {
        self.missing.replace(Some(file));
        let message = format!("The {kind} \"{}\" is not at hand.", excerpt(name));
        InputError::new(message, "Open or drop it together with the scenario.")
    }
}
