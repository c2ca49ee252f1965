//! Finds the paragraphs and sentences of running text, with no list of any language's abbreviations.
//!
//! A false end costs little here, since the aligner joins sentences again, but it cannot mend a missed one.

mod breaks;
mod paragraphs;
mod usage;

use rayon::prelude::*;

use self::usage::Usage;

#[derive(Clone, Debug, PartialEq)]
pub struct Sentence {
    pub text: String,
    pub ends_paragraph: bool,
}

/// The sentences of documents in one language, which are each given as lines.
pub fn sentences(documents: &[Vec<&str>]) -> Vec<Vec<Sentence>> {
    let usage = Usage::of(documents);
    let of_paragraph = |paragraph: &String| {
        let texts = breaks::split(paragraph, &usage);
        let sentence = |(index, text): (usize, &&str)| Sentence {
            text: (*text).into(),
            ends_paragraph: index + 1 == texts.len(),
        };
        texts.iter().enumerate().map(sentence).collect::<Vec<_>>()
    };
    let of_document =
        |lines: &Vec<&str>| paragraphs::of(lines, &usage).par_iter().flat_map_iter(of_paragraph).collect();
    documents.par_iter().map(of_document).collect()
}
