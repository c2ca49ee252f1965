//! What is known of the two languages beforehand, from a dictionary or a trained aligner.

use ssmt_align::{Aligner, Dictionary, LINKS_PER_ENTRY, LinkCounts, Pruning, encode};
use ssmt_base::{Progress, Result, UNKNOWN, Vocabulary, WordId, Words};

use crate::documents::{Documents, stem};
use crate::link_counts::Count;

/// An aligner's rarer links would cost time and change nothing.
const PRUNING: Pruning = Pruning { top: None, min_count: 0.05, min_probability: 0.002 };

/// A term, its translation, and the number of links that they count as.
pub type Entry = ([String; 2], f32);

pub fn entries_of_dictionary(terms: [&[&str]; 2], weights: &[f32]) -> Vec<Entry> {
    let entry = |index: usize| (terms.map(|side| side[index].into()), LINKS_PER_ENTRY * weights[index]);
    (0..weights.len()).map(entry).collect()
}

pub fn entries_of_aligner(aligner: &Aligner, progress: &Progress) -> Result<Vec<Entry>> {
    let translations = LinkCounts::of_model(aligner, progress)?.finish();
    let of_word = |source: &str| {
        let entry = |(target, _, _, count): (&str, _, _, f64)| ([source.into(), target.into()], count as f32);
        translations.of(source, PRUNING).into_iter().map(entry).collect::<Vec<_>>()
    };
    Ok(translations.sources().into_iter().flat_map(of_word).collect())
}

#[derive(Default)]
pub struct Prior {
    /// The entries that may occur in the documents, for the word aligner.
    pub(crate) dictionary: Dictionary,
    pub(crate) counts: Vec<Count>,
    /// By side, stems and their occurrences. These include the links to words that the documents lack.
    pub(crate) occurrences: [Vec<(WordId, f32)>; 2],
}

impl Prior {
    /// Each list of entries may be in either direction. It is read in the one in which the documents have its words.
    pub fn new(documents: &Documents, lists: &[Vec<Entry>]) -> Self {
        let mut prior = Self::default();
        for entries in lists {
            let is_reversed =
                known_entries(documents, entries, true) > known_entries(documents, entries, false);
            prior.add(documents, entries, is_reversed);
        }
        prior
    }

    fn add(&mut self, documents: &Documents, entries: &[Entry], is_reversed: bool) {
        let mut usable = (<[Vec<&str>; 2]>::default(), Vec::new());
        let stems = [0, 1].map(|side| stems_of(documents, side, terms(entries, side, is_reversed)));
        for (index, (words, links)) in entries.iter().enumerate() {
            let stems = [0, 1].map(|side| &stems[side][index]);
            if stems.iter().any(|stems| stems.is_empty()) || *links <= 0.0 {
                continue;
            }
            for (stems, occurrences) in stems.iter().zip(&mut self.occurrences) {
                let known = stems.iter().filter(|&&stem| stem != UNKNOWN);
                occurrences.extend(known.map(|&stem| (stem, *links)));
            }
            if stems.iter().all(|stems| !stems.contains(&UNKNOWN)) {
                // Nothing says which word of a term goes with which, so they share the links evenly.
                let share = links / stems[0].len().max(stems[1].len()) as f32;
                self.counts
                    .extend(stems[0].iter().flat_map(|&a| stems[1].iter().map(move |&b| ([a, b], share))));
                (0..2).for_each(|side| usable.0[side].push(&words[side ^ usize::from(is_reversed)]));
                usable.1.push(links / LINKS_PER_ENTRY);
            }
        }
        let Dictionary { words, entries } = &mut self.dictionary;
        entries.append(encode(documents.tokenizer, words.each_mut(), [&usable.0[0], &usable.0[1]], usable.1));
    }
}

fn terms(entries: &[Entry], side: usize, is_reversed: bool) -> Vec<&str> {
    entries.iter().map(|(terms, _)| terms[side ^ usize::from(is_reversed)].as_str()).collect()
}

fn known_entries(documents: &Documents, entries: &[Entry], is_reversed: bool) -> usize {
    let is_known = |terms: &[String; 2], side: usize| {
        documents.sides[side].words.id(&terms[side ^ usize::from(is_reversed)].to_lowercase()) != UNKNOWN
    };
    entries.iter().map(|(terms, _)| (0..2).filter(|&side| is_known(terms, side)).count()).sum()
}

/// The stems of each term. Those that the documents lack are `UNKNOWN`.
fn stems_of(documents: &Documents, side: usize, terms: Vec<&str>) -> Vec<Vec<WordId>> {
    let (tokenizer, mut words) = (documents.tokenizer_of(side), Vocabulary::default());
    let encoded = words.encode(&terms, |term, out: &mut Words| tokenizer.source_words(term, out));
    let stems: Vec<_> = words.iter().map(|word| documents.stems.id(&stem(word))).collect();
    encoded.iter().map(|term| term.iter().map(|&word| stems[word as usize]).collect()).collect()
}
