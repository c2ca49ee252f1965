//! Word classes against a likelihood that is computed token by token.

use std::collections::HashMap;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use ssmt_base::{Error, Progress, WordId};
use ssmt_lm::{MAX_CLASSES, word_classes};

/// The log of the product of p(class | previous class) and p(word | class). `None` is the boundary.
fn log_likelihood(text: &[Vec<WordId>], classes: &[u32]) -> f64 {
    let class = |word: Option<WordId>| word.map(|word| classes[word as usize]);
    let mut tokens = vec![None];
    for sentence in text.iter().filter(|sentence| !sentence.is_empty()) {
        tokens.extend(sentence.iter().copied().map(Some).chain([None]));
    }
    let (mut words, mut sizes, mut bigrams) = (HashMap::new(), HashMap::new(), HashMap::new());
    for pair in tokens.windows(2) {
        *words.entry(pair[1]).or_insert(0.0_f64) += 1.0;
        *sizes.entry(class(pair[1])).or_insert(0.0) += 1.0;
        *bigrams.entry((class(pair[0]), class(pair[1]))).or_insert(0.0) += 1.0;
    }
    let token = |pair: &[Option<WordId>]| {
        let (first, second) = (class(pair[0]), class(pair[1]));
        f64::ln(bigrams[&(first, second)] / sizes[&first] * words[&pair[1]] / sizes[&second])
    };
    tokens.windows(2).map(token).sum()
}

#[test]
fn no_single_move_raises_the_likelihood() {
    let mut rng = Pcg64::seed_from_u64(1);
    for _ in 0..60 {
        let (words, count) = (rng.random_range(1..14), rng.random_range(1..6));
        let text: Vec<Vec<WordId>> = (0..rng.random_range(0..25))
            .map(|_| (0..rng.random_range(0..8)).map(|_| rng.random_range(0..words)).collect())
            .collect();
        let classes = word_classes(&text, words as usize, count as usize, &Progress::default()).unwrap();
        assert_eq!(classes.len(), words as usize);
        assert!(classes.iter().all(|&class| class < count));
        let found = log_likelihood(&text, &classes);
        for word in 0..classes.len() {
            for class in 0..count {
                let mut moved = classes.clone();
                moved[word] = class;
                assert!(log_likelihood(&text, &moved) < found + 1e-5, "{text:?}: {word} to {class}");
            }
        }
    }
}

#[test]
fn a_sample_of_a_large_text_finds_planted_classes_up_to_its_end() {
    let mut rng = Pcg64::seed_from_u64(2);
    // The second half of the text has words of its own. The id 30 never occurs.
    let text = (0..800_000).map(|line| {
        [0..2, 2..5, 5..15].map(|slot| rng.random_range(slot) + if line < 400_000 { 0 } else { 15 })
    });
    let classes = word_classes(text, 31, 12, &Progress::default()).unwrap();
    let slot = |word: usize| (word / 15, [2, 5, 15].partition_point(|&end| end <= word % 15));
    for a in 0..30 {
        assert!((0..30).all(|b| classes[a] != classes[b] || slot(a) == slot(b)), "{classes:?}");
    }
    let members = |class: u32| classes[..30].iter().filter(|&&other| other == class).count();
    assert_eq!(Some(members(classes[30])), (0..12).map(members).max());
}

#[test]
fn bad_arguments_and_cancelling_are_errors() {
    let progress = Progress::default();
    for (words, classes) in [(2, 0), (2, MAX_CLASSES + 1), (1, 2)] {
        assert!(matches!(word_classes([[0, 1]], words, classes, &progress), Err(Error::Input(_))));
    }
    progress.cancel();
    assert!(matches!(word_classes([[0, 1]], 2, 2, &progress), Err(Error::Cancelled)));
}
