//! A rough path through a whole pair of documents, by sentence lengths and the pairs that retrieval found.

use ssmt_base::{Progress, Ragged, Result};

use crate::anchors::anchors;
use crate::band::Band;
use crate::bead::{Bead, Node, SHAPES};
use crate::documents::{Document, corners};
use crate::lattice::Edge;
use crate::lengths::Lengths;
use crate::style::Style;
use crate::viterbi::best_path;

/// A route uses only this many of the commonest shapes.
const ROUTE_SHAPES: usize = 5;
const HIT_WEIGHT: f32 = 0.7;
/// This stands for the evidence of the words in the many beads that retrieval misses.
const MATCH_BONUS: f32 = 0.5;
/// Documents with at most this many pairs of sentences are searched whole.
const MOST_NODES_UNANCHORED: usize = 100_000;
/// A hit needs this much evidence to be an anchor.
const LEAST_ANCHOR_EVIDENCE: f32 = 2.0;
/// The route may stray this many sentences from the anchors.
const ANCHOR_MARGIN: usize = 6;
/// Where anchors are far apart, the route keeps within this many sentences of the line between them.
const REACH: usize = 150;
/// A route is cut into passages of about this many beads, which bounds memory and shares the work among threads.
const PASSAGE_BEADS: usize = 600;

/// By source sentence, the target sentences that retrieval found to be like it, and the evidence for each.
pub type Hits = Ragged<(usize, f32)>;

/// Scores beads without comparing their words again.
pub struct RoughScores<'a> {
    lengths: &'a Lengths,
    hits: &'a Hits,
    style: &'a Style,
    log_shapes: [f32; SHAPES.len()],
}

impl<'a> RoughScores<'a> {
    pub fn new(lengths: &'a Lengths, hits: &'a Hits, style: &'a Style) -> Self {
        Self { lengths, hits, style, log_shapes: style.log_shapes() }
    }

    #[inline]
    fn of_hits(&self, bead: &Bead) -> f32 {
        let offsets = self.hits.offsets();
        let hits = &self.hits.items()[offsets[bead.0[0].start]..offsets[bead.0[0].end]];
        hits.iter().filter(|(target, _)| bead.0[1].contains(target)).map(|&(_, evidence)| evidence).sum()
    }

    /// The edges that end at a node, with the first `shapes` shapes.
    #[inline]
    pub fn edges(&self, band: &Band, node: Node, shapes: usize) -> impl Iterator<Item = Edge> {
        (0..shapes).filter(move |&shape| band.before(node, SHAPES[shape]).is_some()).map(move |shape| {
            let bead = Bead::ending_at(node, SHAPES[shape]);
            let form = self.log_shapes[shape] + self.lengths.evidence(&bead, self.style.ratio);
            Edge { shape: shape as u8, score: form + HIT_WEIGHT * self.of_hits(&bead) + MATCH_BONUS }
        })
    }

    fn corridor(&self, document: &Document) -> Band {
        let [start, end] = corners(document);
        let mut path = vec![start];
        if document[0].len() * document[1].len() > MOST_NODES_UNANCHORED {
            let best = |source: usize| {
                let &(target, evidence) = self.hits[source].iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
                (evidence > LEAST_ANCHOR_EVIDENCE).then_some([source, target])
            };
            path.extend(anchors(
                &document[0].clone().filter_map(best).collect::<Vec<_>>(),
                document[1].len(),
            ));
        }
        path.push(end);
        Band::around(&path, ANCHOR_MARGIN, REACH)
    }

    /// The best route, cut into passages that are each given by their nodes, and its score.
    pub fn route(&self, document: &Document, progress: &Progress) -> Result<(Vec<Vec<Node>>, f64)> {
        let band = self.corridor(document);
        let edges = |node, _| self.edges(&band, node, ROUTE_SHAPES);
        let (beads, score) = best_path(&band, &self.style.log_transitions(1.0), edges, |_, _| 0.0, progress)?;
        let (mut passages, mut rest) = (Vec::new(), &beads[..]);
        while !rest.is_empty() {
            let passage;
            (passage, rest) = rest.split_at(self.passage_length(rest));
            passages.push([passage[0].start()].into_iter().chain(passage.iter().map(Bead::end)).collect());
        }
        Ok((passages, score))
    }

    /// No bead can cross the end of a passage, so it is put between the two surest beads that are far enough on.
    fn passage_length(&self, beads: &[Bead]) -> usize {
        if beads.len() <= 3 * PASSAGE_BEADS / 2 {
            return beads.len();
        }
        let sureness =
            |&cut: &usize| self.of_hits(&beads[cut - 1]).min(self.of_hits(&beads[cut])).abs().to_bits();
        (3 * PASSAGE_BEADS / 4..5 * PASSAGE_BEADS / 4).max_by_key(sureness).expect("the range is not empty")
    }
}
