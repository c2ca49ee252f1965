//! Sentence alignment by EM: find a route, weigh the beads near it, and learn from the likely ones.

use rayon::prelude::*;
use ssmt_base::{Progress, Result};

use crate::bead::{Bead, Node};
use crate::boundaries::Boundaries;
use crate::lengths::{Lengths, Ratio};
use crate::meaning::{MOST_TRAINING_PAIRS, Meaning};
use crate::passage::{Model, Weighed};
use crate::relatedness::are_translations;
use crate::route::{Hits, RoughScores};
use crate::style::{Observations, Style};

/// Retrieval finds this many targets for each source sentence, by reading this many postings.
const HITS: usize = 2;
const POSTINGS: usize = 1000;
/// The usual style counts as this many beads.
const USUAL_STYLE_STRENGTH: f32 = 30.0;
/// Learning ends when a round adds less than this share to the mean log likelihood of a bead.
const LEAST_GAIN: f64 = 0.03;
/// It also ends once the mean probability of a bead reaches this, since little is left to gain.
const SURE_ENOUGH: f64 = 0.99;
/// Below this mean probability, gaps are mostly matches that were not recognised, so their rate is not learned.
const SURE_OF_GAPS: f64 = 0.85;
/// With little to learn from, short gaps let the search skip what it cannot read yet and pick chance matches, which
/// then confirm each other. So a doubtful result gets a second run, in whose first rounds gaps open this much less often.
const RARE_GAPS: f64 = 1e-5;
const EARLY_ROUNDS: usize = 3;
/// A result is doubtful under this mean probability.
const DOUBTFUL: f64 = 0.9;
const MOST_ROUNDS: usize = 16;
/// The first lexicon is learned from at most this many pairs, which is all that a close translation needs.
const FIRST_TRAINING_PAIRS: usize = 4_000;
/// Two guesses of the log length ratio that differ by less than this give the same route.
const SAME_RATIO: f32 = 0.03;

/// A pair of documents cut into beads, each with the probability that it is exactly right. Every sentence is in one.
pub type Alignment = Vec<(Bead, f32)>;

/// The number of a pair of documents, and a stretch of its route.
type Passage = (usize, Vec<Node>);

/// What EM ends with. `sureness` is the mean probability of a bead.
struct Run {
    alignments: Vec<Alignment>,
    log_likelihood: f64,
    sureness: f64,
}

fn log_likelihood(weighed: &[Weighed]) -> f64 {
    weighed.iter().map(|passage| passage.log_likelihood).sum()
}

fn size(passages: &[Passage]) -> usize {
    passages.iter().map(|(_, nodes)| nodes.len()).sum()
}

fn mean_probability(weighed: &[Weighed]) -> f64 {
    let beads = weighed.iter().flat_map(|passage| &passage.beads);
    beads.clone().map(|&(_, probability)| f64::from(probability)).sum::<f64>() / beads.count().max(1) as f64
}

impl Model<'_> {
    fn hits(&self, progress: &Progress) -> Result<Hits> {
        let documents = self.meaning.documents;
        let of_document = |document| self.meaning.candidates(document, HITS, POSTINGS, progress);
        let mut rows = vec![Vec::new(); documents.sides[0].sentences.len()];
        let found: Vec<_> = documents.pairs.par_iter().map(of_document).collect::<Result<_>>()?;
        for ([source, target], evidence) in
            found.into_iter().flatten().filter(|&(_, evidence)| evidence > 0.0)
        {
            rows[source].push((target, evidence));
        }
        Ok(rows.into_iter().collect())
    }

    /// The passages of all documents, and the sum of their routes' scores.
    fn passages(&self, hits: &Hits, style: &Style, progress: &Progress) -> Result<(Vec<Passage>, f64)> {
        let rough = RoughScores::new(&self.lengths, hits, style);
        let documents = self.meaning.documents.pairs.par_iter();
        let routes: Vec<_> =
            documents.map(|document| rough.route(document, progress)).collect::<Result<_>>()?;
        let score = routes.iter().map(|(_, score)| score).sum();
        let numbered = routes.into_iter().enumerate();
        Ok((
            numbered
                .flat_map(|(number, (route, _))| route.into_iter().map(move |nodes| (number, nodes)))
                .collect(),
            score,
        ))
    }

    fn weigh_all(&self, passages: &[Passage], hits: &Hits, progress: &Progress) -> Result<Vec<Weighed>> {
        progress.begin("aligning sentences", size(passages));
        passages.par_iter().map(|(_, nodes)| self.weigh(nodes, hits, progress)).collect()
    }

    fn learn(&mut self, weighed: Vec<Weighed>, usual: &Style, progress: &Progress) -> Result<()> {
        let (mut seen, mut pairs) = (Observations::default(), Vec::new());
        for mut passage in weighed {
            seen.append(passage.observations);
            pairs.append(&mut passage.pairs);
        }
        self.style = self.style.estimate(&seen, &self.lengths, usual, USUAL_STYLE_STRENGTH);
        self.boundaries.learn(&seen.matches);
        self.meaning.learn(&pairs, progress)
    }

    /// Forgets what was learned, and takes the guess at the usual style that gives the better route.
    fn restart(&mut self, gaps: f64, progress: &Progress) -> Result<(Style, Hits, Vec<Passage>)> {
        self.boundaries.learn(&[]);
        self.meaning.learn(&[], progress)?;
        let documents = self.meaning.documents;
        let [sources, targets] = documents.whole().map(|side| side.len() as f64 + 1.0);
        let [if_complete, if_one_to_one] = Ratio::guesses(documents);
        let guesses = [Style::usual(if_complete, targets / sources), Style::usual(if_one_to_one, 1.0)];
        let hits = self.hits(progress)?;
        let route = |guess: usize| self.passages(&hits, &guesses[guess].with_gaps(gaps), progress);
        let differ = (guesses[0].ratio.mean - guesses[1].ratio.mean).abs() > SAME_RATIO;
        let (first, second) = rayon::join(|| route(0), || differ.then(|| route(1)).transpose());
        let (usual, passages) = match (first?, second?) {
            (first, Some(second)) if second.1 > first.1 => (guesses[1], second.0),
            (first, _) => (guesses[0], first.0),
        };
        self.style = usual.with_gaps(gaps);
        Ok((usual, hits, passages))
    }

    /// Runs EM from the start. In the first rounds, gaps open at `early_gaps` times the usual rate.
    fn run(&mut self, early_gaps: f64, progress: &Progress) -> Result<Run> {
        let (usual, mut hits, mut passages) = self.restart(early_gaps, progress)?;
        let (mut round, mut fit_before) = (1, f64::NEG_INFINITY);
        let weighed = loop {
            // Long documents are learned from a sample of their passages.
            let most_pairs = if round == 1 { FIRST_TRAINING_PAIRS } else { MOST_TRAINING_PAIRS };
            let step = (size(&passages) / most_pairs + 1).min(passages.len().max(1));
            let sample: Vec<_> = passages.iter().step_by(step).cloned().collect();
            let weighed = self.weigh_all(&sample, &hits, progress)?;
            let fit = log_likelihood(&weighed) / size(&sample).max(1) as f64;
            let sureness = mean_probability(&weighed);
            // A fit cannot be compared with that of the first round, which has no lexicon, or across a change of gaps.
            let is_comparable = round > 2 + if early_gaps < 1.0 { EARLY_ROUNDS } else { 0 };
            let is_stalled = is_comparable && fit <= fit_before + LEAST_GAIN * fit_before.abs();
            if round == MOST_ROUNDS || is_stalled || round > 1 && sureness >= SURE_ENOUGH {
                break if step == 1 { weighed } else { self.weigh_all(&passages, &hits, progress)? };
            }
            self.learn(weighed, &usual, progress)?;
            if sureness < SURE_OF_GAPS {
                self.style = self.style.with_gaps(if round < EARLY_ROUNDS { early_gaps } else { 1.0 });
            }
            hits = self.hits(progress)?;
            passages = self.passages(&hits, &self.style, progress)?.0;
            (round, fit_before) = (round + 1, fit);
        };
        let (log_likelihood, sureness) = (log_likelihood(&weighed), mean_probability(&weighed));
        let mut alignments = vec![Vec::new(); self.meaning.documents.pairs.len()];
        passages
            .iter()
            .zip(weighed)
            .for_each(|((number, _), passage)| alignments[*number].extend(passage.beads));
        Ok(Run { alignments, log_likelihood, sureness })
    }
}

/// Aligns each pair of documents, and learns from all of them together. A pair that is not a translation gives `None`.
pub fn align(
    meaning: Meaning,
    boundaries: Boundaries,
    progress: &Progress,
) -> Result<Vec<Option<Alignment>>> {
    let documents = meaning.documents;
    let style = Style::usual(Ratio::guesses(documents)[0], 1.0);
    let mut model = Model { lengths: Lengths::new(documents), boundaries, meaning, style };
    let mut run = model.run(1.0, progress)?;
    // Only the first run can tell, since one that avoids gaps finds some order even in unrelated documents.
    let are_related: Vec<_> = run.alignments.iter().map(|beads| are_translations(beads)).collect();
    if run.sureness < DOUBTFUL && !are_related.contains(&false) {
        let second = model.run(RARE_GAPS, progress)?;
        if second.log_likelihood > run.log_likelihood {
            run = second;
        }
    }
    Ok(run
        .alignments
        .into_iter()
        .zip(are_related)
        .map(|(beads, is_related)| is_related.then_some(beads))
        .collect())
}
