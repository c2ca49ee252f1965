//! Monolingual text in a model's word ids.

use std::cmp::Reverse;
use std::sync::Arc;

use rayon::prelude::*;
use ssmt_base::{Ragged, UNKNOWN, Vocabulary, WordId, Words};
use ssmt_decode::Input;
use ssmt_text::CasingCounts;
use ssmt_translate::Translator;

/// Sides are 0 for the source and 1 for the target. A model that works on the text must descend from [`Self::model`].
pub struct MonolingualText {
    /// The model that was given, with the words of the text in its vocabularies, and their casing.
    pub model: Translator,
    pub sentences: [Ragged<WordId>; 2],
    pub(crate) source_lines: Vec<String>,
    /// By side and word, the id that the same string has on the other side, where it stands for a copied word.
    pub(crate) copies: [Vec<WordId>; 2],
}

/// New words are numbered by frequency, so that their order tells nothing of the text.
fn encode(known: &mut Vocabulary, lines: &[&str], split: impl Fn(&str, &mut Words) + Sync) -> Ragged<WordId> {
    let mut words = Vocabulary::default();
    let mut text = words.encode(lines, |line, words| split(line, words));
    let counts = text.word_counts(words.len());
    let mut order: Vec<_> = (0..words.len() as WordId).collect();
    order.par_sort_unstable_by_key(|&word| (Reverse(counts[word as usize]), &words[word]));
    let mut ids = vec![UNKNOWN; words.len()];
    order.into_iter().for_each(|word| ids[word as usize] = known.intern(&words[word]));
    text.items_mut().iter_mut().for_each(|word| *word = ids[*word as usize]);
    text
}

impl MonolingualText {
    pub fn new(model: &Translator, [sources, targets]: [&[&str]; 2]) -> Self {
        let tokenizer = model.tokenizer;
        let (mut source_words, mut target_words) =
            ((*model.source_words).clone(), (*model.target_words).clone());
        let source = encode(&mut source_words, sources, |line, words| tokenizer.source_words(line, words));
        let target = encode(&mut target_words, targets, |line, words| tokenizer.target_words(line, words));
        encode(&mut target_words, sources, |line, words| {
            tokenizer.tokens(line).iter().for_each(|token| words.push(&tokenizer.copied_word(line, token)));
        });
        let used = target.word_counts(target_words.len());
        let back = target_words
            .iter()
            .zip(used)
            .map(|(word, used)| if used > 0 { source_words.intern(word) } else { UNKNOWN });
        let back = back.collect();
        let copies = [source_words.iter().map(|word| target_words.intern(word)).collect(), back];
        let mut casing = CasingCounts::default();
        casing.observe(tokenizer, targets);
        let mut extended = model.clone();
        extended.source_words = Arc::new(source_words);
        extended.extend_target_words(Arc::new(target_words));
        extended.recaser = Arc::new(model.recaser.extended_by(&casing.finish()));
        let source_lines = sources.iter().map(|&line| line.into()).collect();
        Self { model: extended, sentences: [source, target], source_lines, copies }
    }

    /// The decoder's input for a sentence. Every word that the decoder can copy has an id in the vocabularies.
    pub fn input(&self, side: usize, row: usize) -> Input {
        if side == 0 {
            // Labels must not pass a related form's translation off as the word's own.
            let (input, _) = self.model.input(&self.source_lines[row], &self.model.target_words);
            return Input { related: Vec::new(), ..input };
        }
        let words = self.sentences[1][row].to_vec();
        let copies = words.iter().map(|&word| self.copies[1][word as usize]).collect();
        Input { words, copies, ..Input::default() }
    }

    pub fn inputs(&self, side: usize, rows: &[usize]) -> Vec<Input> {
        rows.par_iter().map(|&row| self.input(side, row)).collect()
    }

    /// Whether a model that translates from `side` has the text's word ids.
    pub fn shares_ids_with(&self, model: &Translator, side: usize) -> bool {
        let own = [&self.model.source_words, &self.model.target_words];
        model.source_words.extends(own[side]) && model.target_words.extends(own[1 - side])
    }

    pub fn rows(&self, side: usize, rows: &[usize]) -> Ragged<WordId> {
        rows.iter().map(|&row| self.sentences[side][row].iter().copied()).collect()
    }

    /// The share of these source sentences' words that no phrase table translates.
    pub fn out_of_vocabulary_rate(&self, rows: &[usize]) -> f64 {
        let text = self.rows(0, rows);
        let unknown = text.items().par_iter().filter(|&&word| !self.model.translates(word)).count();
        unknown as f64 / text.items().len().max(1) as f64
    }
}
