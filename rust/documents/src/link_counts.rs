//! Counts the links between the stems of sentence pairs.

use ssmt_align::{Alignment, Dictionary, Linking, Selection, Settings, Training};
use ssmt_base::{Chunk, Corpus, Link, Progress, Ragged, Result, WordId};

use crate::bead::Bead;
use crate::documents::Documents;

/// A source stem and a target stem, and how often they are linked.
pub type Count = ([WordId; 2], f32);

/// Less likely links are not counted.
const LEAST_POSTERIOR: f32 = 0.05;

/// The sorted counts of each weighted pair, from a word aligner that is trained on the pairs.
pub fn link_counts(
    documents: &Documents,
    dictionary: &Dictionary,
    pairs: &[(Bead, f32)],
    progress: &Progress,
) -> Result<Ragged<Count>> {
    if pairs.is_empty() {
        return Ok(Ragged::default());
    }
    let sides = &documents.sides;
    let [source, target] = [0, 1].map(|side| {
        let words = |(bead, _): &(Bead, f32)| {
            sides[side].sentences.items()[sides[side].tokens(&bead.0[side])].iter().copied()
        };
        pairs.iter().map(words).collect()
    });
    let mut corpus = Corpus::new(usize::MAX);
    (corpus.source_words, corpus.target_words) = (sides[0].words.clone(), sides[1].words.clone());
    corpus.push(Chunk { source, target, weights: pairs.iter().map(|&(_, weight)| weight).collect() })?;
    let training = Training {
        corpus: &corpus,
        settings: Settings::default(),
        dictionary,
        forced: &Ragged::default(),
        start: None,
        model_bytes: usize::MAX,
    };
    let aligner = training.run(progress)?;
    let linking = Linking { selection: Some(Selection::Posterior), threshold: Some(LEAST_POSTERIOR) };
    let linker = aligner.linker([&sides[0].words, &sides[1].words]);
    let alignments = linker.link(&*corpus.chunk(0)?, &Ragged::default(), linking, progress)?;
    let counts = |((bead, weight), alignment): (&(Bead, f32), Alignment)| {
        let stems = [0, 1].map(|side| sides[side].stems_of(&bead.0[side]));
        let count = |([i, j], posterior): (Link, f32)| {
            ([stems[0][i as usize], stems[1][j as usize]], posterior * weight)
        };
        let mut counts: Vec<_> = alignment.links.into_iter().map(count).collect();
        counts.sort_by_key(|&(stems, _)| stems);
        counts
            .chunk_by(|a, b| a.0 == b.0)
            .map(|same| (same[0].0, same.iter().map(|link| link.1).sum()))
            .collect::<Vec<_>>()
    };
    Ok(pairs.iter().zip(alignments).map(counts).collect())
}
