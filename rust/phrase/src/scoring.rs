//! Estimates the translation and reordering probabilities of one source phrase from its occurrences.

use ssmt_base::WordId;

use crate::aligned::{AlignedCorpus, Token};
use crate::extract::{Instance, count, same_pair};
use crate::marginals::{Marginal, TargetMarginals};
use crate::orientation::{ORIENTATIONS, orientations};
use crate::pruning::is_loose;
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
    corpus: &'a AlignedCorpus<'a>,
    marginals: &'a TargetMarginals,
    /// The table's scores, as indices into [`SCORES`].
    columns: &'a [usize],
    translations_kept: usize,
    is_pruned: bool,
    candidates: Vec<Candidate>,
    words: Vec<WordId>,
    links: Vec<[u8; 2]>,
}

fn sample(instances: &[Instance]) -> impl Iterator<Item = &Instance> {
    instances.iter().step_by(instances.len().div_ceil(OCCURRENCES_READ))
}

impl<'a> Scorer<'a> {
    pub fn new(
        corpus: &'a AlignedCorpus,
        marginals: &'a TargetMarginals,
        columns: &'a [usize],
        translations_kept: usize,
        is_pruned: bool,
    ) -> Self {
        Self {
            corpus,
            marginals,
            columns,
            translations_kept,
            is_pruned,
            candidates: vec![],
            words: vec![],
            links: vec![],
        }
    }

    fn tokens(&self, instance: &Instance, side: usize) -> &'a [Token] {
        &self.corpus.sides[side].sentences[instance.sentence as usize][instance.span(side)]
    }

    /// Kneser-Ney smoothing of phrase probabilities (Foster, Kuhn and Johnson 2006).
    fn log_probability(&self, pair_count: f32, given: Marginal, predicted: Marginal) -> f32 {
        let discount = self.marginals.discount;
        let discounted_mass = discount * given.partners.min(given.count);
        let back_off = (predicted.partners / self.marginals.distinct_pairs).min(1.0);
        ((pair_count - discount * pair_count.min(1.0) + discounted_mass * back_off) / given.count).ln()
    }

    pub fn score(&mut self, phrase: &[Instance], table: &mut TablePart) {
        let partners = phrase.chunk_by(same_pair).count() as f32;
        let source = Marginal { count: count(self.corpus, phrase), partners };
        let mut candidates = std::mem::take(&mut self.candidates);
        candidates.clear();
        let mut start = 0;
        for pair in phrase.chunk_by(same_pair) {
            let lexical = |instance: &Instance| {
                let sum = |side| self.tokens(instance, side).iter().map(|token| token.lexical).sum::<f32>();
                (sum(0), sum(1), *instance)
            };
            // Ties go by the place in the corpus, since the order of occurrences depends on the other pairs.
            let place = |instance: Instance| (instance.sentence, instance.starts);
            let (inverse_lexical, direct_lexical, best) = (sample(pair).map(lexical))
                .max_by(|a, b| (a.0 + a.1).total_cmp(&(b.0 + b.1)).then(place(a.2).cmp(&place(b.2))))
                .expect("a pair has an occurrence");
            let count = count(self.corpus, pair);
            let target = match self.tokens(&best, 1).first() {
                Some(first) => self.marginals.get(first.word, best.hashes[1], count),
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
        if self.is_pruned && phrase[0].lengths[0] > 1 {
            let is_dropped =
                |pair: &mut Candidate| pair.instances.len() == 1 && is_loose(self.tokens(&pair.best, 1));
            candidates.extract_if(candidates.len().min(1).., is_dropped).for_each(drop);
        }

        self.set_words(&phrase[0], 0);
        table.begin_phrase(&self.words, source.count, candidates.len());
        for candidate in &candidates {
            self.write(candidate, &phrase[candidate.instances.clone()], table);
        }
        self.candidates = candidates;
    }

    fn set_words(&mut self, instance: &Instance, side: usize) {
        let tokens = self.tokens(instance, side);
        self.words.clear();
        self.words.extend(tokens.iter().map(|token| token.word));
    }

    fn write(&mut self, candidate: &Candidate, instances: &[Instance], table: &mut TablePart) {
        let best = &candidate.best;
        self.set_words(best, 1);
        self.links.clear();
        let (source, target) = (best.span(0), best.span(1));
        let links = &self.corpus.links[best.sentence as usize];
        let from = links.partition_point(|link| (link[0] as usize) < source.start);
        let inside = links[from..].iter().take_while(|link| (link[0] as usize) < source.end);
        self.links.extend(
            inside.map(|&[i, j]| [(i as usize - source.start) as u8, (j as usize - target.start) as u8]),
        );
        let synthetic =
            instances.iter().filter(|instance| instance.sentence as usize >= self.corpus.first_synthetic);
        let pair = PairStatistics {
            log_probabilities: candidate.probabilities,
            count: candidate.count,
            synthetic_count: synthetic.map(|instance| self.corpus.weights[instance.sentence as usize]).sum(),
            source: self.tokens(best, 0),
            target: self.tokens(best, 1),
        };
        let mut scores = [0.0; SCORES.len()];
        scores
            .iter_mut()
            .zip(self.columns)
            .for_each(|(score, &column)| *score = (SCORES[column].value)(&pair));
        table.push_translation(&Entry {
            words: &self.words,
            links: &self.links,
            scores: &scores[..self.columns.len()],
            reordering: self.reordering(instances),
            count: candidate.count,
            target_count: candidate.target_count,
        });
    }

    fn reordering(&self, instances: &[Instance]) -> Reordering {
        let mut counts = [ORIENTATION_PRIOR.map(|share| share * ORIENTATION_SMOOTHING); 2];
        let mut total = ORIENTATION_SMOOTHING;
        for instance in sample(instances).filter(|instance| instance.lengths[1] > 0) {
            let sentence = instance.sentence as usize;
            let tokens = self.corpus.sides.each_ref().map(|side| &side.sentences[sentence]);
            for (counts, seen) in
                counts.iter_mut().zip(orientations(tokens, [instance.span(0), instance.span(1)]))
            {
                counts[seen as usize] += self.corpus.weights[sentence];
            }
            total += self.corpus.weights[sentence];
        }
        Reordering::from_probabilities(counts.map(|counts| counts.map(|count| count / total)))
    }
}
