//! Traces, which JavaScript streams in, and images, which the core reads through it.

use std::rc::Rc;

use serde_json::Value;
use wasm_bindgen::JsValue;
use wasm_bindgen::prelude::wasm_bindgen;

use super::scripts::Script;
use super::{Json, Thrown, decode, encode, thrown};
use crate::memory::ReadAt;
use crate::scenario::{ImageFile, ImageSpec, MissingFile, RootSearch, ScriptSpec, TraceReader, TraceStore};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "{ size: number; readInto(offset: number, buffer: Uint8Array): void }")]
    pub type RandomAccessFile;

    #[wasm_bindgen(method, getter, js_name = size)]
    fn length(file: &RandomAccessFile) -> f64;

    #[wasm_bindgen(method, catch, js_name = readInto)]
    fn read_into(file: &RandomAccessFile, offset: f64, buffer: &mut [u8]) -> Result<(), JsValue>;
}

impl ReadAt for RandomAccessFile {
    fn size(&self) -> u64 {
        self.length() as u64
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> bool {
        self.read_into(offset as f64, buffer).is_ok()
    }
}

fn open_image(file: RandomAccessFile, spec: &ImageSpec) -> Thrown<ImageFile> {
    ImageFile::open(Box::new(file), spec.base.map(|base| base.0)).map_err(thrown)
}

/// An image by itself, to be looked over before a scenario is made of it.
#[wasm_bindgen]
pub struct ImageHandle {
    file: ImageFile,
    search: Option<RootSearch>,
}

#[wasm_bindgen]
impl ImageHandle {
    /// `spec` is what a scenario's `memory` would be.
    #[wasm_bindgen(constructor)]
    pub fn new(file: RandomAccessFile, spec: &str) -> Thrown<ImageHandle> {
        Ok(ImageHandle { file: open_image(file, &decode(spec)?)?, search: None })
    }

    pub fn facts(&self) -> Json {
        encode(&self.file.facts)
    }

    #[wasm_bindgen(js_name = beginSearch)]
    pub fn begin_search(&mut self, machines: &str) -> Thrown<()> {
        self.search =
            Some(RootSearch::new(self.file.image.clone(), &decode::<Vec<Value>>(machines)?).map_err(thrown)?);
        Ok(())
    }

    /// Searches one slice for roots. Returns the bytes searched so far, unless that was the last.
    pub fn search(&mut self) -> Thrown<Option<f64>> {
        let Some(search) = &mut self.search else { return Ok(None) };
        Ok(search.work().map_err(thrown)?.then_some(search.searched_bytes as f64))
    }

    pub fn roots(&self) -> Json {
        encode(self.search.as_ref().map_or(Vec::new(), RootSearch::roots))
    }
}

/// The files that have been opened, and the one that is being opened.
#[wasm_bindgen]
#[derive(Default)]
pub struct TraceStoreHandle {
    pub(super) store: TraceStore,
    image: Option<ImageSpec>,
    reader: Option<TraceReader>,
    script: Option<ScriptSpec>,
}

#[wasm_bindgen]
impl TraceStoreHandle {
    #[wasm_bindgen(constructor)]
    pub fn new() -> TraceStoreHandle {
        TraceStoreHandle::default()
    }

    /// If a scenario was refused for want of a file, starts on that one and returns its name.
    #[wasm_bindgen(js_name = beginMissing)]
    pub fn begin_missing(&mut self) -> Option<String> {
        (self.reader, self.image, self.script) = (None, None, None);
        Some(match self.store.take_missing()? {
            MissingFile::Trace(spec) => {
                let file = spec.file.to_string();
                self.reader = Some(TraceReader::new(spec));
                file
            }
            MissingFile::Image(spec) => self.image.insert(spec).file.to_string(),
            MissingFile::Script(spec) => self.script.insert(spec).file().unwrap_or_default().to_owned(),
        })
    }

    #[wasm_bindgen(getter, js_name = awaitsScript)]
    pub fn awaits_script(&self) -> bool {
        self.script.is_some()
    }

    /// The text of that script, if it stands in the scenario.
    #[wasm_bindgen(getter, js_name = awaitedSource)]
    pub fn awaited_source(&self) -> Option<String> {
        if let Some(ScriptSpec::Source(source)) = &self.script { Some(source.clone()) } else { None }
    }

    #[wasm_bindgen(js_name = setScript)]
    pub fn set_script(&mut self, script: Script) {
        if let Some(spec) = self.script.take() {
            self.store.add_script(spec, Rc::new(script));
        }
    }

    #[wasm_bindgen(getter, js_name = awaitsImage)]
    pub fn awaits_image(&self) -> bool {
        self.image.is_some()
    }

    #[wasm_bindgen(js_name = setImage)]
    pub fn set_image(&mut self, file: RandomAccessFile) -> Thrown<()> {
        if let Some(spec) = self.image.take() {
            let image = open_image(file, &spec)?;
            self.store.set_image(spec, image);
        }
        Ok(())
    }

    pub fn push(&mut self, text: &str, share: f64) -> Thrown<()> {
        self.reader.as_mut().map_or(Ok(()), |reader| reader.push(text, share).map_err(encode))
    }

    pub fn finish(&mut self) -> Thrown<()> {
        if let Some(reader) = self.reader.take() {
            let (spec, trace) = reader.finish().map_err(encode)?;
            self.store.add(spec, trace);
        }
        Ok(())
    }

    pub fn tidy(&mut self) {
        self.reader = None;
        self.store.tidy();
    }
}
