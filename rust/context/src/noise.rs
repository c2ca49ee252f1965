//! The outcomes that a true one is set against: those that the same word has elsewhere in the corpus.

use std::ops::Range;

use rand::seq::SliceRandom;
use rand_pcg::Pcg64;

pub const DRAWS: usize = 6;

/// The outcomes of each group in random order, dealt in a circle. Unlike random draws, that stays in the cache.
pub struct Noise {
    outcomes: Vec<u16>,
    /// By group, its part of `outcomes` and the next to be dealt.
    groups: Vec<(Range<usize>, usize)>,
}

impl Noise {
    /// `events` are groups below `groups`, each with an outcome.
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

    /// `truth` is one of the group's outcomes.
    #[inline(always)]
    pub fn contrast(&mut self, group: usize, truth: u16) -> Contrast {
        let (range, next) = &mut self.groups[group];
        let mut contrast = Contrast { outcomes: [truth; DRAWS + 1], draws: [0; DRAWS + 1], len: 1 };
        for _ in 0..DRAWS {
            let outcome = self.outcomes[*next];
            *next = if *next + 1 == range.end { range.start } else { *next + 1 };
            contrast.outcomes[contrast.len] = outcome;
            // Without a branch, which could not be predicted.
            let equal = (0..)
                .zip(contrast.outcomes)
                .fold(0_u32, |bits, (at, old)| bits | u32::from(old == outcome) << at);
            let place = equal.trailing_zeros() as usize;
            contrast.draws[place] += 1;
            contrast.len += usize::from(place == contrast.len);
        }
        contrast
    }
}

/// Distinct outcomes, the true one first, and how often each was drawn as noise.
#[derive(Clone, Copy, Default)]
pub struct Contrast {
    pub outcomes: [u16; DRAWS + 1],
    pub draws: [u8; DRAWS + 1],
    pub len: usize,
}
