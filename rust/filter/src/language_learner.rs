//! Sorts the lines of one side into its own language and others.

use crate::clusters::{CLUSTERS, cluster};
use crate::grouping::{main_group, varieties, vocabulary};
use crate::sentence::Sentence;
use crate::side_language::{Evidence, Side};

/// A line with more evidence than this trains the foreign model.
const MOST_EVIDENCE_OF_OWN: f32 = 2.0;

/// A side's models, with the lines that are in them.
pub struct Learner<'a> {
    pub side: Side,
    lines: Vec<&'a Sentence<'a>>,
    clusters: Vec<usize>,
    is_own: Vec<bool>,
}

impl<'a> Learner<'a> {
    pub fn new(lines: Vec<&'a Sentence<'a>>) -> Self {
        let (clusters, is_own) = (cluster(&lines), vec![false; lines.len()]);
        let mut learner = Self { side: Side::default(), lines, clusters, is_own };
        let main = main_group(&learner.foreign_clusters());
        for (index, line) in learner.lines.iter().enumerate() {
            learner.is_own[index] = main.contains(&learner.clusters[index]);
            learner.side.change(line, learner.is_own[index], 1);
        }
        learner.measure_letter_cost();
        learner
    }

    fn own_lines(&self) -> Vec<&'a Sentence<'a>> {
        self.lines.iter().zip(&self.is_own).filter(|(_, is_own)| **is_own).map(|(line, _)| *line).collect()
    }

    fn foreign_clusters(&self) -> [Vec<&'a Sentence<'a>>; CLUSTERS] {
        let mut clusters: [Vec<_>; CLUSTERS] = Default::default();
        for index in (0..self.lines.len()).filter(|&index| !self.is_own[index]) {
            clusters[self.clusters[index]].push(self.lines[index]);
        }
        clusters
    }

    fn measure_letter_cost(&mut self) {
        let words = vocabulary(&self.own_lines());
        self.side.letter_cost = self.side.own.spelling.held_out_cost(&words);
    }

    pub fn reassign(&mut self, other: &Side) -> Vec<Evidence> {
        let reassign = |(line, is_own): (&&Sentence, &mut bool)| {
            self.side.change(line, *is_own, -1);
            let evidence = self.side.evidence(line, other);
            *is_own = evidence.foreign.max(evidence.opposite) <= MOST_EVIDENCE_OF_OWN;
            self.side.change(line, *is_own, 1);
            evidence
        };
        self.lines.iter().zip(&mut self.is_own).map(reassign).collect()
    }

    pub fn restore_varieties(&mut self) {
        let (own, others) = (self.own_lines(), self.foreign_clusters());
        let is_variety = varieties(&own, &mut self.side.own.spelling, &others);
        for ((line, is_own), &cluster) in self.lines.iter().zip(&mut self.is_own).zip(&self.clusters) {
            if !*is_own && is_variety[cluster] {
                *is_own = true;
                self.side.change(line, false, -1);
                self.side.change(line, true, 1);
            }
        }
        self.measure_letter_cost();
    }
}
