mod damage;
mod exhaustive;
mod forced;
mod limits;
mod oracle;
mod random;
mod repeatable;

use ssmt_base::Progress;
use ssmt_decode::{Decoder, Derivation, Input};

fn decode(decoder: &Decoder, input: &Input, count: usize) -> Vec<Derivation> {
    decoder.workspace().decode(input, count, &Progress::default()).unwrap()
}

fn dot(weights: &[f32], features: impl IntoIterator<Item = f64>) -> f64 {
    weights.iter().zip(features).map(|(&weight, value)| f64::from(weight) * value).sum()
}

/// What holds of an n-best list however narrow the search was.
#[track_caller]
fn assert_well_formed(list: &[Derivation], weights: &[f32], input: &Input) {
    assert!(!list.is_empty(), "{input:?}");
    assert!(list.is_sorted_by(|a, b| a.score >= b.score - 1e-9));
    assert_eq!(list.iter().map(|one| &one.words).collect::<std::collections::HashSet<_>>().len(), list.len());
    for Derivation { words, links, copies, features, score, .. } in list {
        assert_eq!(features.len(), weights.len());
        // Features are summed in 32 bits, so the error grows with the terms.
        let size: f32 = weights.iter().zip(features).map(|(weight, value)| (weight * value).abs()).sum();
        let expected = dot(weights, features.iter().map(|&value| value.into()));
        assert!((score - expected).abs() <= 1e-4 * f64::from(size), "{score}, not {expected}");
        assert!(links.iter().all(|&[i, j]| (i as usize) < input.words.len() && (j as usize) < words.len()));
        assert!(copies.iter().all(|&[i, j]| input.copies[i as usize] == words[j as usize]));
    }
}
