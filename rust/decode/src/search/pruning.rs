//! How many hypotheses a stack keeps, and how far below its best.
//!
//! Most stacks have a few clear leaders, and a narrow search loses nothing there. With freer word order, many
//! hypotheses rank about equally, and need a wide one. So a stack grows with the number that are close to its best.
//! A tight threshold alone would adapt too, but it drops the reorderings that pay off later, and costs BLEU.

/// An adaptive stack keeps from the first to the second of these shares of the beam.
const SHARES: [f64; 2] = [0.4, 2.5];
/// The lower share is not taken below this many hypotheses.
const NARROWEST: usize = 12;
/// A hypothesis is close to the best if it is within this share of the beam threshold.
const CLOSE: f64 = 0.46;
/// The pop limit is this many times the beam, since many candidates are recombined or pruned.
const POPS_PER_HYPOTHESIS: usize = 6;
/// An adaptive stack pops half as many for each hypothesis, but not fewer than this.
const FEWEST_HALVED_POPS: usize = 48;

#[derive(Clone, Copy)]
pub struct Limit {
    /// How far below the best of its stack a hypothesis may rank.
    pub threshold: f64,
    pub hypotheses: usize,
    /// The cube pruning pop limit.
    pub pops: usize,
}

/// A hypothesis survives if it is within either limit.
#[derive(Clone, Copy)]
pub struct Pruning {
    pub close: Limit,
    pub far: Limit,
}

impl Pruning {
    /// Thresholds are proportional to `scale`, the size of the weights, so that scaling those changes no translation.
    pub fn fixed(beam: usize, scale: f64) -> Self {
        let threshold = scale * (0.35 * (beam as f64).ln_1p() + beam as f64 / 1000.0);
        let limit = Limit { threshold, hypotheses: beam, pops: POPS_PER_HYPOTHESIS * beam };
        Self { close: limit, far: limit }
    }

    pub fn adaptive(beam: usize, scale: f64) -> Self {
        let limit = |threshold, hypotheses| {
            let pops = POPS_PER_HYPOTHESIS * hypotheses;
            Limit { threshold, hypotheses, pops: (pops / 2).max(pops.min(FEWEST_HALVED_POPS)) }
        };
        let threshold = Self::fixed(beam, scale).far.threshold;
        let [fewest, most] = SHARES.map(|share| (share * beam as f64) as usize);
        Self { close: limit(CLOSE * threshold, most), far: limit(threshold, fewest.max(beam.min(NARROWEST))) }
    }

    pub fn widened(self, factor: f64) -> Self {
        let widen = |limit: Limit| Limit { threshold: factor * limit.threshold, ..limit };
        Self { close: widen(self.close), far: widen(self.far) }
    }
}
