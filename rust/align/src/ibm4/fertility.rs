//! How many words each given word emits.

use super::factor::FERTILITIES;
use super::smoothing::{add, smoothed, sum};
use crate::forms::Form;

pub type Fertility = [f32; FERTILITIES];

/// Before any counts, most words are taken to emit one word, and few more than two.
const PRIOR: Fertility = [0.2, 0.65, 0.1, 0.03, 0.01, 0.005, 0.003, 0.002];
// These many pseudo-counts pull a frequency band's, a stem's and a word's distribution towards its back-off.
const BAND_SMOOTHING: f32 = 50.0;
const STEM_SMOOTHING: f32 = 80.0;
const WORD_SMOOTHING: f32 = 80.0;
/// There are this many frequency bands, each of words four times as frequent as the one before.
const BANDS: usize = 5;
/// This is the long stem's index among a word's forms.
const STEM_LEVEL: usize = 1;

/// Gives a row for each word, and a last one for unknown words. A word backs off to the other words with its
/// stem, and those back off to the words of its frequency band.
pub fn estimate(counts: &[Fertility], forms: &[Form]) -> Vec<Fertility> {
    let band =
        |counts: &Fertility| ((counts.iter().sum::<f32>() as u32).max(1).ilog(4) as usize).min(BANDS - 1);
    let stem = |form: &Form| form.ids[STEM_LEVEL] as usize;
    let mut bands = [[0.0; FERTILITIES]; BANDS];
    let mut stems = vec![[0.0; FERTILITIES]; forms.iter().map(|form| stem(form) + 1).max().unwrap_or(0)];
    for (counts, form) in counts.iter().zip(forms) {
        add(&mut bands[band(counts)], counts);
        add(&mut stems[stem(form)], counts);
    }
    let overall = smoothed(&sum(&bands), &PRIOR, BAND_SMOOTHING);
    let bands = bands.map(|counts| smoothed(&counts, &overall, BAND_SMOOTHING));
    let row = |(word, form): (usize, &Form)| {
        let own = counts.get(word).copied().unwrap_or_default();
        let others = std::array::from_fn(|size| (stems[stem(form)][size] - own[size]).max(0.0));
        smoothed(&own, &smoothed(&others, &bands[band(&own)], STEM_SMOOTHING), WORD_SMOOTHING)
    };
    forms.iter().enumerate().map(row).chain([bands[0]]).collect()
}
