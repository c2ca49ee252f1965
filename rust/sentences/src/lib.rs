//! Finds where the two sides of a corpus stop being parallel, from the lengths of their lines alone.
//!
//! Long sentences have long translations (Gale and Church 1993). A Viterbi search follows the offset between the two
//! sides' line numbers at which their lengths agree best. It runs on a stream, in constant memory.

/// The largest offset that is followed, in lines, in either direction.
pub const REACH: usize = 16;
pub const OFFSETS: usize = 2 * REACH + 1;
/// Each line costs this much more at a nonzero offset, so that lengths which say nothing never suggest a shift.
pub const SHIFTED_COST: f64 = 0.25;
/// The cost of changing the offset, which about twenty shifted lines outweigh.
pub const CHANGE_COST: f64 = 10.0;
/// One badly matched pair costs at most this much, so that a few wrong pairs do not look like a shift.
const LARGEST_COST: f64 = 2.0;
/// A later run must be this many times as long as an earlier one to be reported in its place.
const LONGER_RUN: usize = 4;
/// Lengths are standardised over about this many recent lines, since a corpus may join texts of several kinds.
const WINDOW: f64 = 200.0;
/// This is added to each length, in characters, since the ratio of two short lengths says little.
const LENGTH_SMOOTHING: f64 = 10.0;
/// This is added to the variance of the log lengths, so that lines of nearly equal length all agree.
const VARIANCE_SMOOTHING: f64 = 0.01;
/// Standardised lengths have a variance near 1. Below this, the smoothing has swamped their own variation.
const LEAST_SPREAD: f64 = 0.8;

/// A sequence of offsets, of which only a summary is kept.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Path {
    pub cost: f64,
    /// The number of pairs at a nonzero offset.
    pub shifted: usize,
    /// The first run of such pairs, unless a later one is several times as long.
    pub main: Run,
    current: Run,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Run {
    /// The index of the pair at which the shift most likely began.
    pub start: usize,
    pub pairs: usize,
    /// How many lines later the translation of the first pair's source stands. It is negative if it stands earlier.
    pub offset: isize,
}

/// The search over offsets.
pub struct Viterbi {
    /// The best path that ends at each offset, from `-REACH` up.
    paths: [Path; OFFSETS],
    /// For each offset, how much better than none it has fitted since the pair where that sum was least, and that
    /// pair. A path changes its offset late, because shifts cost extra, and this says where the shift really began.
    onsets: [(f64, usize); OFFSETS],
    steps: usize,
}

impl Default for Viterbi {
    fn default() -> Self {
        let start = |at| Path { cost: if at == REACH { 0.0 } else { CHANGE_COST }, ..Path::default() };
        Self { paths: std::array::from_fn(start), onsets: [(0.0, 0); OFFSETS], steps: 0 }
    }
}

impl Viterbi {
    /// Takes the cost of the next pair at each offset.
    pub fn step(&mut self, costs: [f64; OFFSETS]) {
        let best = self.best();
        for (at, (path, cost)) in self.paths.iter_mut().zip(costs).enumerate() {
            if best.cost + CHANGE_COST < path.cost {
                *path = Path { cost: best.cost + CHANGE_COST, ..best };
            }
            path.cost += cost;
            let onset = &mut self.onsets[at];
            onset.0 += costs[REACH] - cost;
            if onset.0 < 0.0 {
                *onset = (0.0, self.steps + 1);
            }
            if at == REACH {
                path.current.pairs = 0;
                continue;
            }
            if path.current.pairs == 0 {
                path.current =
                    Run { start: onset.1.min(self.steps), pairs: 0, offset: at as isize - REACH as isize };
            }
            (path.cost, path.shifted) = (path.cost + SHIFTED_COST, path.shifted + 1);
            path.current.pairs += 1;
            if path.current.start == path.main.start || path.current.pairs > LONGER_RUN * path.main.pairs {
                path.main = path.current;
            }
        }
        self.steps += 1;
    }

    pub fn best(&self) -> Path {
        self.paths
            .iter()
            .fold(self.paths[REACH], |best, &path| if path.cost < best.cost { path } else { best })
    }
}

/// The running mean and variance of one side's log lengths.
#[derive(Default)]
struct Moments {
    lines: f64,
    mean: f64,
    variance: f64,
}

impl Moments {
    fn standardize(&mut self, length: usize) -> f64 {
        self.lines = (self.lines + 1.0).min(WINDOW);
        let (value, old_mean) = ((length as f64 + LENGTH_SMOOTHING).ln(), self.mean);
        self.mean += (value - old_mean) / self.lines;
        self.variance += ((value - old_mean) * (value - self.mean) - self.variance) / self.lines;
        (value - self.mean) / (self.variance + VARIANCE_SMOOTHING).sqrt()
    }
}

/// Takes the lengths of a corpus's pairs, in order.
#[derive(Default)]
pub struct ShiftSearch {
    moments: [Moments; 2],
    /// By side, the standardised lengths of the last lines, newest first. A blank line has none.
    recent: [[Option<f64>; REACH + 1]; 2],
    viterbi: Viterbi,
    unshifted_cost: f64,
    /// The sums of the products of the two sides' standardised lengths, and of each side's squares.
    products: [f64; 3],
}

impl ShiftSearch {
    pub fn add(&mut self, lengths: [usize; 2]) {
        for ((recent, moments), length) in self.recent.iter_mut().zip(&mut self.moments).zip(lengths) {
            recent.rotate_right(1);
            recent[0] = (length > 0).then(|| moments.standardize(length));
        }
        let [sources, targets] = &self.recent;
        let costs = std::array::from_fn(|at| {
            let pair = sources[at.saturating_sub(REACH)].zip(targets[REACH.saturating_sub(at)]);
            // A blank line tells nothing, so it costs what the shift itself does: no offset gains from it.
            pair.map_or(SHIFTED_COST, |(source, target)| ((source - target).powi(2) / 2.0).min(LARGEST_COST))
        });
        self.unshifted_cost += costs[REACH];
        self.viterbi.step(costs);
        if let (Some(source), Some(target)) = (sources[0], targets[0]) {
            let terms = [source * target, source * source, target * target];
            self.products.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
        }
    }

    /// The best path, and by how much it beats the one that never shifts.
    pub fn best(&self) -> (Path, f64) {
        (self.viterbi.best(), self.unshifted_cost - self.viterbi.best().cost)
    }

    /// The correlation of the two sides' lengths as they stand. It is 1 if they hardly vary, and so cannot disagree.
    pub fn correlation(&self) -> f64 {
        let ([both, source, target], pairs) = (self.products, self.viterbi.steps as f64);
        if source.min(target) <= LEAST_SPREAD * pairs { 1.0 } else { both / (source * target).sqrt() }
    }
}
