//! Gathers the occurrences of phrase pairs, each with all that scoring needs to know of it.
//!
//! Scoring takes the pairs in the order of their hashes. If it went back to the corpus for each of them, the whole corpus
//! would have to stay in memory.

use std::ops::Range;

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut, from_bytes};
use prefetch_index::prefetch_index;
use ssmt_base::{Progress, Result, WordId};

use crate::aligned::{AlignedCorpus, Sentence};
use crate::extract::{Instance, SourcePairs, sort};
use crate::lexical::TokenScores;
use crate::orientation::orientations;
use crate::pruning::is_loose;

const HEADER_CELLS: usize = size_of::<Header>() / size_of::<u32>();
const LINKS_PER_CELL: usize = 2;

/// Each array has the source first, except that of the orientations.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Header {
    pub lexical: [f32; 2],
    pub expected_letters: f32,
    pub lengths: [u8; 2],
    pub unlinked: [u8; 2],
    /// The pair's own orientation, and that of the pair after it.
    pub orientations: [u8; 2],
    links: u8,
    flags: u8,
}

impl Header {
    const LOOSE: u8 = 1;
    const SYNTHETIC: u8 = 2;

    /// See [`is_loose`].
    pub fn is_loose(&self) -> bool {
        self.flags & Self::LOOSE != 0
    }

    pub fn is_synthetic(&self) -> bool {
        self.flags & Self::SYNTHETIC != 0
    }
}

/// What describes an occurrence besides its sentence.
pub struct Annotations {
    pub scores: [TokenScores; 2],
    pub first_synthetic: usize,
}

#[derive(Default)]
pub struct Occurrences {
    pub instances: Vec<Instance>,
    /// In corpus order, each instance's header, source words, target words and links.
    records: Vec<u32>,
}

impl Occurrences {
    /// Replaces the contents with the pairs whose source starts with one of `words`, sorted.
    pub fn gather(
        &mut self,
        corpus: &AlignedCorpus,
        words: &Range<WordId>,
        (pairs, annotations): (&SourcePairs, &Annotations),
        progress: &Progress,
    ) -> Result<()> {
        self.instances.clear();
        self.records.clear();
        let find = |sentence: &Sentence, start, found: &mut Self| {
            pairs.starting_at(sentence, start, |spans| found.push(sentence, spans, annotations));
        };
        corpus.scan((0, words), progress, find, |found| self.append(&found))?;
        sort(&mut self.instances);
        Ok(())
    }

    fn push(&mut self, sentence: &Sentence, spans: [Range<usize>; 2], annotations: &Annotations) {
        let phrases = [0, 1].map(|side| &sentence.tokens[side][spans[side].clone()]);
        let sum = |side: usize, scores: &[f32]| {
            let offset = sentence.offsets[side];
            scores
                .get(offset + spans[side].start..offset + spans[side].end)
                .map_or(0.0, |own| own.iter().sum())
        };
        let links =
            &sentence.links[sentence.links.partition_point(|link| (link[0] as usize) < spans[0].start)..];
        let links = &links[..links.iter().take_while(|link| (link[0] as usize) < spans[0].end).count()];
        let header = Header {
            lexical: [0, 1].map(|side| sum(side, &annotations.scores[side].lexical)),
            expected_letters: sum(1, &annotations.scores[1].expected_letters),
            lengths: phrases.map(|phrase| phrase.len() as u8),
            unlinked: phrases.map(|phrase| phrase.iter().filter(|token| !token.is_linked()).count() as u8),
            orientations: orientations(sentence.seen_from(0), spans.clone())
                .map(|orientation| orientation as u8),
            links: links.len() as u8,
            flags: (Header::LOOSE * u8::from(is_loose(phrases[1])))
                | (Header::SYNTHETIC * u8::from(sentence.index >= annotations.first_synthetic)),
        };
        self.instances
            .push(Instance { record: self.records.len(), ..Instance::new(phrases, sentence.weight) });
        self.records.extend_from_slice(cast_slice(&[header]));
        phrases.iter().for_each(|phrase| self.records.extend(phrase.iter().map(|token| token.word)));
        self.records.extend(links.chunks(LINKS_PER_CELL).map(|links| {
            let mut cell = [0];
            for (stored, link) in cast_slice_mut::<u32, [u8; 2]>(&mut cell).iter_mut().zip(links) {
                *stored = [0, 1].map(|side| (link[side] as usize - spans[side].start) as u8);
            }
            cell[0]
        }));
    }

    fn append(&mut self, other: &Self) {
        let shifted =
            |instance: &Instance| Instance { record: instance.record + self.records.len(), ..*instance };
        self.instances.extend(other.instances.iter().map(shifted));
        self.records.extend_from_slice(&other.records);
    }

    #[inline]
    pub fn prefetch(&self, instance: &Instance) {
        prefetch_index(&self.records, instance.record);
        prefetch_index(&self.records, instance.record + 2 * HEADER_CELLS);
    }

    #[inline]
    pub fn header(&self, instance: &Instance) -> &Header {
        from_bytes(cast_slice(&self.records[instance.record..][..HEADER_CELLS]))
    }

    /// The words of both sides, and their links, which count from the start of each phrase.
    #[inline]
    pub fn words_and_links(&self, instance: &Instance) -> ([&[WordId]; 2], &[[u8; 2]]) {
        let header = self.header(instance);
        let (source, rest) =
            self.records[instance.record + HEADER_CELLS..].split_at(header.lengths[0].into());
        let (target, rest) = rest.split_at(header.lengths[1].into());
        ([source, target], &cast_slice(rest)[..header.links.into()])
    }
}
