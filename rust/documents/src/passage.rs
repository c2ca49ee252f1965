//! Weighs the beads near a stretch of the route by all the evidence, and chooses among them.

use ssmt_base::{Progress, Result};

use crate::band::Band;
use crate::bead::{Bead, Node, SHAPES};
use crate::boundaries::Boundaries;
use crate::lattice::{Edge, Lattice, Posteriors};
use crate::lengths::Lengths;
use crate::meaning::Meaning;
use crate::route::{Hits, RoughScores};
use crate::style::{Observations, Style};

/// Beads may stray this many sentences from the route.
const MARGIN: usize = 4;
/// A bead has its words compared if it is this likely, with its rough score weighted so.
const LEAST_SHORTLISTED: f32 = 1e-4;
const ROUGH_WEIGHT: f32 = 0.6;
// With these weights and this bonus, a bead's probability is about the rate at which such beads are right.
const STYLE_WEIGHT: f32 = 0.5;
const EVIDENCE_WEIGHT: f32 = 0.8;
const MATCH_BONUS: f32 = 0.4;
/// In a passage's own style, that of all the documents counts as this many beads.
const COMMON_STYLE_STRENGTH: f32 = 50.0;
/// A bead must be this likely to add to a path, or doubtful stretches would be cut into many small ones.
const BEAD_COST: f32 = 0.3;
/// Less likely beads teach the style nothing.
const LEAST_OBSERVED: f32 = 0.01;
/// A training pair is joined from at most this many beads.
const MOST_JOINED: usize = 3;

/// Everything that is learned about the documents.
pub struct Model<'a> {
    pub lengths: Lengths,
    pub boundaries: Boundaries,
    pub meaning: Meaning<'a>,
    pub style: Style,
}

pub struct Weighed {
    /// The chosen beads, with their probabilities.
    pub beads: Vec<(Bead, f32)>,
    /// Pairs to learn the lexicon from, with their weights.
    pub pairs: Vec<(Bead, f32)>,
    pub observations: Observations,
    pub log_likelihood: f64,
}

fn observations(found: &Posteriors) -> Observations {
    let matches = found.matches().filter(|&(_, probability)| probability > LEAST_OBSERVED).collect();
    Observations { matches, transitions: found.transitions }
}

/// The path's beads, joined across the boundaries that are in doubt.
fn training_pairs(found: &Posteriors, path: &[Bead]) -> Vec<(Bead, f32)> {
    let runs = path.split_inclusive(|bead| found.of_node(bead.end()) > 0.5);
    let usable = runs.filter(|run| run.len() <= MOST_JOINED && !run.iter().any(Bead::is_gap));
    let joined =
        usable.map(|run| Bead([0, 1].map(|side| run[0].0[side].start..run[run.len() - 1].0[side].end)));
    joined.map(|bead| (bead.clone(), found.of_node(bead.start()) * found.of_node(bead.end()))).collect()
}

impl Model<'_> {
    /// The beads near the route that are likely enough by their rough scores to have their words compared.
    fn shortlist(&self, route: &[Node], hits: &Hits) -> Lattice {
        let band = Band::around(route, MARGIN, SHAPES.len());
        let rough = RoughScores::new(&self.lengths, hits, &self.style);
        let softened = |edge: Edge| Edge { score: ROUGH_WEIGHT * edge.score, ..edge };
        let edges = band.nodes().map(|node| rough.edges(&band, node, SHAPES.len()).map(softened)).collect();
        let Lattice { band, edges } =
            Lattice { band, edges }.posteriors(&self.style.log_transitions(ROUGH_WEIGHT)).lattice;
        let is_likely = |edge: &Edge| edge.score > LEAST_SHORTLISTED;
        Lattice { band, edges: edges.iter().map(|edges| edges.iter().copied().filter(is_likely)).collect() }
    }

    pub fn weigh(&self, route: &[Node], hits: &Hits, progress: &Progress) -> Result<Weighed> {
        let shortlist = self.shortlist(route, hits);
        let beads: Vec<_> = shortlist.beads().collect();
        let mut content = self.meaning.evidence(&beads);
        content.iter_mut().zip(&beads).for_each(|(score, bead)| *score += self.boundaries.evidence(bead));
        let posteriors = |style: &Style| {
            let (mut lattice, log_shapes) = (shortlist.clone(), style.log_shapes());
            for ((edge, bead), content) in lattice.edges.items_mut().iter_mut().zip(&beads).zip(&content) {
                edge.score = STYLE_WEIGHT * log_shapes[edge.shape as usize]
                    + EVIDENCE_WEIGHT * (self.lengths.evidence(bead, style.ratio) + content)
                    + MATCH_BONUS;
            }
            lattice.posteriors(&style.log_transitions(STYLE_WEIGHT))
        };
        // Documents may have different translators, so each passage adapts the common style to itself.
        let seen = observations(&posteriors(&self.style));
        let found =
            posteriors(&self.style.estimate(&seen, &self.lengths, &self.style, COMMON_STYLE_STRENGTH));
        let path = found.minimum_risk_path(BEAD_COST, progress)?;
        progress.advance(route.len())?;
        Ok(Weighed {
            pairs: training_pairs(&found, &path),
            beads: path.into_iter().map(|bead| (bead.clone(), found.of_bead(&bead))).collect(),
            observations: observations(&found),
            log_likelihood: found.log_likelihood,
        })
    }
}
