//! Whether two documents are translations at all.
//!
//! Given unrelated documents, the search still finds some matches by chance, and then learns from them. They are
//! both doubtful and scattered, whereas a free translation's are only doubtful and an abridged one's only scattered.

use crate::bead::Bead;

/// Shorter documents have too few beads to judge by.
const FEWEST_SENTENCES: usize = 10;
const LEAST_MEAN_PROBABILITY: f32 = 0.85;
/// For each sentence of the shorter document, so many matches are expected to be right together with the next bead.
const LEAST_CONTINUITY: f32 = 0.35;
/// So many may be lacking, since a short translation has little to learn from.
const CONTINUITY_SLACK: f32 = 2.0;
/// Chance matches this share of the sentences, so that many count against the mean.
const CHANCE_SHARE: f32 = 0.02;

/// `beads` are those of a whole pair of documents, with their probabilities.
pub fn are_translations(beads: &[(Bead, f32)]) -> bool {
    let sizes = [0, 1].map(|side| beads.iter().map(|(bead, _)| bead.0[side].len()).sum::<usize>());
    let shorter = sizes[0].min(sizes[1]);
    let of_match = |(bead, probability): &(Bead, f32)| if bead.is_gap() { 0.0 } else { *probability };
    let matches =
        beads.iter().filter(|(bead, _)| !bead.is_gap()).count() as f32 + CHANCE_SHARE * shorter as f32;
    let continued: f32 = beads.windows(2).map(|two| of_match(&two[0]) * of_match(&two[1])).sum();
    shorter < FEWEST_SENTENCES
        || beads.iter().map(of_match).sum::<f32>() >= LEAST_MEAN_PROBABILITY * matches
        || continued + CONTINUITY_SLACK >= LEAST_CONTINUITY * shorter as f32
}
