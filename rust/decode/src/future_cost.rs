//! Future costs: the best estimated score for translating each stretch of uncovered words. Higher is better.

use crate::options::Options;

#[derive(Default)]
pub struct FutureCosts {
    /// Indexed by start and length, up to the distortion limit. A longer gap always reaches the end of the sentence.
    gaps: Vec<f32>,
    stride: usize,
    /// The costs from each word to the end. They are 64-bit, since their differences must stay exact in a long line.
    tails: Vec<f64>,
}

impl FutureCosts {
    pub fn estimate(&mut self, options: &Options, length: usize, distortion_limit: usize) {
        self.stride = distortion_limit + 1;
        self.gaps.clear();
        self.gaps.resize((length + 1) * self.stride, f32::NEG_INFINITY);
        self.gaps.iter_mut().step_by(self.stride).for_each(|empty| *empty = 0.0);
        self.tails.clear();
        self.tails.resize(length, f64::NEG_INFINITY);
        self.tails.push(0.0);
        for start in (0..length).rev() {
            for span in options.starting_at(start) {
                self.tails[start] = self.tails[start].max(f64::from(span.estimate) + self.tails[span.end]);
                for end in span.end..=length.min(start + distortion_limit) {
                    let through = span.estimate + self.gap(span.end, end);
                    let best = &mut self.gaps[start * self.stride + end - start];
                    *best = best.max(through);
                }
            }
        }
    }

    #[inline]
    pub fn gap(&self, start: usize, end: usize) -> f32 {
        self.gaps[start * self.stride + end - start]
    }

    /// The future cost of the words from `start` to `end`, or to the end of the sentence if `end` is `None`.
    #[inline]
    pub fn until(&self, start: usize, end: Option<usize>) -> f64 {
        end.map_or(self.tails[start], |end| self.gap(start, end).into())
    }
}
