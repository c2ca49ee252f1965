//! Estimates the translation and reordering probabilities of one source phrase from its occurrences.

use crate::extract::{Instance, count, same_pair};
use crate::marginals::{Marginal, TargetMarginals};
use crate::occurrences::Occurrences;
use crate::orientation::ORIENTATIONS;
use crate::scores::{PairStatistics, SCORES, pruning_score};
use crate::table::{Entry, Reordering, TablePart};

/// The prior over orientations, towards which a rare pair's distribution is smoothed.
pub const ORIENTATION_PRIOR: [f32; ORIENTATIONS] = [0.7, 0.08, 0.14, 0.08];
/// The prior counts as this many occurrences, so it matters only for rare pairs.
const ORIENTATION_SMOOTHING: f32 = 2.0;
/// About this many occurrences of a pair are read. More hardly change its lexical weights or orientations.
const OCCURRENCES_READ: usize = 500;

struct Candidate {
    instances: std::ops::Range<usize>,
    /// The occurrence with the likeliest links.
    best: Instance,
    count: f32,
    target_count: f32,
    probabilities: [f32; 4],
}

pub struct Scorer<'a> {
    occurrences: &'a Occurrences,
    marginals: &'a TargetMarginals,
    /// The table's scores, as indices into [`SCORES`].
    columns: &'a [usize],
    translations_kept: usize,
    is_pruned: bool,
    candidates: Vec<Candidate>,
}

fn sample(instances: &[Instance]) -> impl Iterator<Item = &Instance> {
    instances.iter().step_by(instances.len().div_ceil(OCCURRENCES_READ))
}

impl<'a> Scorer<'a> {
    pub fn new(
        occurrences: &'a Occurrences,
        marginals: &'a TargetMarginals,
        columns: &'a [usize],
        translations_kept: usize,
        is_pruned: bool,
    ) -> Self {
        Self { occurrences, marginals, columns, translations_kept, is_pruned, candidates: vec![] }
    }

    /// Kneser-Ney smoothing of phrase probabilities (Foster, Kuhn and Johnson 2006).
    fn log_probability(&self, pair_count: f32, given: Marginal, predicted: Marginal) -> f32 {
        let discount = self.marginals.discount;
        let discounted_mass = discount * given.partners.min(given.count);
        let back_off = (predicted.partners / self.marginals.distinct_pairs).min(1.0);
        ((pair_count - discount * pair_count.min(1.0) + discounted_mass * back_off) / given.count).ln()
    }

    pub fn score(&mut self, phrase: &[Instance], table: &mut TablePart) {
        let (occurrences, source) = (self.occurrences, Marginal::of(phrase));
        let mut candidates = std::mem::take(&mut self.candidates);
        candidates.clear();
        let mut start = 0;
        for pair in phrase.chunk_by(same_pair) {
            let lexical = |instance: &Instance| (occurrences.header(instance).lexical, *instance);
            // Ties go by the place in the corpus, since the order of occurrences depends on the other pairs.
            let ([inverse_lexical, direct_lexical], best) = (sample(pair).map(lexical))
                .max_by(|(a, first), (b, second)| {
                    (a[0] + a[1]).total_cmp(&(b[0] + b[1])).then(first.record.cmp(&second.record))
                })
                .expect("a pair has an occurrence");
            let count = count(pair);
            let target = match occurrences.words_and_links(&best).0[1].first() {
                Some(&first) => self.marginals.get(first, best.hashes[1], count),
                None => Marginal { count, partners: 1.0 },
            };
            let (inverse, direct) =
                (self.log_probability(count, target, source), self.log_probability(count, source, target));
            candidates.push(Candidate {
                instances: start..start + pair.len(),
                best,
                count,
                target_count: target.count,
                probabilities: [inverse, inverse_lexical, direct, direct_lexical],
            });
            start += pair.len();
        }
        candidates
            .sort_by(|a, b| pruning_score(&b.probabilities).total_cmp(&pruning_score(&a.probabilities)));
        candidates.truncate(self.translations_kept.min(u16::MAX.into()));
        let ([words, _], _) = occurrences.words_and_links(&phrase[0]);
        if self.is_pruned && words.len() > 1 {
            let is_dropped =
                |pair: &mut Candidate| pair.instances.len() == 1 && occurrences.header(&pair.best).is_loose();
            candidates.extract_if(candidates.len().min(1).., is_dropped).for_each(drop);
        }

        table.begin_phrase(words, source.count, candidates.len());
        for candidate in &candidates {
            self.write(candidate, &phrase[candidate.instances.clone()], table);
        }
        self.candidates = candidates;
    }

    fn write(&self, candidate: &Candidate, instances: &[Instance], table: &mut TablePart) {
        let ([_, words], links) = self.occurrences.words_and_links(&candidate.best);
        let synthetic = instances.iter().filter(|instance| self.occurrences.header(instance).is_synthetic());
        let pair = PairStatistics {
            log_probabilities: candidate.probabilities,
            count: candidate.count,
            synthetic_count: synthetic.map(|instance| instance.weight).sum(),
            best: self.occurrences.header(&candidate.best),
        };
        let mut scores = [0.0; SCORES.len()];
        scores
            .iter_mut()
            .zip(self.columns)
            .for_each(|(score, &column)| *score = (SCORES[column].value)(&pair));
        table.push_translation(&Entry {
            words,
            links,
            scores: &scores[..self.columns.len()],
            reordering: self.reordering(instances),
            count: candidate.count,
            target_count: candidate.target_count,
        });
    }

    fn reordering(&self, instances: &[Instance]) -> Reordering {
        let mut counts = [ORIENTATION_PRIOR.map(|share| share * ORIENTATION_SMOOTHING); 2];
        let mut total = ORIENTATION_SMOOTHING;
        for instance in sample(instances) {
            let header = self.occurrences.header(instance);
            if header.lengths[1] > 0 {
                for (counts, seen) in counts.iter_mut().zip(header.orientations) {
                    counts[usize::from(seen)] += instance.weight;
                }
                total += instance.weight;
            }
        }
        Reordering::from_probabilities(counts.map(|counts| counts.map(|count| count / total)))
    }
}
