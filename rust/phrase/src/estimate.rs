use serde::{Deserialize, Serialize};
use ssmt_base::{Chunk, Error, Link, Progress, Ragged, Result};

use crate::aligned::AlignedCorpus;
use crate::extract::{Instance, SourcePairs, pairs_per_token, same_phrase};
use crate::letters::WordParts;
use crate::lexical::token_scores;
use crate::marginals::TargetMarginals;
use crate::occurrences::{Annotations, Occurrences};
use crate::passes::{in_order, passes};
use crate::pruning::{Pruning, Redundancy};
use crate::scores::{LETTERS, SCORE_NAMES, UNATTESTED};
use crate::scoring::Scorer;
use crate::table::{PhraseTable, TablePart, TableWriter};

/// This is the longest phrase for which any pair's number of links fits in one byte.
pub const LONGEST_PHRASE: usize = 15;

/// Records are prefetched this many instances ahead of the scoring, to hide the cache misses.
const LOOKAHEAD: usize = 16;
const INSTANCES_PER_TASK: usize = 1 << 13;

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
    estimate_with(corpus, links, Evidence::default(), settings, progress)
}

/// Like [`estimate`], with the scores that `evidence` allows.
pub fn estimate_with(
    corpus: &Chunk,
    links: &Ragged<Link>,
    evidence: Evidence,
    settings: Settings,
    progress: &Progress,
) -> Result<PhraseTable> {
    write_pairs((corpus, links), evidence, settings, None, progress)?.finish(progress)
}

/// Like [`estimate_with`], for a table that is to be kept. It is much smaller, and its scores are rounded further.
pub fn estimate_packed(
    corpus: (&Chunk, &Ragged<Link>),
    evidence: Evidence,
    settings: Settings,
    pruning: Option<Pruning>,
    progress: &Progress,
) -> Result<PhraseTable> {
    write_pairs(corpus, evidence, settings, pruning, progress)?.finish_packed(progress)
}

fn write_pairs(
    (corpus, links): (&Chunk, &Ragged<Link>),
    evidence: Evidence,
    settings: Settings,
    pruning: Option<Pruning>,
    progress: &Progress,
) -> Result<TableWriter> {
    if !(1..=LONGEST_PHRASE).contains(&settings.max_length) {
        return Err(Error::Input(format!("the phrase length must be from 1 to {LONGEST_PHRASE}")));
    }
    check_order(links)?;
    let corpus = AlignedCorpus::new(corpus, links)?;
    progress.begin("extracting phrases", corpus.word_counts.iter().flatten().sum());
    let pairs_per_token = pairs_per_token(&corpus, settings.max_length, progress)?;
    let [by_source, by_target] = corpus.word_counts.each_ref().map(|counts| passes(counts, pairs_per_token));
    let marginals = TargetMarginals::count(&corpus, &by_target, settings.max_length, progress)?;
    let redundancy = pruning.map(|pruning| Redundancy::new(&corpus, pruning, progress)).transpose()?;
    let pairs = SourcePairs::new(&corpus, settings, redundancy, progress)?;
    let annotations = Annotations {
        scores: token_scores(&corpus, evidence.parts, progress)?,
        first_synthetic: evidence.first_synthetic.unwrap_or(usize::MAX),
    };
    let has_evidence = |&column: &usize| match column {
        LETTERS => evidence.parts.is_some(),
        UNATTESTED => evidence.first_synthetic.is_some(),
        _ => true,
    };
    let columns: Vec<_> = (0..SCORE_NAMES.len()).filter(has_evidence).collect();
    let mut writer = TableWriter::new(columns.iter().map(|&at| SCORE_NAMES[at].into()).collect());
    let mut occurrences = Occurrences::default();
    for pass in by_source {
        occurrences.gather(&corpus, &pass.words, (&pairs, &annotations), progress)?;
        let score = |instances: &[Instance]| {
            let (mut part, mut ahead) = (TablePart::default(), instances.iter().skip(LOOKAHEAD));
            let mut scorer = Scorer::new(
                &occurrences,
                &marginals,
                &columns,
                settings.translations_kept,
                pruning.is_some(),
            );
            for phrase in instances.chunk_by(same_phrase) {
                ahead.by_ref().take(phrase.len()).for_each(|instance| occurrences.prefetch(instance));
                scorer.score(phrase, &mut part);
                progress.check()?;
            }
            Ok(part)
        };
        in_order(tasks(&occurrences.instances), score, |part| writer.add(part))?;
        progress.advance(pass.tokens)?;
    }
    Ok(writer)
}

/// Cuts sorted instances into runs of whole source phrases.
fn tasks(mut instances: &[Instance]) -> impl Iterator<Item = &[Instance]> {
    std::iter::from_fn(move || {
        let least = instances.len().min(INSTANCES_PER_TASK);
        let last = instances[..least].last()?;
        instances
            .split_off(..least + instances[least..].partition_point(|instance| same_phrase(instance, last)))
    })
}
