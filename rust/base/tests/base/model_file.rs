use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use ssmt_base::{Error, ModelFile, ModelWriter, Result};

use crate::on_threads;

const FORMAT_VERSION_AT: usize = 8;
/// Enough `u64`s for three checksum blocks, the last one partial.
const SEVERAL_BLOCKS: usize = 300_001;

#[derive(Debug, PartialEq)]
struct Contents {
    kind: String,
    settings: (String, f64),
    bytes: Vec<u8>,
    numbers: Vec<u64>,
}

impl Contents {
    fn random(bytes: usize, numbers: usize) -> Self {
        let mut rng = Pcg64::seed_from_u64(1);
        Self {
            kind: "test".into(),
            settings: ("é\"\n".into(), rng.random()),
            bytes: (0..bytes).map(|_| rng.random()).collect(),
            numbers: (0..numbers).map(|_| rng.random()).collect(),
        }
    }

    fn write(&self) -> Vec<u8> {
        let mut writer = ModelWriter::new(&self.kind);
        writer.json("settings", 1, &self.settings);
        writer.owned_array("bytes", 2, &self.bytes);
        writer.array("numbers", 3, &self.numbers);
        writer.to_bytes()
    }

    fn read(file: Result<ModelFile>) -> Result<Self> {
        let file = file?;
        Ok(Self {
            kind: file.kind().into(),
            settings: file.json("settings", 1)?,
            bytes: file.array("bytes", 2)?.to_vec(),
            numbers: file.array("numbers", 3)?.to_vec(),
        })
    }

    /// Fails unless `bytes` are refused or still hold these contents.
    fn survive_in(&self, bytes: &[u8]) -> bool {
        match Self::read(ModelFile::from_bytes(bytes)) {
            Ok(found) => assert_eq!(&found, self),
            Err(Error::Model(_)) => return false,
            Err(other) => panic!("{other:?}"),
        }
        true
    }
}

#[track_caller]
fn assert_refused<T>(result: Result<T>, words: &str) {
    let error = result.err();
    assert!(matches!(&error, Some(Error::Model(message)) if message.contains(words)), "{error:?}");
}

#[test]
fn contents_come_back_from_bytes_and_from_disk() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model");
    for (bytes, numbers) in [(0, 0), (1, 0), (0, 1), (63, 7), (64, 8), (65, 9), (1 << 20, SEVERAL_BLOCKS)] {
        let contents = Contents::random(bytes, numbers);
        let written = on_threads(2, || contents.write());
        assert!(written == on_threads(1, || contents.write()));
        assert!(contents.survive_in(&written));
        std::fs::write(&path, written).unwrap();
        assert!(Contents::read(ModelFile::open(&path)).unwrap() == contents);
    }
}

#[test]
fn an_array_is_aligned_and_outlives_its_file() {
    let contents = Contents::random(3, 5);
    let numbers = ModelFile::from_bytes(&contents.write()).unwrap().array::<u64>("numbers", 3).unwrap();
    assert_eq!(numbers.as_ptr().addr() % 64, 0);
    assert_eq!(*numbers, contents.numbers);
}

#[test]
fn a_truncated_file_is_refused_unless_only_padding_is_lost() {
    let contents = Contents::random(3, 5);
    let bytes = contents.write();
    let padding = 64 - size_of_val(&contents.numbers[..]);
    for length in 0..bytes.len() {
        assert_eq!(contents.survive_in(&bytes[..length]), length >= bytes.len() - padding, "{length}");
    }
}

#[test]
fn a_changed_byte_is_refused_unless_it_is_padding() {
    let contents = Contents::random(3, 5);
    let mut bytes = contents.write();
    for position in 0..bytes.len() {
        let original = bytes[position];
        for value in (0..=u8::MAX).filter(|&value| value != original) {
            bytes[position] = value;
            assert!(!contents.survive_in(&bytes) || original == 0, "{value} at {position}");
        }
        bytes[position] = original;
    }
}

#[test]
fn every_block_of_a_long_section_is_checked() {
    let written = Contents::random(3, SEVERAL_BLOCKS).write();
    for position in [1 << 19, 3 << 19, written.len() - 64] {
        let mut bytes = written.clone();
        bytes[position] ^= 1;
        assert_refused(Contents::read(ModelFile::from_bytes(&bytes)), "section numbers fails its checksum");
    }
}

#[test]
fn newer_versions_are_named() {
    let mut bytes = Contents::random(3, 5).write();
    let file = ModelFile::from_bytes(&bytes).unwrap();
    assert_refused(
        file.array::<u64>("numbers", 2),
        "newer ssmt (section numbers has version 3, this release reads 2); upgrade",
    );
    bytes[FORMAT_VERSION_AT] = 7;
    assert_refused(
        ModelFile::from_bytes(&bytes),
        "newer ssmt (the file has version 7, this release reads 1); upgrade",
    );
}

#[test]
fn a_wrong_kind_section_or_type_is_named() {
    let file = ModelFile::from_bytes(&Contents::random(3, 5).write()).unwrap();
    file.expect_kind("test").unwrap();
    assert_refused(file.expect_kind("aligner"), "'test', but 'aligner'");
    assert_refused(file.array::<u8>("absent", 1), "section absent is missing");
    assert_refused(file.array::<u64>("bytes", 2), "wrong size");
    assert_refused(file.json::<u32>("settings", 1), "section settings");
}

#[test]
fn other_files_are_not_models() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model");
    assert!(matches!(ModelFile::open(&path), Err(Error::Io(_))));
    for text in ["", "la maison ||| the house\n"] {
        std::fs::write(&path, text).unwrap();
        assert_refused(ModelFile::open(&path), "not an ssmt model");
    }
    #[cfg(unix)]
    assert_refused(ModelFile::open(folder.path()), "one regular file");
}

#[test]
fn a_deferred_array_gives_only_intact_items_and_reports_the_damage_that_was_met() {
    let numbers = Contents::random(0, SEVERAL_BLOCKS).numbers;
    let mut writer = ModelWriter::new("test");
    writer.array("numbers", 1, &numbers);
    writer.add_page_checksums(8 * SEVERAL_BLOCKS);
    let whole = writer.to_bytes();
    let first = whole.windows(8).position(|bytes| bytes == numbers[0].to_le_bytes()).unwrap();
    // The first and last items, and both sides of a page's edge.
    for damaged in [0, 511, 512, SEVERAL_BLOCKS - 1] {
        let mut bytes = whole.clone();
        bytes[first + 8 * damaged] ^= 1;
        let file = ModelFile::from_bytes(&bytes).unwrap();
        assert!(file.deferrable_array::<u64>("numbers", 1).is_err());
        let file = file.deferring();
        let array = file.deferrable_array::<u64>("numbers", 1).unwrap();
        assert_eq!(array.intact(1024..9000), Some(&numbers[1024..9000]));
        assert!(array.intact(SEVERAL_BLOCKS..SEVERAL_BLOCKS + 1).is_none() && file.check().is_ok());
        for start in 0..SEVERAL_BLOCKS - 1 {
            let is_hit = [start, start + 1].iter().any(|item| item / 512 == damaged / 512);
            if !is_hit || start.abs_diff(damaged) < 3 {
                assert_eq!(array.intact(start..start + 2), (!is_hit).then(|| &numbers[start..start + 2]));
            }
        }
        assert!(matches!(file.check(), Err(Error::Model(message)) if message.contains("section numbers")));
    }
}
