//! The one container for every kind of model; `docs/model-files.md` gives the layout.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::convert::Infallible;
use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use bytemuck::{Pod, Zeroable};
use memmap2::{Mmap, MmapMut};
use rayon::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::memory::release_files;
use crate::pages::{Pages, page_checksums};
use crate::{Array, Error, Result};

#[cfg(target_endian = "big")]
compile_error!("model files are little-endian and are used in place");

const MAGIC: [u8; 8] = *b"\x89SSMT\r\n\x1a";
const FORMAT_VERSION: u64 = 1;
const ALIGNMENT: usize = 64;
const BLOCK_BYTES: usize = 1 << 20;
/// Linux can keep a file in huge pages, which are quicker to map and to read, if it is written in whole ones.
const WRITE_BYTES: usize = 2 << 20;
/// A section is read in pieces of this size, a multiple of every other, so that one in a temporary file is never all in memory.
const PIECE_BYTES: usize = 32 << 20;
const PAGES_VERSION: u32 = 1;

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

fn pages_of(section: &str) -> String {
    format!("{section}.pages")
}

fn failed_checksum(section: &str) -> Error {
    Error::damaged(&format!("section {section} fails its checksum"))
}

fn pieces(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.chunks(PIECE_BYTES).inspect(|_| release_files())
}

pub struct ModelWriter<'a> {
    directory: Directory,
    contents: Vec<(String, Cow<'a, [u8]>)>,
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

    fn section(&mut self, name: &str, version: u32, contents: Cow<'a, [u8]>) {
        let checksums = pieces(&contents).flat_map(checksums).collect();
        let section = Section { version, offset: self.size, bytes: contents.len(), checksums };
        self.size += section.bytes.next_multiple_of(ALIGNMENT);
        self.directory.sections.insert(name.into(), section);
        self.contents.push((name.into(), contents));
    }

    /// Adds page checksums to each section so far of at least `bytes`, so that it can be verified lazily.
    pub fn add_page_checksums(&mut self, bytes: usize) {
        let large = self.contents.iter().filter(|(_, contents)| contents.len() >= bytes);
        let all: Vec<(_, Vec<_>)> = large
            .map(|(name, contents)| (pages_of(name), pieces(contents).flat_map(page_checksums).collect()))
            .collect();
        all.iter().for_each(|(name, checksums)| self.owned_array(name, PAGES_VERSION, checksums));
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
        let front = Cow::Owned([bytemuck::bytes_of(&header), &directory].concat());
        let mut block = Vec::new();
        for part in std::iter::once(&front).chain(self.contents.iter().map(|(_, contents)| contents)) {
            let padding = &[0; ALIGNMENT][..part.len().next_multiple_of(ALIGNMENT) - part.len()];
            for mut rest in pieces(part).chain([padding]) {
                while let Some(fitting) = rest.split_off(..WRITE_BYTES - block.len()) {
                    block.extend_from_slice(fitting);
                    write(&block)?;
                    block.clear();
                }
                block.extend_from_slice(rest);
            }
        }
        write(&block)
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
#[derive(Clone)]
pub struct ModelFile {
    map: Arc<Mmap>,
    directory: Arc<Directory>,
    sections_start: usize,
    /// Records damage that is found while an array is read. It is `None` unless verification is deferred.
    damage: Option<Arc<OnceLock<String>>>,
}

impl ModelFile {
    pub fn open(path: &Path) -> Result<Self> {
        // Asked first, since opening a named pipe waits for a writer.
        if !path.metadata()?.is_file() {
            return Err(Error::Model("not a model: a model is one regular file".into()));
        }
        let mut file = File::open(path)?;
        // Windows would let nobody replace or delete the file while it is mapped.
        if cfg!(windows) {
            let mut copy = MmapMut::map_anon(file.metadata()?.len() as usize)?;
            file.read_exact(&mut copy)?;
            return Self::from_map(copy.make_read_only()?);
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
        Ok(Self { map: Arc::new(map), directory: Arc::new(directory), sections_start, damage: None })
    }

    pub fn has_page_checksums(&self) -> bool {
        self.directory.sections.keys().any(|name| self.has(&pages_of(name)))
    }

    /// The same file, whose [`Self::deferrable_array`]s are verified as they are read. Nothing worked out from
    /// them may be used before [`Self::check`] has passed.
    pub fn deferring(&self) -> Self {
        Self { damage: Some(Arc::default()), ..self.clone() }
    }

    /// Fails if a damaged page has been read.
    pub fn check(&self) -> Result<()> {
        self.damage.as_ref().and_then(|damage| damage.get()).map_or(Ok(()), |name| Err(failed_checksum(name)))
    }

    pub fn size(&self) -> usize {
        self.map.len()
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

    fn section(&self, name: &str) -> Result<&Section> {
        let section = self.directory.sections.get(name);
        section.ok_or_else(|| Error::damaged(&format!("section {name} is missing")))
    }

    /// The version of a section, which must be from 1 to `newest`.
    pub fn version(&self, name: &str, newest: u32) -> Result<u32> {
        let version = self.section(name)?.version.clamp(1, newest);
        self.place(name, version).map(|_| version)
    }

    fn place(&self, name: &str, version: u32) -> Result<Range<usize>> {
        let section = self.section(name)?;
        check_version(&format!("section {name}"), section.version.into(), version.into())?;
        let start = self.sections_start + section.offset;
        Ok(start..start + section.bytes)
    }

    pub fn array<T: Pod>(&self, name: &str, version: u32) -> Result<Array<T>> {
        let bytes = self.place(name, version)?;
        if checksums(&self.map[bytes.clone()]) != self.section(name)?.checksums {
            return Err(failed_checksum(name));
        }
        Array::mapped(&self.map, bytes, None)
    }

    /// For an array that translation reads only through [`Array::intact`]; see [`Self::deferring`].
    pub fn deferrable_array<T: Pod>(&self, name: &str, version: u32) -> Result<Array<T>> {
        let Some(damage) = self.damage.as_ref().filter(|_| self.has(&pages_of(name))) else {
            return self.array(name, version);
        };
        let (bytes, checksums) = (self.place(name, version)?, self.array(&pages_of(name), PAGES_VERSION)?);
        let pages = Pages::new(name, bytes.len(), checksums, damage.clone());
        Array::mapped(&self.map, bytes, Some(pages))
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
