//! N-best lists of monolingual text, as word ids with their links.

use rayon::prelude::*;
use ssmt_base::{Chunk, Error, Link, Progress, Ragged, Result, WordId};
use ssmt_phrase::{Evidence, PhraseTable};
use ssmt_text::{Output, Renderer};
use ssmt_translate::{Translator, consensus, word_parts};
use ssmt_tune::{Candidate, Pool};

use crate::decoding::{List, Search, decode, unpack};
use crate::monolingual::MonolingualText;

#[derive(Default)]
pub struct NbestLists {
    /// The side that was translated, and which of its sentences.
    side: usize,
    rows: Vec<usize>,
    /// By sentence, the scores of its candidates, best first. The other fields have a row for each candidate.
    pub scores: Ragged<f64>,
    pub words: Ragged<WordId>,
    links: Ragged<Link>,
}

impl NbestLists {
    /// Translates the rows. For the target side, `model` is a reversed one.
    pub fn new(
        text: &MonolingualText,
        model: &Translator,
        (side, rows): (usize, Vec<usize>),
        search: Search,
        progress: &Progress,
    ) -> Result<Self> {
        progress.begin(["translating", "translating back"][side], rows.len());
        let lists = decode(model, &text.inputs(side, &rows), search, progress)?;
        let mut all = Self { side, rows, ..Self::default() };
        all.extend(lists);
        Ok(all)
    }

    /// Joins the lists that [`crate::decode_packed`] made of consecutive batches of the rows.
    pub fn joined<'a>(
        (side, rows): (usize, Vec<usize>),
        parts: impl Iterator<Item = &'a [u8]>,
        progress: &Progress,
    ) -> Result<Self> {
        let mut all = Self { side, rows, ..Self::default() };
        for part in parts {
            all.extend(unpack(part)?);
            progress.check()?;
        }
        if all.scores.len() != all.rows.len() {
            return Err(Error::Input("the workers must send an n-best list for each sentence".into()));
        }
        Ok(all)
    }

    fn extend(&mut self, lists: Vec<List>) {
        for list in lists {
            self.scores.push(list.iter().map(|candidate| candidate.0));
            for (_, words, links) in list {
                self.words.push(words);
                self.links.push(links);
            }
        }
    }

    fn check(&self, values: &[f64]) -> Result<()> {
        if values.len() == self.words.len() && values.iter().all(|value| (0.0..f64::INFINITY).contains(value))
        {
            return Ok(());
        }
        Err(Error::Input(format!(
            "give a finite number, 0 or more, for each of the {} candidates",
            self.words.len()
        )))
    }

    /// Each candidate's agreement with its list, given each candidate's probability.
    pub fn consensus(&self, probabilities: &[f64], progress: &Progress) -> Result<Vec<f64>> {
        self.check(probabilities)?;
        let of = |sentence| {
            let range = self.scores.range(sentence);
            progress.check()?;
            Ok(consensus(range.clone().map(|at| &self.words[at]), &probabilities[range]))
        };
        Ok((0..self.scores.len()).into_par_iter().map(of).collect::<Result<Vec<_>>>()?.concat())
    }

    /// For each candidate, a hash of its sentence's row and its words, by which two rounds' lists are compared.
    pub fn keys(&self) -> Vec<u64> {
        let key = |row: usize, at| {
            let words = [row as WordId].into_iter().chain(self.words[at].iter().copied());
            words.fold(ssmt_phrase::EMPTY_HASH, ssmt_phrase::extend_hash)
        };
        let rows = self.rows.iter().enumerate();
        rows.flat_map(|(sentence, &row)| self.scores.range(sentence).map(move |at| key(row, at))).collect()
    }

    /// The corpus BLEU of the best candidates, from 0 to 100.
    pub fn bleu(&self, references: &Ragged<WordId>) -> f64 {
        let references: Vec<_> = references.iter().map(|words| vec![words.to_vec()]).collect();
        let best = |sentence| {
            vec![Candidate { words: &self.words[self.scores.range(sentence).start], features: &[0.0] }]
        };
        Pool::new(&references, Ragged::default(), 1)
            .add(&(0..self.scores.len()).map(best).collect::<Vec<_>>())
            .bleu
    }

    /// A candidate as a line. `model` is the one that made it.
    pub fn text(&self, text: &MonolingualText, model: &Translator, at: usize) -> String {
        let words = self.words[at].iter().map(|&word| &model.target_words[word]);
        if self.side == 1 {
            return words.collect::<Vec<_>>().join(" ");
        }
        let row = self.rows[self.scores.offsets().partition_point(|&start| start <= at) - 1];
        let line = &text.source_lines[row];
        let (input, tokens) = model.input(line, &model.target_words);
        let mut output: Vec<_> = words.map(Output::Word).collect();
        for [from, to] in self.links[at].iter().map(|link| link.map(|end| end as usize)) {
            if self.words[at][to] == input.copies[from] {
                output[to] = Output::Copy(from);
            }
        }
        Renderer::new(model.tokenizer, &model.recaser, line, &tokens).render(&output, &self.links[at])
    }

    /// The phrase pairs of the candidates, from source to target. Each counts as often as its weight says.
    /// `model` is the one that made them.
    pub fn phrases(
        &self,
        text: &MonolingualText,
        weights: &[f64],
        model: &Translator,
        progress: &Progress,
    ) -> Result<PhraseTable> {
        self.check(weights)?;
        let (mut pairs, mut links) = (Chunk::default(), Ragged::default());
        for (sentence, &row) in self.rows.iter().enumerate() {
            for at in self.scores.range(sentence).filter(|&at| weights[at] > 0.0) {
                let sides = [&text.sentences[self.side][row], &self.words[at]];
                pairs.source.push(sides[self.side].iter().copied());
                pairs.target.push(sides[1 - self.side].iter().copied());
                pairs.weights.push(weights[at] as f32);
                let mut turned: Vec<_> =
                    self.links[at].iter().map(|link| [link[self.side], link[1 - self.side]]).collect();
                turned.sort_unstable();
                turned.dedup();
                links.push(turned);
            }
        }
        let words = [&*model.source_words, &*model.target_words];
        let parts =
            text.model.word_scores.as_ref().map(|_| word_parts([words[self.side], words[1 - self.side]]));
        let evidence = Evidence { parts: parts.as_ref(), first_synthetic: None };
        // A model's own omissions are no evidence that a word can be left out.
        let settings = ssmt_phrase::Settings { has_omissions: false, ..model.phrase_settings };
        ssmt_phrase::estimate_with(&pairs, &links, evidence, settings, progress)
    }
}
