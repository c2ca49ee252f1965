//! Scores each token of the corpus by the words that it is linked to.

use rustc_hash::FxHashMap;
use ssmt_base::{Progress, Result, UNKNOWN, WordId, memory};

use crate::aligned::{AlignedCorpus, Sentence};
use crate::letters::WordParts;

/// One side's scores, by position in its text.
pub struct TokenScores {
    /// The log probability of the word given those it links to. Every phrase pair holds all of a word's
    /// links, so a lexical weight is a sum of these.
    pub lexical: Vec<f32>,
    /// The highest of its links' values in [`crate::letters`]. It is empty on the source side, and without word parts.
    pub expected_letters: Vec<f32>,
}

pub fn token_scores(
    corpus: &AlignedCorpus,
    parts: Option<&WordParts>,
    progress: &Progress,
) -> Result<[TokenScores; 2]> {
    let (source, target) =
        memory::join(|| of_side(corpus, 0, None, progress), || of_side(corpus, 1, parts, progress));
    Ok([source?, target?])
}

/// The position and the word at this side's end of each link, and the word at the other end.
fn linked_words<'a>(sentence: &'a Sentence, side: usize) -> impl Iterator<Item = (usize, [WordId; 2])> + 'a {
    let words =
        move |link: &[u32; 2]| [side, 1 - side].map(|side| sentence.tokens[side][link[side] as usize].word);
    sentence.links.iter().map(move |link| (link[side] as usize, words(link)))
}

fn of_side(
    corpus: &AlignedCorpus,
    side: usize,
    parts: Option<&WordParts>,
    progress: &Progress,
) -> Result<TokenScores> {
    // An unaligned word counts as aligned to the null word, for which `UNKNOWN` stands.
    let mut counts: FxHashMap<[WordId; 2], f64> = FxHashMap::default();
    let (mut totals, mut null_total) = (vec![0.0; corpus.word_counts[1 - side].len()], 0.0);
    corpus.visit(0..corpus.len(), progress, |sentence| {
        let weight = f64::from(sentence.weight);
        for (_, words @ [_, given]) in linked_words(sentence, side) {
            *counts.entry(words).or_default() += weight;
            totals[given as usize] += weight;
        }
        for token in sentence.tokens[side].iter().filter(|token| !token.is_linked()) {
            *counts.entry([token.word, UNKNOWN]).or_default() += weight;
            null_total += weight;
        }
    })?;

    let (expected, tokens) = (parts.map(|parts| parts.expected(&counts)), corpus.texts[side].items().len());
    let mut scores = TokenScores {
        lexical: vec![0.0; tokens],
        expected_letters: vec![0.0; if expected.is_some() { tokens } else { 0 }],
    };
    let mut sums = Vec::new();
    corpus.visit(0..corpus.len(), progress, |sentence| {
        let (tokens, offset) = (&sentence.tokens[side], sentence.offsets[side]);
        sums.clear();
        sums.resize(tokens.len(), (0.0, 0.0));
        for (position, words @ [_, given]) in linked_words(sentence, side) {
            sums[position].0 += counts[&words] / totals[given as usize];
            sums[position].1 += 1.0;
            if let Some(&letters) = expected.as_ref().and_then(|expected| expected.get(&words)) {
                let highest = &mut scores.expected_letters[offset + position];
                *highest = highest.max(letters);
            }
        }
        for ((lexical, token), &(sum, links)) in scores.lexical[offset..].iter_mut().zip(tokens).zip(&sums) {
            let mean = if links > 0.0 { sum / links } else { counts[&[token.word, UNKNOWN]] / null_total };
            *lexical = (mean as f32).ln();
        }
    })?;
    Ok(scores)
}
