mod texts;

use std::collections::BTreeMap;
use std::f64::consts::LN_10;

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use ssmt_base::{Error, Progress, Result, Vocabulary};
use ssmt_lm::LanguageModel;
use texts::{estimate, random_text, restored, stored};

const SMALL: &str = "\\data\\\nngram 1=4\nngram 2=2\n\n\\1-grams:\n-99\t<s>\t-0.5\n-1\t</s>\n-0.25\ta\t0.125\n\
                     -2\tb\n\n\\2-grams:\n-0.75\t<s> a\n-0.5\ta b\n\n\\end\\\n";

fn read(text: impl AsRef<[u8]>, words: &mut Vocabulary) -> Result<LanguageModel> {
    LanguageModel::read_arpa(text.as_ref(), words, &Progress::default())
}

fn written(model: &LanguageModel, words: &Vocabulary) -> String {
    let mut text = Vec::new();
    model.write_arpa(words, &mut text, &Progress::default()).unwrap();
    String::from_utf8(text).unwrap()
}

/// To base 10, with the end of the sentence.
fn scores(model: &LanguageModel, words: &Vocabulary, sentence: &[&str]) -> Vec<f64> {
    let (mut state, mut scores) = (model.start(), Vec::new());
    for word in sentence {
        let (score, next) = model.score(state, words.id(word));
        scores.push(score);
        state = next;
    }
    scores.into_iter().chain([model.end(state)]).map(|score| f64::from(score) / LN_10).collect()
}

fn assert_close(found: &[f64], expected: &[f64]) {
    assert_eq!(found.len(), expected.len());
    assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-4), "{found:?}, {expected:?}");
}

/// Log probabilities and back-off weights.
type Table = BTreeMap<Vec<&'static str>, (f64, f64)>;

fn backed_off(table: &Table, ngram: &[&'static str]) -> f64 {
    let backoff = || table.get(&ngram[..ngram.len() - 1]).map_or(0.0, |weights| weights.1);
    table.get(ngram).map_or_else(|| backoff() + backed_off(table, &ngram[1..]), |weights| weights.0)
}

/// Unsorted, with missing contexts and suffixes, positive back-off weights and markers anywhere.
fn random_file(rng: &mut Pcg64, order: usize) -> (Table, String) {
    let symbols = ["<s>", "</s>", "<unk>", "a", "b", "1", "-2"];
    let (mut table, mut header, mut body) = (Table::new(), String::from("\\data\\\n"), String::new());
    for length in 1..=order {
        let mut ngrams: Vec<Vec<_>> = match length {
            1 => symbols.map(|symbol| vec![symbol]).into(),
            _ => (0..rng.random_range(0..300))
                .map(|_| (0..length).map(|_| *symbols.choose(rng).unwrap()).collect())
                .collect(),
        };
        ngrams.shuffle(rng);
        header += &format!("ngram {length}={}\n", ngrams.len());
        body += &format!("\n\\{length}-grams:\n");
        for ngram in ngrams {
            let log_prob = rng.random_range(-4.0..-1.0);
            let backoff = if length < order && rng.random() { rng.random_range(-1.0..0.2) } else { 0.0 };
            body += &format!("{log_prob}\t{}\t{backoff}\n", ngram.join(" "));
            table.entry(ngram).or_insert((log_prob, backoff));
        }
    }
    (table, header + &body + "\\end\\\n")
}

#[test]
fn any_file_scores_by_the_definition_also_when_stored_or_rewritten() {
    let mut rng = Pcg64::seed_from_u64(1);
    for order in (1..=5).cycle().take(30) {
        let (table, text) = random_file(&mut rng, order);
        let (mut words, mut new_words) = (Vocabulary::default(), Vocabulary::default());
        words.intern("earlier");
        let model = restored(&stored(&read(text, &mut words).unwrap())).unwrap();
        let rewritten = read(written(&model, &words), &mut new_words).unwrap();
        assert_eq!(model.ngram_counts(), rewritten.ngram_counts());
        assert!(!model.knows(words.id("earlier")) && model.knows(words.id("a")));
        for _ in 0..100 {
            let choices = ["a", "b", "1", "-2", "earlier", "new"];
            let sentence: Vec<_> = (0..8).map(|_| *choices.choose(&mut rng).unwrap()).collect();
            let known = sentence.iter().map(|&word| if word.len() > 2 { "<unk>" } else { word });
            let tokens: Vec<_> = ["<s>"].into_iter().chain(known).chain(["</s>"]).collect();
            let expected: Vec<_> = (2..=tokens.len()).map(|end| backed_off(&table, &tokens[..end])).collect();
            assert_close(&scores(&model, &words, &sentence), &expected);
            assert_close(&scores(&rewritten, &new_words, &sentence), &expected);
        }
    }
}

#[test]
fn trained_models_come_back_even_with_words_that_look_like_markers() {
    let mut words = Vocabulary::default();
    for index in 0..200 {
        let awkward = ["<s>", "</s>", "<unk>", "<UNK>", "\\<s>", "\\end\\", "a\u{a0}b"];
        let name = awkward.get(index / 3).filter(|_| index % 3 == 0).map(|word| word.to_string());
        words.intern(&name.unwrap_or(format!("w{index}")));
    }
    let text = random_text(1, 300, 60);
    for order in 1..=6 {
        let (model, mut new_words) = (estimate(&text, order), Vocabulary::default());
        let back = read(written(&model, &words), &mut new_words).unwrap();
        assert_eq!(back.ngram_counts(), model.ngram_counts());
        for sentence in text.iter().chain(random_text(2, 50, 65).iter()) {
            let sentence: Vec<_> = sentence.iter().map(|&word| &words[word]).collect();
            assert_close(&scores(&back, &new_words, &sentence), &scores(&model, &words, &sentence));
        }
    }
}

#[test]
fn the_habits_of_other_programs_change_nothing() {
    for text in [
        SMALL.into(),
        format!("\u{feff}{}", SMALL.replace('\n', "\r\n")),
        format!("Made by hand\n\n# today\n{}", SMALL.trim_end()),
        SMALL.replace('\n', " \n\n").replace('\t', "  "),
        SMALL.replace("\n\n", "\n").replace("ngram 1=", "ngram  1=     ").replace("-99", "-inf"),
    ] {
        let mut words = Vocabulary::default();
        let model = read(text, &mut words).unwrap();
        assert_close(&scores(&model, &words, &["a", "a", "b", "c"]), &[-0.75, -0.125, -0.5, -100.0, -1.0]);
    }
}

#[test]
fn faults_name_their_line() {
    for (old, new, start) in [
        ("\\data\\", "iARPA\n\\data\\", "line 1: this is one of IRSTLM's"),
        ("\\data\\", "mmap lm http://", "line 1: this is a KenLM binary"),
        ("\\data\\", "data", "line 15: the file ends without"),
        ("2=2", "3=2", "line 3: expected ngram 2="),
        ("2=2", "2=18446744073709551615", "line 15: the header promises"),
        ("</s>", "c", "line 5: the 1-grams lack </s>"),
        ("-2\t", "nan\t", "line 9: expected a log"),
        ("-2\t", "2\t", "line 9: the log probability 2 is above"),
        ("a b", "a c", "line 13: 'c' is not among"),
        ("a b", "a", "line 13: expected a log"),
        ("a b", "a b -1", "line 13: expected a log"),
        ("\\end\\\n", "", "line 14: the file ends before"),
        ("\\end\\\n", "\\end\\\nmore", "line 16: text follows"),
    ] {
        let error = read(SMALL.replace(old, new), &mut Vocabulary::default()).err().unwrap();
        assert!(matches!(&error, Error::Input(message) if message.starts_with(start)), "{error}");
    }
}

#[test]
fn a_mutated_file_gives_a_line_number_or_a_working_model() {
    let mut rng = Pcg64::seed_from_u64(2);
    let files = [SMALL.into(), random_file(&mut rng, 4).1];
    let (mut accepted, mut refused) = (0, 0);
    for _ in 0..4000 {
        let mut text = files.choose(&mut rng).unwrap().as_bytes().to_vec();
        for _ in 0..rng.random_range(1..4) {
            let (at, from) = (rng.random_range(0..text.len()), rng.random_range(0..text.len()));
            let piece = match rng.random_range(0..3) {
                0 => vec![rng.random()],
                1 => text[from..].iter().take(rng.random_range(0..12)).copied().collect(),
                _ => ["e38", "99999999999", "\n", "\\", " ", "inf", ""]
                    .choose(&mut rng)
                    .unwrap()
                    .bytes()
                    .collect(),
            };
            text.splice(at..text.len().min(at + rng.random_range(0..3)), piece);
        }
        let mut words = Vocabulary::default();
        match read(&text, &mut words) {
            Ok(model) => {
                assert!(scores(&model, &words, &["a", "b", "c", "1"]).iter().all(|score| score.is_finite()));
                let back = read(written(&model, &words), &mut Vocabulary::default()).unwrap();
                assert_eq!(back.ngram_counts(), model.ngram_counts());
                accepted += 1;
            }
            Err(error) => {
                assert!(matches!(&error, Error::Input(message) if message.starts_with("line ")), "{error}");
                refused += 1;
            }
        }
    }
    assert!(accepted > 100 && refused > 100);
}
