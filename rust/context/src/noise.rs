//! Noise samples for noise-contrastive estimation, drawn from the outcomes that occur elsewhere in the corpus.

use std::ops::Range;

use rand::seq::SliceRandom;
use rand_pcg::Pcg64;

/// This many noise outcomes are drawn for each true one. Training time grows with it.
pub const DRAWS: usize = 6;

/// Each group's outcomes are shuffled once and then read in a cycle. Unlike random draws, that stays in the cache.
pub struct Noise {
    outcomes: Vec<u16>,
    /// For each group, its range in `outcomes` and the index of the next draw.
    groups: Vec<(Range<usize>, usize)>,
}

impl Noise {
    /// Each event is a group number, which must be below `groups`, with an outcome.
    pub fn new(events: impl Iterator<Item = (usize, u16)> + Clone, groups: usize, rng: &mut Pcg64) -> Self {
        let mut sizes = vec![0; groups];
        events.clone().for_each(|(group, _)| sizes[group] += 1);
        let mut end = 0;
        let place = |size| {
            end += size;
            (end - size..end, end)
        };
        let mut groups: Vec<_> = sizes.into_iter().map(place).collect();
        let mut outcomes = vec![0; end];
        for (group, outcome) in events {
            groups[group].1 -= 1;
            outcomes[groups[group].1] = outcome;
        }
        groups.iter().for_each(|(range, _)| outcomes[range.clone()].shuffle(rng));
        Self { outcomes, groups }
    }

    /// Draws the noise for `truth`, which must be one of the group's outcomes.
    #[inline(always)]
    pub fn sample(&mut self, group: usize, truth: u16) -> Sample {
        let (range, next) = &mut self.groups[group];
        let mut sample = Sample { outcomes: [truth; DRAWS + 1], draws: [0; DRAWS + 1], len: 1 };
        for _ in 0..DRAWS {
            let outcome = self.outcomes[*next];
            *next = if *next + 1 == range.end { range.start } else { *next + 1 };
            sample.outcomes[sample.len] = outcome;
            // Finds the outcome among the earlier ones without a branch, which could not be predicted.
            let earlier = (0..).zip(sample.outcomes);
            let equal = earlier.fold(0_u32, |bits, (at, old)| bits | u32::from(old == outcome) << at);
            let place = equal.trailing_zeros() as usize;
            sample.draws[place] += 1;
            sample.len += usize::from(place == sample.len);
        }
        sample
    }
}

/// Distinct outcomes, the true one first, and how often each was drawn as noise.
#[derive(Clone, Copy, Default)]
pub struct Sample {
    pub outcomes: [u16; DRAWS + 1],
    pub draws: [u8; DRAWS + 1],
    pub len: usize,
}
