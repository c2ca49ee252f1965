mod oracle;
mod texts;

use std::collections::{HashMap, HashSet};

use oracle::{Oracle, Token};
use ssmt_base::{Error, ModelFile, ModelWriter, Progress, Ragged, UNKNOWN, WordId};
use ssmt_lm::{Extension, LanguageModel, MAX_ORDER, Pruning, State};
use texts::{estimate, random_text, restored, stored};

fn assert_matches(model: &LanguageModel, oracle: &Oracle, queries: &[&[WordId]]) {
    assert_eq!(model.ngram_counts(), oracle.ngram_counts);
    assert_eq!(model.fallback_orders(), oracle.fallback_orders);
    let mut states = HashMap::new();
    for query in queries {
        for (mut state, mut history) in [(model.start(), vec![Token::Start]), (model.empty(), vec![])] {
            for &word in *query {
                let (score, next) = model.score(state, word);
                let expected = oracle.prob(&history, Token::Word(word)).ln();
                assert!(
                    (f64::from(score) - expected).abs() < 1e-4,
                    "{history:?} {word}: {score}, {expected}"
                );
                assert_eq!(model.knows(word), oracle.words.contains(&word));
                history.push(Token::Word(word));
                state = next;
                assert_eq!(*states.entry(oracle.context(&history).to_vec()).or_insert(state), state);
            }
            assert!((f64::from(model.end(state)) - oracle.prob(&history, Token::End).ln()).abs() < 1e-4);
        }
    }
    assert_eq!(states.values().collect::<HashSet<_>>().len(), states.len());
}

fn assert_normalised(model: &LanguageModel, text: &Ragged<WordId>) {
    let words: HashSet<_> =
        text.items().iter().copied().filter(|&word| model.knows(word)).chain([UNKNOWN]).collect();
    let mut seen = HashSet::from([model.start(), model.empty()]);
    let mut waiting: Vec<_> = seen.iter().copied().collect();
    while let Some(state) = waiting.pop() {
        let mut total = f64::from(model.end(state)).exp();
        for &word in &words {
            let (score, next) = model.score(state, word);
            assert!(score.is_finite() && score <= 0.0);
            total += f64::from(score).exp();
            if seen.insert(next) {
                waiting.push(next);
            }
        }
        assert!((total - 1.0).abs() < 1e-5, "{state:?} sums to {total}");
    }
}

#[test]
fn scores_and_states_match_the_definition() {
    let mut fallbacks = HashSet::new();
    for order in 1..=7 {
        for (sentences, words) in [(0, 2), (1, 3), (6, 4), (60, 3), (80, 30), (400, 300), (6000, 100)] {
            let text = random_text(order as u64, sentences, words);
            let other = random_text(99, 40, words + 5);
            let odd: [&[WordId]; 2] = [&[3, UNKNOWN, 3, 3, 4, 3], &[0, 1, 2, UNKNOWN - 1, UNKNOWN - 3, 6]];
            let queries: Vec<_> = text.iter().take(80).chain(other.iter()).chain(odd).collect();
            let model = estimate(&text, order);
            assert_eq!(model.order(), order);
            assert_matches(&model, &Oracle::new(&text, order), &queries);
            fallbacks.insert(model.fallback_orders().contains(&order));
        }
    }
    assert_eq!(fallbacks.len(), 2, "both estimated and fixed discounts are covered");
}

#[test]
fn probabilities_sum_to_one_in_every_state() {
    let tiny: [&[&[WordId]]; 5] = [&[], &[&[]], &[&[0]], &[&[7; 50]], &[&[1, 2], &[1, 2], &[], &[2]]];
    let tiny = tiny.map(|text| text.iter().map(|sentence| sentence.iter().copied()).collect());
    for text in tiny.into_iter().chain([random_text(1, 300, 80)]) {
        for order in [1, 2, 3, 5, MAX_ORDER] {
            assert_normalised(&estimate(&text, order), &text);
        }
    }
}

#[test]
fn pruning_keeps_the_ngrams_that_it_should_and_a_sum_of_one() {
    let text = random_text(7, 300, 80);
    let by_counts = [&[0, 0, 1][..], &[2], &[0, 1, 2, 5], &[u32::MAX]].map(Pruning::by_counts);
    let by_redundancy =
        [3, 4, 5].map(|shortest| Pruning { thresholds: &[0], shortest_redundant: Some(shortest) });
    for pruning @ Pruning { thresholds, shortest_redundant } in by_counts.into_iter().chain(by_redundancy) {
        let model = LanguageModel::estimate_pruned(&text, 4, pruning, &Progress::default()).unwrap();
        assert_normalised(&model, &text);
        let mut counts: HashMap<Vec<Token>, u32> = HashMap::new();
        let tokens = |words: &[WordId]| -> Vec<_> {
            let words = words.iter().map(|&word| Token::Word(word));
            [Token::Start].into_iter().chain(words).chain([Token::End]).collect()
        };
        for sentence in text.iter().map(tokens) {
            (1..=4)
                .flat_map(|n| sentence.windows(n))
                .for_each(|ngram| *counts.entry(ngram.into()).or_default() += 1);
        }
        let all = counts.clone();
        let is_redundant = |ngram: &[Token], shortest: usize| match ngram.len() {
            ..3 => false,
            n if n >= shortest => ngram.windows(n - 1).any(|run| all[run] == 1),
            n => n + 1 == shortest && all[&ngram[1..n - 1]] == 1,
        };
        counts.retain(|ngram, count| *count > thresholds[ngram.len().min(thresholds.len()) - 1]);
        counts.retain(|ngram, _| !shortest_redundant.is_some_and(|shortest| is_redundant(ngram, shortest)));
        assert!(counts.len() < all.len());
        for words in text.iter() {
            let sentence = tokens(words);
            let longest = |end: usize| (2..=end).rfind(|n| counts.contains_key(&sentence[end - n..end]));
            let expected: Vec<_> = (2..=sentence.len()).map(|end| longest(end).unwrap_or(1)).collect();
            assert_eq!(model.ngram_lengths(words, model.start()), expected);
        }
        let bigrams = counts.keys().filter(|ngram| ngram.len() == 2).count();
        assert_eq!(model.ngram_counts()[1], bigrams as u64);
    }
}

#[test]
fn many_sentences_get_the_scores_of_one_at_a_time() {
    let (model, text) = (estimate(&random_text(8, 2000, 300), 5), random_text(9, 1000, 320));
    for first in [model.start(), model.empty(), State(u32::MAX)] {
        let one_at_a_time = |words: &[WordId]| {
            let (mut state, mut scores) = (first, vec![0.0; words.len()]);
            words
                .iter()
                .zip(&mut scores)
                .for_each(|(&word, score)| (*score, state) = model.score(state, word));
            scores.into_iter().chain([model.end(state)])
        };
        assert!(model.score_sentences(&text, first) == text.iter().map(one_at_a_time).collect());
    }
}

#[test]
fn a_restored_model_matches_the_definition() {
    let text = random_text(2, 200, 50);
    let model = restored(&stored(&estimate(&text, 4))).unwrap();
    assert_matches(&model, &Oracle::new(&text, 4), &text.iter().collect::<Vec<_>>());
}

#[test]
fn threads_do_not_change_the_bytes() {
    let text = random_text(3, 20_000, 2000);
    let [one, two] = [1, 2].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| stored(&estimate(&text, 5)))
    });
    assert!(one == two);
}

#[test]
fn bad_orders_and_ids_are_refused() {
    for (word, order) in [(0, 0), (0, MAX_ORDER + 1), (0, usize::MAX), (UNKNOWN, 3), (1 << 30, 3)] {
        let result = LanguageModel::estimate(&[[word]].into_iter().collect(), order, &Progress::default());
        assert!(matches!(result, Err(Error::Input(_))));
    }
}

#[test]
fn progress_completes_and_cancels() {
    let (text, progress) = (random_text(4, 50, 20), Progress::default());
    LanguageModel::estimate(&text, 3, &progress).unwrap();
    assert_eq!(progress.stage().done, progress.stage().total);
    progress.cancel();
    assert!(matches!(LanguageModel::estimate(&text, 3, &progress), Err(Error::Cancelled)));
}

#[test]
fn any_state_gets_an_answer() {
    let model = estimate(&random_text(5, 50, 20), 3);
    for state in 0..10_000 {
        model.score(State(state), 3);
    }
    assert_eq!(model.score(State(u32::MAX), 3).1, model.empty());
}

#[test]
fn a_model_without_its_root_is_refused() {
    let file = ModelFile::from_bytes(&stored(&estimate(&random_text(6, 50, 20), 3))).unwrap();
    let summary = file.array::<u8>("lm.summary", 2).unwrap();
    let mut writer = ModelWriter::new("test");
    writer.array("lm.summary", 2, &summary);
    writer.array("lm.cells", 1, &[0_u32; 9]);
    assert!(matches!(restored(&writer.to_bytes()), Err(Error::Model(_))));
}

#[test]
fn a_summary_of_version_1_is_read_and_saved_as_version_2() {
    let model = estimate(&random_text(6, 50, 20), 3);
    let file = ModelFile::from_bytes(&stored(&model)).unwrap();
    let (summary, cells) = (file.array("lm.summary", 2).unwrap(), file.array::<u32>("lm.cells", 1).unwrap());
    let (older, _) =
        std::str::from_utf8(&summary).unwrap().split_once(r#","unseen_in_ngrams":false"#).unwrap();
    let mut writer = ModelWriter::new(file.kind());
    writer.owned_array("lm.summary", 1, format!("{older}}}").as_bytes());
    writer.array("lm.cells", 1, &cells);
    assert!(stored(&restored(&writer.to_bytes()).unwrap()) == stored(&model));
}

#[test]
fn a_batch_of_phrases_scores_as_each_does_alone() {
    for (order, sentences, words) in [(1, 6, 4), (2, 0, 2), (3, 400, 300), (5, 6000, 100)] {
        let (model, other) =
            (estimate(&random_text(1, sentences, words), order), random_text(2, 700, words + 5));
        let (mut state, mut asked, mut expected) = (model.start(), Vec::new(), Vec::new());
        for range in (0..other.len()).map(|phrase| other.range(phrase)) {
            asked.push(Extension { state, start: range.start as u32, end: range.end as u32, score: 0.0 });
            let mut sum = 0.0;
            for &word in &other.items()[range] {
                let (score, next) = model.score(state, word);
                (sum, state) = (sum + score, next);
            }
            expected.push((sum, state));
        }
        model.extend_all(&mut asked, |at| other.items()[at as usize]);
        assert!(asked.iter().map(|found| (found.score, found.state)).eq(expected), "order {order}");
    }
}
