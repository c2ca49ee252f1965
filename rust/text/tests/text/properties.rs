//! Seeded random lines, of any characters and of those that the rules look for.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use ssmt_text::{CasingCounts, Output, Recaser, Renderer, Tokenizer};
use unicode_normalization::char::is_combining_mark;
use unicode_normalization::is_nfc;
use unicode_segmentation::UnicodeSegmentation;

use crate::casing::{learn, stored};
use crate::{RAW, canonical, is_space, round_trip, source, surface, target, words};

const FRAGMENTS: &str = " | | | |\u{a0}|\u{202f}|\t|\n|\x1c|\u{3000}|\0|a|l|qu|Homme|É|s|d|İ|I|ı|Σ|ß|ǅ|ﬁ|ж|ع|क|्|ि|ก|ำ|漢|か|ᄀ|ᅡ|\
    0|12|000|'|’|ʼ|\"|«|»|.|,|:|;|!|-|–|_|(|)|。|（|%|%s|%(|$|{|}|{{|}}|<|>|<b>|</b>|<a x=|/|&|&#|@|a.b|http://|www.|\
    \u{301}|\u{338}|\u{200c}|\u{200d}|\u{ad}|\u{600}|\u{fe0f}|😀|🏽|🇫|￭|␣|⍽|␠|␛";

fn random_lines(seed: u64, count: usize) -> Vec<String> {
    let fragments: Vec<&str> = FRAGMENTS.split('|').collect();
    let mut rng = Pcg64::seed_from_u64(seed);
    let mut line = || {
        (0..rng.random_range(0..14))
            .map(|_| match rng.random_range(0..12) {
                0 => rng.random::<char>().to_string(),
                1 => rng.random_range('\0'..'\u{3100}').to_string(),
                _ => fragments.choose(&mut rng).unwrap().to_string(),
            })
            .collect()
    };
    (0..count).map(|_| line()).collect()
}

#[test]
fn tokens_cover_the_text_and_give_one_word_each() {
    for line in random_lines(1, 20_000) {
        for tokenizer in [Tokenizer::Whitespace, RAW] {
            let tokens = tokenizer.tokens(&line);
            let mut end = 0;
            for token in &tokens {
                let text = &line[token.bytes.clone()];
                assert!(line[end..token.bytes.start].chars().all(is_space), "{line:?}");
                assert!(!text.is_empty() && text.trim_matches(is_space) == text, "{line:?}");
                assert!(
                    !text.starts_with(is_combining_mark) || end == 0 || end < token.bytes.start,
                    "{line:?}"
                );
                assert_eq!(
                    line.chars().take(token.chars.end).skip(token.chars.start).collect::<String>(),
                    text
                );
                end = token.bytes.end;
            }
            assert!(line[end..].chars().all(is_space), "{line:?}");
            let texts: Vec<_> = tokens.iter().map(|token| &line[token.bytes.clone()]).collect();
            assert_eq!(words(Tokenizer::surface_words, tokenizer, &line), texts);
            for split in [Tokenizer::source_words, Tokenizer::target_words] {
                let words = words(split, tokenizer, &line);
                assert_eq!(words.len(), tokens.len(), "{line:?}");
                for (word, token) in words.iter().zip(&tokens) {
                    assert!(!word.is_empty() && !word.contains(is_space), "{line:?}");
                    assert!(tokenizer != RAW || token.protected || is_nfc(word), "{line:?}");
                }
            }
        }
    }
}

#[test]
fn target_words_give_the_line_back() {
    for line in random_lines(2, 50_000) {
        assert_eq!(canonical(&round_trip(&line)), canonical(&line), "{line:?}");
    }
}

#[test]
fn every_character_of_the_first_two_planes_comes_back() {
    for c in '\0'..='\u{1ffff}' {
        let line = format!("a{c}漢 {c} {c}1");
        assert_eq!(canonical(&round_trip(&line)), canonical(&line), "{line:?}");
    }
}

#[test]
fn copying_every_token_gives_the_line_back() {
    for line in random_lines(7, 20_000) {
        let tokens = RAW.tokens(&line);
        let copies: Vec<_> = (0..tokens.len()).map(Output::Copy).collect();
        assert_eq!(
            canonical(&Renderer::new(RAW, &Recaser::default(), &line, &tokens).render(&copies, &[])),
            canonical(&line)
        );
    }
}

#[test]
fn a_copied_word_is_the_target_word() {
    for line in random_lines(3, 20_000) {
        let copied: Vec<_> = RAW.tokens(&line).iter().map(|token| RAW.copied_word(&line, token)).collect();
        assert_eq!(copied, target(&line), "{line:?}");
    }
}

#[test]
fn any_output_renders_to_one_line_with_its_protected_copies() {
    let lines = random_lines(4, 10_000);
    let recaser = learn(&lines.iter().map(String::as_str).collect::<Vec<_>>());
    let mut rng = Pcg64::seed_from_u64(4);
    for pair in lines.windows(2) {
        let (line, tokens) = (&pair[0], RAW.tokens(&pair[0]));
        let words = [target(&pair[1]), source(&pair[1]), surface(&pair[1]), vec![pair[1].clone()]].concat();
        let output: Vec<_> = (0..rng.random_range(0..10))
            .map(|_| match rng.random() {
                true => Output::Word(words.choose(&mut rng).unwrap()),
                false => Output::Copy(rng.random_range(0..12)),
            })
            .collect();
        let links: Vec<_> = (0..8).map(|_| [rng.random_range(0..12), rng.random_range(0..12)]).collect();
        let text = Renderer::new(RAW, &recaser, line, &tokens).render(&output, &links);
        assert!(!text.contains(['\n', '\r', '\x1c', '\u{85}']), "{text:?}");
        for (index, token) in tokens.iter().enumerate() {
            let kept = text.contains(&line[token.bytes.clone()]);
            assert!(kept || !token.protected || !output.contains(&Output::Copy(index)), "{line:?}");
        }
    }
}

#[test]
fn plain_words_end_at_unicode_word_boundaries() {
    let alphabet: Vec<char> = "aZéжعकि\u{301}\u{200c}\u{ad}한19_.,!(/ ".chars().collect();
    let mut rng = Pcg64::seed_from_u64(5);
    for _ in 0..20_000 {
        let line: String = (0..8).map(|_| alphabet.choose(&mut rng).unwrap()).collect();
        // The annex joins nothing to `_` through a full stop, and extends spaces and the marks inside numbers.
        let tailored = |pair: &[char]| {
            matches!(
                pair,
                ['_', '.']
                    | ['.', '_' | '.']
                    | [' ' | '.' | ',' | '_', '\u{301}' | '\u{200c}' | '\u{ad}' | 'ि']
            )
        };
        if !line.chars().collect::<Vec<_>>().windows(2).any(tailored) {
            let expected: Vec<_> = line.split_word_bounds().filter(|word| !word.starts_with(' ')).collect();
            assert_eq!(surface(&line), expected);
        }
    }
}

#[test]
fn the_recaser_is_the_same_for_any_batches_and_threads() {
    let lines = random_lines(6, 5_000);
    let lines: Vec<&str> = lines.iter().map(String::as_str).collect();
    let learned = |threads, batch| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let mut counts = CasingCounts::default();
            lines.chunks(batch).for_each(|lines| counts.observe(RAW, lines));
            stored(&counts.finish())
        })
    };
    assert_eq!(learned(1, 5_000), learned(3, 77));
}

/// A quadratic rule would take hours here.
#[test]
fn long_lines_of_unclosed_spans_come_back() {
    for unit in ["<", "{", "%(", "{{ ", "<a \"", "a-@", "a@a-", "&a", "a'", "🇫", "\u{301}"] {
        let line = unit.repeat(200_000 / unit.len());
        assert_eq!(round_trip(&line), line.trim());
    }
}
