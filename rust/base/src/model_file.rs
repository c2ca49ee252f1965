//! The one container for every kind of model; `docs/model-files.md` gives the layout.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::convert::Infallible;
use std::fs::File;
use std::path::Path;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use memmap2::{Mmap, MmapMut};
use rayon::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::{Array, Error, Result};

#[cfg(target_endian = "big")]
compile_error!("model files are little-endian and are used in place");

const MAGIC: [u8; 8] = *b"\x89SSMT\r\n\x1a";
const FORMAT_VERSION: u64 = 1;
const ALIGNMENT: usize = 64;
const BLOCK_BYTES: usize = 1 << 20;

/// A part of a model that lives in sections whose names start with `name`.
pub trait Stored: Sized {
    fn store<'a>(&'a self, name: &str, writer: &mut ModelWriter<'a>);
    fn restore(name: &str, file: &ModelFile) -> Result<Self>;
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    magic: [u8; 8],
    version: u64,
    directory_bytes: u64,
    directory_checksum: u64,
}

#[derive(Serialize, Deserialize)]
struct Directory {
    kind: String,
    sections: BTreeMap<String, Section>,
}

#[derive(Serialize, Deserialize)]
struct Section {
    version: u32,
    /// From the first aligned byte after the directory.
    offset: usize,
    bytes: usize,
    checksums: Vec<u64>,
}

fn checksums(bytes: &[u8]) -> Vec<u64> {
    bytes.par_chunks(BLOCK_BYTES).map(xxh3_64).collect()
}

pub struct ModelWriter<'a> {
    directory: Directory,
    contents: Vec<Cow<'a, [u8]>>,
    size: usize,
}

impl<'a> ModelWriter<'a> {
    pub fn new(kind: &str) -> Self {
        let directory = Directory { kind: kind.into(), sections: BTreeMap::new() };
        Self { directory, contents: Vec::new(), size: 0 }
    }

    pub fn array<T: Pod>(&mut self, name: &str, version: u32, items: &'a [T]) {
        self.section(name, version, Cow::Borrowed(bytemuck::cast_slice(items)));
    }

    pub fn owned_array<T: Pod>(&mut self, name: &str, version: u32, items: &[T]) {
        self.section(name, version, Cow::Owned(bytemuck::cast_slice(items).to_vec()));
    }

    pub fn json(&mut self, name: &str, version: u32, value: &impl Serialize) {
        let text = serde_json::to_vec(value).expect("settings have string keys");
        self.section(name, version, Cow::Owned(text));
    }

    fn section(&mut self, name: &str, version: u32, bytes: Cow<'a, [u8]>) {
        let section =
            Section { version, offset: self.size, bytes: bytes.len(), checksums: checksums(&bytes) };
        self.size += bytes.len().next_multiple_of(ALIGNMENT);
        self.directory.sections.insert(name.into(), section);
        self.contents.push(bytes);
    }

    /// Hands the file to `write` a block at a time.
    pub fn write<E>(
        &self,
        mut write: impl FnMut(&[u8]) -> std::result::Result<(), E>,
    ) -> std::result::Result<(), E> {
        let directory = serde_json::to_vec(&self.directory).expect("the directory has string keys");
        let header = Header {
            magic: MAGIC,
            version: FORMAT_VERSION,
            directory_bytes: directory.len() as u64,
            directory_checksum: xxh3_64(&directory),
        };
        let front: Cow<[u8]> = Cow::Owned([bytemuck::bytes_of(&header), &directory].concat());
        for part in std::iter::once(&front).chain(&self.contents) {
            part.chunks(BLOCK_BYTES).try_for_each(&mut write)?;
            write(&[0; ALIGNMENT][..part.len().next_multiple_of(ALIGNMENT) - part.len()])?;
        }
        Ok(())
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(self.size);
        let Ok(()) = self.write(|block| {
            bytes.extend_from_slice(block);
            Ok::<_, Infallible>(())
        });
        bytes
    }
}

/// An open model. A section's checksums are verified when the section is asked for.
pub struct ModelFile {
    map: Arc<Mmap>,
    directory: Directory,
    sections_start: usize,
}

impl ModelFile {
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::open(path)?;
        if !file.metadata()?.is_file() {
            return Err(Error::Model("not a model: a model is one regular file".into()));
        }
        // SAFETY: models are replaced by renaming, never rewritten, so the mapped bytes stay as they are.
        Self::from_map(unsafe { Mmap::map(&file)? })
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let mut map = MmapMut::map_anon(bytes.len())?;
        map.copy_from_slice(bytes);
        Self::from_map(map.make_read_only()?)
    }

    fn from_map(map: Mmap) -> Result<Self> {
        let cut_short = || Error::damaged("the file is cut short");
        if !map.starts_with(&MAGIC) {
            return Err(Error::Model("not an ssmt model".into()));
        }
        let (header, rest) = map.split_at_checked(size_of::<Header>()).ok_or_else(cut_short)?;
        let header: Header = bytemuck::pod_read_unaligned(header);
        check_version("the file", header.version, FORMAT_VERSION)?;
        let text = rest.get(..header.directory_bytes as usize).ok_or_else(cut_short)?;
        let directory: Directory = (xxh3_64(text) == header.directory_checksum)
            .then(|| serde_json::from_slice(text).ok())
            .flatten()
            .ok_or_else(|| Error::damaged("its directory fails the checksum"))?;
        let sections_start = (size_of::<Header>() + text.len()).next_multiple_of(ALIGNMENT);
        let room = map.len().checked_sub(sections_start).ok_or_else(cut_short)?;
        if directory.sections.values().any(|section| section.offset.saturating_add(section.bytes) > room) {
            return Err(cut_short());
        }
        Ok(Self { map: Arc::new(map), directory, sections_start })
    }

    pub fn kind(&self) -> &str {
        &self.directory.kind
    }

    pub fn has(&self, section: &str) -> bool {
        self.directory.sections.contains_key(section)
    }

    pub fn expect_kind(&self, kind: &str) -> Result<()> {
        if self.kind() == kind {
            return Ok(());
        }
        Err(Error::Model(format!("this model's kind is '{}', but '{kind}' is needed here", self.kind())))
    }

    pub fn array<T: Pod>(&self, name: &str, version: u32) -> Result<Array<T>> {
        let section = self.directory.sections.get(name);
        let section = section.ok_or_else(|| Error::damaged(&format!("section {name} is missing")))?;
        check_version(&format!("section {name}"), section.version.into(), version.into())?;
        let start = self.sections_start + section.offset;
        let bytes = start..start + section.bytes;
        if checksums(&self.map[bytes.clone()]) != section.checksums {
            return Err(Error::damaged(&format!("section {name} fails its checksum")));
        }
        Array::mapped(&self.map, bytes)
    }

    pub fn json<T: DeserializeOwned>(&self, name: &str, version: u32) -> Result<T> {
        serde_json::from_slice(&self.array(name, version)?)
            .map_err(|error| Error::damaged(&format!("section {name}: {error}")))
    }
}

fn check_version(what: &str, found: u64, known: u64) -> Result<()> {
    if found > known {
        return Err(Error::Model(format!(
            "written by a newer ssmt ({what} has version {found}, this release reads {known}); upgrade ssmt"
        )));
    }
    if found < known { Err(Error::damaged(&format!("{what} has no valid version"))) } else { Ok(()) }
}
