//! Trains the two networks on word-aligned text. Each trains on one thread, so that the result is reproducible.

use fearless_simd::{Level, dispatch};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use ssmt_base::{Link, Progress, Ragged, Result, UNKNOWN, WordId};

use crate::aligned_words::AlignedWords;
use crate::jump_smoothing::JumpSmoothing;
use crate::learning::Learner;
use crate::model::{ContextModel, JUMP_OUTCOMES, arrival, choice_outcome, departure};
use crate::network::{Network, Window};
use crate::noise::{Noise, Sample};
use crate::symbols::{Frequent, Symbols};

/// Words get their own embeddings from these counts on. The caps bound the model's size and keep symbols in 16 bits.
const SOURCE_WORDS: Frequent = Frequent { least_count: 8, most: 12_000 };
const TARGET_WORDS: Frequent = Frequent { least_count: 3, most: 20_000 };
/// Each network trains on at most this many source words over all passes, since more gain little.
const MOST_CHOICES: usize = 30_000_000;
const MOST_JUMPS: usize = 12_000_000;
/// The learning rates decay linearly to this share of their first values.
const FINAL_DECAY: f32 = 0.1;
/// A singleton is replaced by the unknown word this often, so that the networks learn how unknown words behave.
const UNKNOWN_SHARE: f64 = 0.5;
const NO_EVENT: u16 = u16::MAX;

/// Source words, target words and their links, in any order.
pub type LinkedPair<'a> = (&'a [WordId], &'a [WordId], &'a [Link]);

impl ContextModel {
    /// Links must lie within their sentences. `classes` has each side's word classes, indexed by word id.
    pub fn train(
        pairs: &[LinkedPair],
        classes: [&[u32]; 2],
        passes: usize,
        progress: &Progress,
    ) -> Result<Self> {
        let pairs: Vec<_> = pairs.iter().copied().filter(|pair| !pair.2.is_empty()).collect();
        let counts = [0, 1].map(|side| {
            let mut counts = vec![0; classes[side].len()];
            pairs.iter().flat_map(|pair| [pair.0, pair.1][side]).for_each(|&word| counts[word as usize] += 1);
            counts
        });
        let source = Symbols::new(classes[0], &counts[0], SOURCE_WORDS);
        let target = Symbols::new(classes[1], &counts[1], TARGET_WORDS);
        let choices = Task {
            symbols: &source,
            counts: &counts[0],
            outcomes: target.len(),
            passes,
            most_words: MOST_CHOICES,
            is_noise_by_word: true,
        };
        let label_choices = |aligned: &AlignedWords, events: &mut [[u16; 1]]| {
            for word in aligned.all() {
                events[word.position as usize] = [choice_outcome(&target, word.translation()) as u16];
            }
        };
        let jumps =
            Task { outcomes: JUMP_OUTCOMES, most_words: MOST_JUMPS, is_noise_by_word: false, ..choices };
        let (choices, jumps) = rayon::join(
            || choices.train(&pairs, label_choices, progress),
            || jumps.train(&pairs, label_jumps, progress),
        );
        let ((choices, _), (jumps, jump_counts)) = (choices?, jumps?);
        let singletons = counts[0].iter().filter(|&&count| count == 1).count();
        let jump_smoothing = JumpSmoothing::new(&jump_counts, singletons);
        Ok(Self { choices, jumps, jump_smoothing, source, target })
    }
}

fn label_jumps(aligned: &AlignedWords, events: &mut [[u16; 2]]) {
    let mut from = 0;
    for to in aligned.path().chain([events.len() as u32]) {
        if let Some(left) = events.get_mut((from as usize).wrapping_sub(1)) {
            left[0] = departure(from, to) as u16;
        }
        if let Some(reached) = events.get_mut(to as usize) {
            reached[1] = arrival(from, to) as u16;
        }
        from = to + 1;
    }
}

/// The settings for training one network.
#[derive(Clone, Copy)]
struct Task<'a> {
    symbols: &'a Symbols,
    /// The corpus count of each source word.
    counts: &'a [usize],
    outcomes: usize,
    passes: usize,
    most_words: usize,
    /// Whether noise is drawn from the outcomes of the same source word, and not from those of all words.
    is_noise_by_word: bool,
}

impl Task<'_> {
    /// `label` sets `KINDS` outcomes for each word of a sentence. Returns the network and the count of each outcome.
    fn train<const KINDS: usize>(
        self,
        pairs: &[LinkedPair],
        label: impl Fn(&AlignedWords, &mut [[u16; KINDS]]),
        progress: &Progress,
    ) -> Result<(Network, Vec<usize>)> {
        let (mut aligned, mut events) = (AlignedWords::default(), Ragged::default());
        for (index, &(source, target, links)) in pairs.iter().enumerate() {
            aligned.fill(0..source.len() as u32, target, links.iter().copied());
            events.push(source.iter().map(|_| [NO_EVENT; KINDS]));
            label(&aligned, events.row_mut(index));
            progress.check()?;
        }
        let rng = &mut Pcg64::seed_from_u64(0);
        let group = |word: WordId| if self.is_noise_by_word { word as usize } else { 0 };
        let mut noises: [_; KINDS] = std::array::from_fn(|kind| {
            let all = pairs.iter().flat_map(|pair| pair.0).zip(events.items());
            let all =
                all.map(|(&word, events)| (group(word), events[kind])).filter(|event| event.1 != NO_EVENT);
            Noise::new(all, group(self.counts.len() as WordId) + 1, rng)
        });
        let mut learner = Learner::new(self.symbols, self.outcomes, rng);
        let (level, mut seen, mut examples) = (Level::new(), Vec::new(), Vec::new());
        let schedule = self.schedule(pairs.len(), events.items().len(), rng);
        for (done, &index) in schedule.iter().enumerate() {
            let words = pairs[index].0;
            let shown = |&word: &WordId| {
                if self.counts[word as usize] == 1 && rng.random_bool(UNKNOWN_SHARE) { UNKNOWN } else { word }
            };
            seen.clear();
            seen.extend(words.iter().map(shown));
            examples.clear();
            for (position, events) in
                events[index].iter().enumerate().filter(|(_, events)| events[0] != NO_EVENT)
            {
                let samples: [Sample; KINDS] =
                    std::array::from_fn(|kind| noises[kind].sample(group(words[position]), events[kind]));
                examples.push((Window::around(self.symbols, &seen, position), samples));
            }
            let decay = 1.0 - (1.0 - FINAL_DECAY) * done as f32 / schedule.len() as f32;
            dispatch!(level, simd => {
                for (at, (window, samples)) in examples.iter().enumerate() {
                    if let Some((window, samples)) = examples.get(at + 1) {
                        learner.prefetch(window, samples);
                    }
                    learner.learn(simd, window, samples, decay);
                }
            });
            progress.check()?;
        }
        let mut counts = vec![0; self.outcomes];
        let outcomes = events.items().as_flattened().iter().filter(|&&outcome| outcome != NO_EVENT);
        outcomes.for_each(|&outcome| counts[usize::from(outcome)] += 1);
        Ok((learner.finish(), counts))
    }

    /// The sentences to learn from, in order.
    fn schedule(self, sentences: usize, words: usize, rng: &mut Pcg64) -> Vec<usize> {
        let mut schedule: Vec<_> = (0..self.passes).flat_map(|_| 0..sentences).collect();
        schedule.chunks_mut(sentences.max(1)).for_each(|pass| pass.shuffle(rng));
        schedule.truncate((self.most_words as f64 / words.max(1) as f64 * sentences as f64).ceil() as usize);
        schedule
    }
}
