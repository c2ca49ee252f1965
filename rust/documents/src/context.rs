//! What the other mined pairs say of a pair. Translations cluster: by topic, and in runs of sentences.

use crate::documents::Documents;

/// A source sentence and a target sentence, and the probability that they are translations.
pub type Pair = ([usize; 2], f32);

/// A stem counts as having this many more occurrences, which are paired at the usual rate.
const TOPIC_SMOOTHING: f32 = 10.0;
/// The words of a sentence are far from independent.
const TOPIC_WEIGHT: f32 = 0.28;
/// Neighbours are at most this many sentences apart on each side.
const MOST_DISTANCE: isize = 2;
/// A wrong pair has a neighbour this often, since the sentences around a translation resemble each other.
const CHANCE_NEIGHBOURS: f32 = 0.02;

/// The log odds to add to each pair. No sentence may be in two.
pub fn evidence(pairs: &[Pair], documents: &Documents) -> Vec<f32> {
    let [source, target] = [0, 1].map(|side| of_topics(pairs, documents, side));
    let neighbours = of_neighbours(pairs, documents.whole()[0].len());
    (0..pairs.len()).map(|index| TOPIC_WEIGHT * (source[index] + target[index]) + neighbours[index]).collect()
}

/// Naive Bayes: whether the other sentences that have a sentence's stems are paired more often than usual.
fn of_topics(pairs: &[Pair], documents: &Documents, side: usize) -> Vec<f32> {
    let sentences = &documents.sides[side].stems;
    let distinct = |sentence: usize| {
        let mut stems = sentences[sentence].to_vec();
        stems.sort_unstable();
        stems.dedup();
        stems.into_iter().map(|stem| stem as usize)
    };
    let (mut all, mut paired) = (vec![0.0_f64; documents.stems.len()], vec![0.0_f64; documents.stems.len()]);
    (0..sentences.len()).flat_map(distinct).for_each(|stem| all[stem] += 1.0);
    for &(pair, probability) in pairs {
        distinct(pair[side]).for_each(|stem| paired[stem] += f64::from(probability));
    }
    let usual = ((paired.iter().sum::<f64>() + 1.0) / (all.iter().sum::<f64>() + 1.0)) as f32;
    let of_pair = |&(pair, own): &Pair| {
        let ratio = |stem: usize| {
            ((paired[stem] as f32 - own).max(0.0) / usual + TOPIC_SMOOTHING)
                / (all[stem] as f32 - 1.0 + TOPIC_SMOOTHING)
        };
        distinct(pair[side]).map(|stem| ratio(stem).ln()).sum()
    };
    pairs.iter().map(of_pair).collect()
}

/// The texts show how often a translation has another beside it, so shuffled ones give no evidence.
fn of_neighbours(pairs: &[Pair], sources: usize) -> Vec<f32> {
    let mut of_source = vec![None; sources];
    pairs.iter().for_each(|&([source, target], probability)| of_source[source] = Some((target, probability)));
    let likeliest_neighbour = |&([source, target], _): &Pair| {
        let neighbour = |step: isize| {
            let (other, probability) = (*of_source.get(source.checked_add_signed(step)?)?)?;
            let distance = (other as isize - target as isize) * step.signum();
            (1..=MOST_DISTANCE).contains(&distance).then_some(probability)
        };
        (-MOST_DISTANCE..=MOST_DISTANCE).filter_map(neighbour).fold(0.0, f32::max)
    };
    let neighbours: Vec<_> = pairs.iter().map(likeliest_neighbour).collect();
    let (beside, all) = (pairs.iter().zip(&neighbours))
        .fold((0.0, 1.0), |(beside, all), (&(_, own), neighbour)| (beside + own * neighbour, all + own));
    let rate = f32::clamp(beside / all, CHANCE_NEIGHBOURS, 1.0 - CHANCE_NEIGHBOURS);
    let [with, without] = [rate / CHANCE_NEIGHBOURS, (1.0 - rate) / (1.0 - CHANCE_NEIGHBOURS)].map(f32::ln);
    neighbours.iter().map(|neighbour| neighbour * with + (1.0 - neighbour) * without).collect()
}
