//! The upper envelope of lines: which candidate is best at each point along a direction.

use crate::candidates::first_best;

#[derive(Clone, Copy)]
pub struct Line {
    pub candidate: usize,
    /// The step size from which this line is the highest.
    pub start: f64,
    slope: f64,
    intercept: f64,
}

/// The lines of the envelope from left to right. Of identical lines, only the first is kept.
pub fn upper_envelope(intercepts: &[f32], slopes: &[f32]) -> Vec<Line> {
    let mut lines = hull_candidates(intercepts, slopes);
    lines.sort_unstable_by(|a, b| {
        let by_height = a.slope.total_cmp(&b.slope).then(b.intercept.total_cmp(&a.intercept));
        by_height.then(a.candidate.cmp(&b.candidate))
    });
    lines.dedup_by_key(|line| line.slope);
    let mut envelope: Vec<Line> = Vec::new();
    for mut line in lines {
        while let Some(last) = envelope.last() {
            let crossing = (last.intercept - line.intercept) / (line.slope - last.slope);
            if crossing > last.start {
                line.start = crossing;
                break;
            }
            envelope.pop();
        }
        envelope.push(line);
    }
    envelope
}

/// Discards most lines before the sort. Seen as points (slope, intercept), the envelope's lines are the upper convex
/// hull, and so are never below the chords from the highest point to the leftmost and the rightmost.
fn hull_candidates(intercepts: &[f32], slopes: &[f32]) -> Vec<Line> {
    if slopes.is_empty() {
        return Vec::new();
    }
    let line = |candidate: usize| Line {
        candidate,
        start: f64::NEG_INFINITY,
        slope: slopes[candidate].into(),
        intercept: intercepts[candidate].into(),
    };
    let negated: Vec<f32> = slopes.iter().map(|slope| -slope).collect();
    let [left, top, right] = [&negated, intercepts, slopes].map(|values| line(first_best(values)));
    let [rise, fall] = [left, right].map(|end| {
        if end.slope == top.slope { 0.0 } else { (end.intercept - top.intercept) / (end.slope - top.slope) }
    });
    let above_chords = |line: &Line| {
        let (run, height) = (line.slope - top.slope, line.intercept - top.intercept);
        (height > run * rise) | (height > run * fall)
    };
    let mut lines = vec![left, top, right];
    lines.extend((0..slopes.len()).map(line).filter(above_chords));
    lines
}
