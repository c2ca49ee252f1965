//! A dev set, and the n-best lists that tuning has gathered for it.

use serde::Deserialize;
use ssmt_base::{Error, Progress, Result};
use ssmt_decode::Input;
use ssmt_text::read_target;
use ssmt_tune::{Candidate, Pool, PoolUpdate};

use crate::translator::Translator;

#[derive(Clone, Copy, Deserialize, strum::VariantNames)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Optimizer {
    Risk,
    Mira,
    Mert,
}

pub struct Tuning {
    translator: Translator,
    inputs: Vec<Input>,
    pool: Pool,
}

impl Tuning {
    /// `references` holds, for each source line, its translations.
    pub fn new(translator: &Translator, sources: &[&str], references: &[Vec<&str>]) -> Result<Self> {
        if sources.len() != references.len() || references.iter().any(Vec::is_empty) {
            return Err(Error::Input("each development sentence needs a reference".into()));
        }
        // The references' own words get ids too, so that a copied word can match them.
        let mut words = (*translator.target_words).clone();
        let references: Vec<Vec<Vec<_>>> = (references.iter())
            .map(|lines| {
                let encoded =
                    words.encode(lines, |line, words| translator.tokenizer.target_words(line, words));
                encoded.iter().map(<[_]>::to_vec).collect()
            })
            .collect();
        words.encode(sources, |line, words| {
            let tokenizer = translator.tokenizer;
            tokenizer.tokens(line).iter().for_each(|token| words.push(&tokenizer.copied_word(line, token)));
        });
        let spellings = words.iter().map(|word| Vec::from_iter(read_target(word).0.chars().map(u32::from)));
        Ok(Self {
            translator: translator.clone(),
            inputs: sources.iter().map(|line| translator.input(line, &words).0).collect(),
            pool: Pool::new(&references, spellings.collect(), translator.weights.len()),
        })
    }

    /// Translates the set and adds its n-best lists to the pool.
    pub fn decode(
        &mut self,
        weights: &[f32],
        count: usize,
        beam: Option<usize>,
        progress: &Progress,
    ) -> Result<PoolUpdate> {
        progress.begin("tuning", self.inputs.len());
        let decoder = self.translator.decoder(weights, beam)?;
        let lists = decoder.decode_all(&self.inputs, count, progress, |_, derivations| derivations)?;
        let candidates: Vec<Vec<_>> = (lists.iter())
            .map(|list| {
                list.iter()
                    .map(|found| Candidate { words: &found.words, features: &found.features })
                    .collect()
            })
            .collect();
        Ok(self.pool.add(&candidates))
    }

    pub fn optimize(
        &self,
        optimizer: Optimizer,
        weights: &[f32],
        seed: u64,
        progress: &Progress,
    ) -> Result<Vec<f32>> {
        match optimizer {
            Optimizer::Risk => {
                ssmt_tune::minimum_risk(&self.pool, weights, &self.translator.weights, progress)
            }
            Optimizer::Mira => ssmt_tune::mira(&self.pool, weights, seed, progress),
            Optimizer::Mert => ssmt_tune::mert(&self.pool, weights, seed, progress),
        }
    }
}
