use std::ops::Range;

use serde::{Deserialize, Serialize};
use ssmt_base::{Chunk, Error, Link, Progress, Ragged, Result};

use crate::aligned::AlignedCorpus;
use crate::extract::{add_omissions, instances_of, same_phrase};
use crate::letters::WordParts;
use crate::marginals::TargetMarginals;
use crate::pruning::{Pruning, Redundancy};
use crate::scores::{LETTERS, SCORE_NAMES, UNATTESTED};
use crate::scoring::Scorer;
use crate::table::{PhraseTable, TablePart, TableWriter};

/// This is the longest phrase for which any pair's number of links fits in one byte.
pub const LONGEST_PHRASE: usize = 15;

/// Sentences are prefetched this many instances ahead of the scoring, to hide the cache misses.
const LOOKAHEAD: usize = 8;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Settings {
    /// The most words in a phrase, on either side.
    pub max_length: usize,
    /// The most translations kept for a source phrase. A table can hold 65,535.
    pub translations_kept: usize,
    /// Whether a word that is often unlinked may be translated by nothing.
    #[serde(default)]
    pub has_omissions: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { max_length: 5, translations_kept: 30, has_omissions: false }
    }
}

/// What is known of a corpus besides its words and links. A table lacks the scores for which it had no evidence.
#[derive(Clone, Copy, Default)]
pub struct Evidence<'a> {
    pub parts: Option<&'a WordParts>,
    /// The pairs from this index on are machine translations or a dictionary's entries.
    pub first_synthetic: Option<usize>,
}

fn check_order(links: &Ragged<Link>) -> Result<()> {
    for (index, links) in links.iter().enumerate() {
        if let Some([i, j]) = links.windows(2).find(|pair| pair[0] >= pair[1]).map(|pair| pair[1]) {
            return Err(Error::Input(format!(
                "line {}: link {i}-{j} is repeated or out of order; sort the links and give each once",
                index + 1
            )));
        }
    }
    Ok(())
}

/// Extracts and scores the phrase pairs of a corpus. Each sentence pair's links must be sorted and distinct.
pub fn estimate(
    corpus: &Chunk,
    links: &Ragged<Link>,
    settings: Settings,
    progress: &Progress,
) -> Result<PhraseTable> {
    estimate_within(corpus, links, Evidence::default(), (settings, usize::MAX), progress)
}

/// Like [`estimate`], but records that take more than `memory_bytes` are kept in a temporary file.
pub fn estimate_within(
    corpus: &Chunk,
    links: &Ragged<Link>,
    evidence: Evidence,
    settings: (Settings, usize),
    progress: &Progress,
) -> Result<PhraseTable> {
    write_pairs((corpus, links), evidence, settings, None, progress)?.finish(progress)
}

/// Like [`estimate_within`], for a table that is to be kept. It is much smaller, and its scores are rounded further.
pub fn estimate_packed(
    corpus: (&Chunk, &Ragged<Link>),
    evidence: Evidence,
    (settings, memory_bytes): (Settings, usize),
    pruning: Option<Pruning>,
    progress: &Progress,
) -> Result<PhraseTable> {
    // Both forms are there at once, and the packed one has about a third of the size.
    let quarter = memory_bytes / 4;
    let writer = write_pairs(corpus, evidence, (settings, 3 * quarter), pruning, progress)?;
    writer.finish_packed(quarter, progress)
}

fn write_pairs(
    (corpus, links): (&Chunk, &Ragged<Link>),
    evidence: Evidence,
    (settings, memory_bytes): (Settings, usize),
    pruning: Option<Pruning>,
    progress: &Progress,
) -> Result<TableWriter> {
    if !(1..=LONGEST_PHRASE).contains(&settings.max_length) {
        return Err(Error::Input(format!("the phrase length must be from 1 to {LONGEST_PHRASE}")));
    }
    check_order(links)?;
    progress.begin("extracting phrases", corpus.source.items().len() + corpus.target.items().len());
    let corpus = AlignedCorpus::new(corpus, links, evidence, progress)?;
    let marginals = TargetMarginals::count(&corpus, settings.max_length, progress)?;
    let redundancy =
        pruning.map(|pruning| Redundancy::new(&corpus.sides[0], pruning, progress)).transpose()?;
    let has_evidence = |&column: &usize| match column {
        LETTERS => evidence.parts.is_some(),
        UNATTESTED => evidence.first_synthetic.is_some(),
        _ => true,
    };
    let columns: Vec<_> = (0..SCORE_NAMES.len()).filter(has_evidence).collect();
    let mut writer =
        TableWriter::new(columns.iter().map(|&at| SCORE_NAMES[at].into()).collect(), memory_bytes);
    let score = |words: Range<usize>| {
        let (mut instances, mut part) = (Vec::new(), TablePart::default());
        let mut scorer =
            Scorer::new(&corpus, &marginals, &columns, settings.translations_kept, pruning.is_some());
        for word in words {
            instances_of(
                &corpus,
                (0, word),
                (settings.max_length, redundancy.as_ref()),
                &mut instances,
                progress,
            )?;
            if settings.has_omissions {
                add_omissions(&corpus, word, &mut instances);
            }
            let mut ahead = instances.iter().skip(LOOKAHEAD);
            for phrase in instances.chunk_by(same_phrase) {
                ahead.by_ref().take(phrase.len()).for_each(|instance| corpus.prefetch(instance));
                scorer.score(phrase, &mut part);
                progress.check()?;
            }
        }
        Ok(part)
    };
    corpus.sides[0].for_word_groups(progress, score, |part| writer.add(part))?;
    Ok(writer)
}
