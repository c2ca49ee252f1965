//! Learned words as a phrase table, with the scores that parallel text might have given them.

use ssmt_base::{Progress, Result, WordId};
use ssmt_phrase::{Entry, PhraseTable, SCORE_NAMES, TableBuilder, TablePart};

use crate::choice::Learned;
use crate::frames::{Frames, Framing};
use crate::lexicon::Lexicon;
use crate::material::Material;
use crate::rendering::Rendering;

const FRAMES_PER_TERM: usize = 4;
const LEAST_FRAME_PROBABILITY: f32 = 0.03;
/// Each further word makes a term this much rarer than its rarest word.
const PHRASE_RARITY: f32 = 0.5;
/// Tuned weights trust inverse probabilities most, so those must carry the doubt about a guess.
const DOUBT_POWER: f32 = 1.5;

pub fn build(
    learned: &[Learned],
    material: &Material,
    lexicon: &Lexicon,
    renderings: &[Vec<Rendering>],
    progress: &Progress,
) -> Result<PhraseTable> {
    let frames = Frames::new(renderings, material.words[0], lexicon);
    let frequency = |side: usize, word: WordId| {
        let text = &material.occurrences[side];
        (text.count(word) + lexicon.count(side, word) + 0.5) / (text.total + lexicon.totals[side])
    };
    let mut part = TablePart::default();
    for &Learned { word, ref terms, count } in learned {
        let total: f32 = terms.iter().map(|term| term.1).sum();
        let mut entries = Vec::new();
        for &(term, chance) in terms {
            let rarest = term.words().iter().map(|&word| frequency(1, word)).fold(1.0, f32::min);
            let (own, target) =
                (frequency(0, word), rarest * PHRASE_RARITY.powi(term.words().len() as i32 - 1));
            let direct = (chance / total).ln();
            let inverse = (own / (own + target)).ln() + DOUBT_POWER * direct;
            let framings = frames.of(&material.words[0][word], term, FRAMES_PER_TERM).into_iter().enumerate();
            let likely = framings
                .filter(|(rank, framing)| *rank == 0 || framing.probability >= LEAST_FRAME_PROBABILITY);
            entries.extend(likely.map(|(_, framing)| (term, [inverse, direct], framing)));
        }
        part.begin_phrase(&[word], count, entries.len());
        for (term, [inverse, direct], Framing { frame: [before, after], probability, reordering, extras }) in
            entries
        {
            let words = [before.words(), term.words(), after.words()].concat();
            let links: Vec<_> =
                (0..term.words().len()).map(|at| [0, (before.words().len() + at) as u8]).collect();
            let framed = direct + probability.ln();
            let scores = [inverse, inverse + extras[0], framed, direct + extras[1], 1.0, 0.0, extras[2]];
            let count = count * framed.exp();
            let target_count = count / inverse.exp();
            part.push_translation(&Entry {
                words: &words,
                links: &links,
                scores: &scores,
                reordering,
                count,
                target_count,
            });
        }
        progress.check()?;
    }
    TableBuilder { score_names: SCORE_NAMES.map(String::from).into(), parts: vec![part] }.finish(progress)
}
