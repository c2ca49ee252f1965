//! Monolingual text in a model's word ids.

use std::cmp::Reverse;
use std::sync::Arc;

use rayon::prelude::*;
use ssmt_base::{Progress, Ragged, Result, UNKNOWN, Vocabulary, WordId, Words};
use ssmt_decode::Input;
use ssmt_induce::{Capitals, Clue, Material};
use ssmt_phrase::PhraseTable;
use ssmt_text::{CasingCounts, Output, Renderer};
use ssmt_translate::Translator;

/// A source word, its occurrences, and its induced translations with the chance that each is right.
pub type Word = (String, usize, Vec<(String, f32)>);

/// Sides are 0 for the source and 1 for the target. Models that work on the texts descend from [`Self::model`].
pub struct Texts {
    /// The model that was given, with the words of the texts in its vocabularies, and their casing.
    pub model: Translator,
    pub sentences: [Ragged<WordId>; 2],
    pub(crate) source_lines: Vec<String>,
    /// By side and word, the word of the other side that spells it.
    copies: [Vec<WordId>; 2],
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

/// Target words as they would stand in a line.
pub(crate) fn spell(model: &Translator, words: impl Iterator<Item = WordId>) -> String {
    let output: Vec<_> = words.map(|word| Output::Word(&model.target_words[word])).collect();
    Renderer::new(model.tokenizer, &Default::default(), "", &[]).render(&output, &[])
}

impl Texts {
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
        (extended.source_words, extended.target_words) = (Arc::new(source_words), Arc::new(target_words));
        extended.recaser = Arc::new(model.recaser.extended_by(&casing.finish()));
        let source_lines = sources.iter().map(|&line| line.into()).collect();
        Self { model: extended, sentences: [source, target], source_lines, copies }
    }

    /// Every word that it can copy has an id in the vocabularies.
    pub fn input(&self, side: usize, row: usize) -> Input {
        if side == 0 {
            return self.model.input(&self.source_lines[row], &self.model.target_words).0;
        }
        let words = self.sentences[1][row].to_vec();
        let copies = words.iter().map(|&word| self.copies[1][word as usize]).collect();
        Input { words, copies, ..Input::default() }
    }

    pub fn inputs(&self, side: usize, rows: &[usize]) -> Vec<Input> {
        rows.par_iter().map(|&row| self.input(side, row)).collect()
    }

    /// Whether a model that translates from `side` has the texts' word ids.
    pub fn suits(&self, model: &Translator, side: usize) -> bool {
        let own = [&self.model.source_words, &self.model.target_words];
        model.source_words.extends(own[side]) && model.target_words.extends(own[1 - side])
    }

    pub fn rows(&self, side: usize, rows: &[usize]) -> Ragged<WordId> {
        rows.iter().map(|&row| self.sentences[side][row].iter().copied()).collect()
    }

    /// The share of these source sentences' words that the model lacks, and the share that it could expect to
    /// lack in text like its corpus: that of the words seen once (Good 1953).
    pub fn unknown_shares(&self, rows: &[usize]) -> (f64, f64) {
        let count = |word| {
            self.model.tables.iter().find_map(|(_, table)| table.find(&[word])).map(|phrase| phrase.count)
        };
        let counts: Vec<_> = (0..self.model.source_words.len() as WordId).map(count).collect();
        let text = self.rows(0, rows);
        let unknown = text.items().iter().filter(|&&word| counts[word as usize].is_none()).count();
        let once = counts.iter().filter(|&&count| count == Some(1.0)).count();
        let total: f64 = counts.iter().flatten().map(|&count| f64::from(count)).sum();
        (unknown as f64 / text.items().len().max(1) as f64, once as f64 / total.max(1.0))
    }

    fn capitals(&self, words: usize) -> Vec<Capitals> {
        let mut capitals = vec![Capitals::default(); words];
        for (line, words) in self.source_lines.iter().zip(self.sentences[0].iter()) {
            let mut starts = true;
            for (token, &word) in self.model.tokenizer.tokens(line).into_iter().zip(words) {
                let (text, counts) = (&line[token.bytes], &mut capitals[word as usize]);
                counts.inside[0] += u32::from(!starts);
                counts.inside[1] += u32::from(!starts && text.starts_with(char::is_uppercase));
                counts.inner +=
                    u32::from(text.split('-').any(|part| part.chars().skip(1).any(char::is_uppercase)));
                counts.altered += u32::from(text != &self.model.source_words[word]);
                starts =
                    text.ends_with(['.', '!', '?', ':']) || starts && !text.contains(char::is_alphanumeric);
            }
        }
        capitals
    }

    fn with_material<T>(&self, model: &Translator, work: impl FnOnce(&Material) -> T) -> T {
        // Later source words, which retraining can add, are not in the text.
        let words = [&*self.model.source_words, &*model.target_words];
        work(&Material::new(
            words,
            self.sentences.each_ref(),
            &self.copies[0],
            &self.capitals(words[0].len()),
        ))
    }

    /// Gives `model` with the target words that were coined, a table of the induced translations, and a list of them.
    pub fn induce(
        &self,
        model: &Translator,
        clues: &[Clue],
        seed: u64,
        progress: &Progress,
    ) -> Result<(Translator, PhraseTable, Vec<Word>)> {
        let induce =
            |material: &Material| ssmt_induce::induce(&model.tables[0].1, material, clues, seed, progress);
        let induced = self.with_material(model, induce)?;
        let mut model = model.clone();
        model.target_words = Arc::new(induced.target_words);
        let counts = self.sentences[0].word_counts(model.source_words.len());
        let words = induced.learned.iter().filter_map(|learned| {
            let (word, copy) = (learned.word, self.copies[0][learned.word as usize]);
            learned.terms().find(|term| term.0 != [copy])?;
            let terms = learned.terms().map(|(term, chance)| (spell(&model, term.iter().copied()), chance));
            Some((model.source_words[word].into(), counts[word as usize], terms.collect()))
        });
        let words = words.collect();
        Ok((model, induced.table, words))
    }
}
