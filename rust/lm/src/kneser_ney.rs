//! Interpolated modified Kneser-Ney smoothing (Chen and Goodman 1998), with the choices of KenLM's `lmplz`:
//! discounts come from adjusted counts, and unigrams are interpolated with the uniform distribution.

use std::ops::Range;

use rayon::prelude::*;
use ssmt_base::{Progress, Result};

use crate::counting::Counted;
use crate::ngrams::{Level, START};
use crate::pruning::{self, Pruning};
use crate::tasks::{CONTEXTS_PER_TASK, ITEMS_PER_TASK, ranges, split, update_each};

/// The discounts for counts of 0, 1, 2, and 3 or more.
type Discounts = [f64; 4];

const FALLBACK_DISCOUNTS: Discounts = [0.0, 0.5, 1.0, 1.5];

pub struct Smoothed {
    pub levels: Vec<Level>,
    pub fallback_orders: Vec<usize>,
}

/// Advances `progress` by one step for each order.
pub fn smooth(mut orders: Vec<Counted>, pruning: Pruning, progress: &Progress) -> Result<Smoothed> {
    let kept = pruning::mark(&orders, pruning);
    let stays = |order: usize, ngram: usize| kept.as_ref().is_none_or(|kept| kept[order - 1][ngram]);
    adjust_counts(&mut orders, progress)?;
    // Any unigram but the sentence start can be predicted.
    let uniform =
        [1.0 / ((0..orders[0].counts.len()).filter(|&unigram| stays(1, unigram)).count() - 1) as f32];
    let (mut levels, mut fallback_orders) = (Vec::<Level>::new(), Vec::new());
    // Until the last step, `log_probs` holds plain probabilities.
    for (order, counted) in (1..).zip(orders) {
        let discounts = estimate_discounts(&counted.counts).unwrap_or_else(|| {
            fallback_orders.push(order);
            FALLBACK_DISCOUNTS
        });
        let lower_probs = levels.last().map_or(&uniform[..], |level| &level.log_probs);
        // A pruned n-gram gives up its whole count.
        let discount = |ngram, count: u32| {
            if stays(order, ngram) { discounts[count.min(3) as usize] } else { count.into() }
        };
        let (log_probs, backoffs) = interpolate(&counted, discount, lower_probs, progress)?;
        levels.push(Level { ngrams: counted.ngrams, log_probs, backoffs });
        progress.advance(1)?;
    }
    if let Some(kept) = kept {
        pruning::remove(&mut levels, &kept, progress)?;
    }
    for level in &mut levels {
        update_each(&mut level.log_probs, progress, f32::ln)?;
    }
    Ok(Smoothed { levels, fallback_orders })
}

/// Below the highest order, an n-gram counts once for each distinct symbol before it. Those that start a
/// sentence have none, and keep their counts.
fn adjust_counts(orders: &mut [Counted], progress: &Progress) -> Result<()> {
    orders[0].counts[START as usize] = 0;
    let (ngrams, counts): (Vec<_>, Vec<_>) =
        orders.iter_mut().map(|counted| (&counted.ngrams, &mut counted.counts)).unzip();
    let mut tasks = Vec::new();
    // The sentence start is the lowest symbol, so these n-grams come first.
    let mut sentence_initial = 0..1;
    for (counts, &higher) in counts.into_iter().zip(&ngrams[1..]) {
        tasks.push((counts, sentence_initial.end, higher));
        sentence_initial = higher.extensions(sentence_initial);
    }
    tasks.into_par_iter().try_for_each(|(counts, kept, higher)| {
        counts[kept..].fill(0);
        higher.suffixes.chunks(ITEMS_PER_TASK).try_for_each(|suffixes| {
            suffixes.iter().for_each(|&suffix| counts[suffix as usize] += 1);
            progress.check()
        })
    })
}

fn estimate_discounts(counts: &[u32]) -> Option<Discounts> {
    let [n1, n2, n3, n4] = [1, 2, 3, 4].map(|wanted| {
        let having = |counts: &[u32]| counts.iter().filter(|&&count| count == wanted).count();
        counts.par_chunks(ITEMS_PER_TASK).map(having).sum::<usize>() as f64
    });
    let y = n1 / (n1 + 2.0 * n2);
    let discounts = [0.0, 1.0 - 2.0 * y * n2 / n1, 2.0 - 3.0 * y * n3 / n2, 3.0 - 4.0 * y * n4 / n3];
    // No discount can exceed its count. A discount of zero could leave no probability for unseen words.
    (n1 * n2 * n3 > 0.0 && discounts[1..].iter().all(|&discount| discount > 0.0)).then_some(discounts)
}

/// The probability of each n-gram, and the logarithm of each context's back-off weight.
fn interpolate(
    Counted { ngrams, counts }: &Counted,
    discount: impl Fn(usize, u32) -> f64 + Sync,
    lower_probs: &[f32],
    progress: &Progress,
) -> Result<(Vec<f32>, Vec<f32>)> {
    let (mut probs, mut backoffs) = (vec![0.0; ngrams.len()], vec![0.0; ngrams.context_count()]);
    let tasks: Vec<Range<usize>> = ranges(ngrams.context_count(), CONTEXTS_PER_TASK).collect();
    let prob_parts = split(&mut probs, tasks.iter().map(|task| ngrams.extensions(task.clone()).len()));
    (tasks, prob_parts, backoffs.par_chunks_mut(CONTEXTS_PER_TASK)).into_par_iter().try_for_each(
        |(contexts, probs, backoffs)| {
            let all = ngrams.extensions(contexts.clone());
            for (prob, &suffix) in probs.iter_mut().zip(&ngrams.suffixes[all.clone()]) {
                *prob = lower_probs[suffix as usize];
            }
            for (context, backoff) in contexts.zip(backoffs) {
                let extensions = ngrams.extensions(context..context + 1);
                let (probs, counts) =
                    (&mut probs[extensions.start - all.start..], &counts[extensions.clone()]);
                let total = f64::from(counts.iter().sum::<u32>());
                if total == 0.0 {
                    continue;
                }
                let taken = || extensions.clone().zip(counts).map(|(ngram, &count)| discount(ngram, count));
                let freed: f64 = taken().sum();
                for ((prob, &count), taken) in probs.iter_mut().zip(counts).zip(taken()) {
                    *prob = ((f64::from(count) - taken + freed * f64::from(*prob)) / total) as f32;
                }
                *backoff = ((freed / total) as f32).ln();
            }
            progress.check()
        },
    )?;
    Ok((probs, backoffs))
}
