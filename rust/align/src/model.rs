use fearless_simd::{Level, dispatch};
use rayon::prelude::*;
use ssmt_base::{Chunk, Link, Progress, Ragged, Result, Vocabulary, WordId};

use crate::forms::Forms;
use crate::inference::{Inference, Parameters};
use crate::lexicon::Profile;
use crate::settings::Settings;

pub struct Aligner {
    pub(crate) settings: Settings,
    pub(crate) forms: [Forms; 2],
    pub(crate) parameters: Parameters,
}

impl Aligner {
    pub fn profiles(&self, words: [&Vocabulary; 2]) -> [Vec<Profile>; 2] {
        [0, 1].map(|side| {
            (0..words[side].len() as WordId)
                .into_par_iter()
                .map(|id| {
                    let form = self.forms[side].look_up(&words[side][id], &self.settings.stems);
                    self.parameters.lexicon.profile(side, form, &self.settings)
                })
                .collect()
        })
    }

    pub fn align(
        &self,
        profiles: &[Vec<Profile>; 2],
        chunk: &Chunk,
        threshold: f32,
        progress: &Progress,
    ) -> Result<Ragged<(Link, f32)>> {
        let level = Level::new();
        let settings = &self.settings;
        let rows: Vec<Vec<(Link, f32)>> = (0..chunk.len()).into_par_iter().map_init(Inference::default, |inference, index| {
            let pair = chunk.pair(index);
            let mut links = Vec::new();
            if pair.source.is_empty() || pair.target.is_empty() {
                return Ok(links);
            }
            let words = [(0, pair.source), (1, pair.target)]
                .map(|(side, ids)| ids.iter().map(|&id| &profiles[side][id as usize]).collect::<Vec<_>>());
            dispatch!(level, simd => {
                inference.run(simd, &self.parameters, settings, [&words[0], &words[1]], &[], (settings.final_rounds, settings.final_coupling));
                let both = inference.combine(simd, settings.mean, true);
                for row in 0..both.rows() {
                    both.above(simd, row, threshold, |column, p| links.push(([row as u32, column as u32], p)));
                }
            });
            progress.check()?;
            Ok(links)
        }).collect::<Result<_>>()?;
        Ok(rows.into_iter().collect())
    }
}
