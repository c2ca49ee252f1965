//! IBM model 4 from text to links, on a made-up language pair whose links are known.

use rand::SeedableRng;
use rand::seq::index::sample;
use rand_pcg::Pcg64;
use ssmt_align::{Aligner, Alignment, Batch, Dictionary, Linking, Method, Settings, Training, encode};
use ssmt_base::{Corpus, Link, ModelFile, Progress, Ragged};
use ssmt_text::Tokenizer;

#[derive(Default)]
struct Text {
    lines: [Vec<String>; 2],
    links: Vec<Vec<Link>>,
}

impl Text {
    /// Source words are numbered from `first`. Every fifth has two target words.
    fn random(pairs: usize, length: usize, first: usize) -> Self {
        let (mut rng, mut text) = (Pcg64::seed_from_u64(pairs as u64), Self::default());
        for _ in 0..pairs {
            let (mut source, mut target, mut links) = (Vec::new(), Vec::new(), Vec::new());
            while source.len() < length {
                for word in sample(&mut rng, 60, 8).into_iter().map(|word| word + first) {
                    for part in if word % 5 == 0 { &["b", "c"][..] } else { &["b"] } {
                        links.push([source.len() as u32, target.len() as u32]);
                        target.push(format!("{part}{}", 999 - word));
                    }
                    source.push(format!("a{word}"));
                }
            }
            text.push([source.join(" "), target.join(" ")], links);
        }
        text
    }

    fn push(&mut self, pair: [String; 2], links: Vec<Link>) {
        self.lines.iter_mut().zip(pair).for_each(|(lines, line)| lines.push(line));
        self.links.push(links);
    }

    fn sides(&self) -> [Vec<&str>; 2] {
        self.lines.each_ref().map(|lines| lines.iter().map(String::as_str).collect())
    }

    fn train_with(&self, weights: Vec<f32>, forced: &Ragged<Link>, start: Option<&Aligner>) -> Aligner {
        let (mut corpus, [source, target]) = (Corpus::new(usize::MAX), self.sides());
        let words = [&mut corpus.source_words, &mut corpus.target_words];
        let chunk = encode(Tokenizer::Whitespace, words, [&source, &target], weights);
        corpus.push(chunk).unwrap();
        let settings = Settings { method: Method::Ibm4, ..Settings::default() };
        let dictionary = &Dictionary::default();
        let training =
            Training { corpus: &corpus, settings, dictionary, forced, start, model_bytes: usize::MAX };
        training.run(&Progress::default()).unwrap()
    }

    fn train(&self, start: Option<&Aligner>) -> Aligner {
        self.train_with(vec![1.0; self.links.len()], &Ragged::default(), start)
    }

    fn align(&self, aligner: &Aligner, forced: &Ragged<Link>) -> Vec<Alignment> {
        let ([source, target], progress) = (self.sides(), Progress::default());
        let lines = [&source[..], &target];
        let Batch { words, chunk, .. } = Batch::encode(Tokenizer::Whitespace, lines);
        aligner.linker(words.each_ref()).link(&chunk, forced, Linking::default(), &progress).unwrap()
    }

    fn f_score(&self, aligner: &Aligner) -> f64 {
        let (mut right, mut total) = (0, 0);
        for (found, gold) in self.align(aligner, &Ragged::default()).iter().zip(&self.links) {
            right += found.links.iter().filter(|(link, _)| gold.contains(link)).count();
            total += found.links.len() + gold.len();
        }
        2.0 * right as f64 / total as f64
    }
}

fn reloaded(aligner: &Aligner) -> Aligner {
    Aligner::read(&ModelFile::from_bytes(&aligner.writer().to_bytes()).unwrap()).unwrap()
}

#[test]
fn finds_the_links_of_new_pairs_however_long() {
    let aligner = Text::random(400, 8, 0).train(None);
    for text in [Text::random(50, 8, 0), Text::random(1, 2000, 0)] {
        assert!(text.f_score(&aligner) > 0.9);
    }
}

#[test]
fn threads_do_not_change_the_model() {
    let text = Text::random(600, 16, 0);
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| text.train(None).writer().to_bytes())
    });
    assert!(one == three);
}

#[test]
fn a_saved_model_aligns_and_updates_like_the_original() {
    let (old, new) = (Text::random(300, 8, 0), Text::random(301, 8, 100));
    let aligner = old.train(None);
    let loaded = reloaded(&aligner);
    assert_eq!(old.align(&aligner, &Ragged::default()), old.align(&loaded, &Ragged::default()));
    let updated = new.train(Some(&loaded));
    assert!(updated.writer().to_bytes() == new.train(Some(&aligner)).writer().to_bytes());
    assert!(old.f_score(&updated) > 0.9 && new.f_score(&updated) > 0.9);
}

#[test]
fn fertilities_add_up_to_the_weighted_tokens_of_all_updates() {
    let text = Text::random(100, 8, 0);
    let first = text.train_with([0.0, 3.0].repeat(50), &Ragged::default(), None);
    let file = ModelFile::from_bytes(&text.train(Some(&first)).writer().to_bytes()).unwrap();
    let counts = file.array::<f32>("aligner.models.1.counts.ibm4.fertilities", 1).unwrap();
    assert!((counts.iter().sum::<f32>() - 8.0 * (150.0 + 100.0)).abs() < 0.1);
}

#[test]
fn forced_links_are_learned_and_leave_their_words_no_others() {
    let (mut text, crossed) = (Text::default(), vec![[0, 1], [1, 0]]);
    (0..20).for_each(|_| text.push(["p q".into(), "x y".into()], crossed.clone()));
    let aligner = text.train_with(vec![1.0; 20], &text.links.iter().cloned().collect(), None);
    assert_eq!(text.f_score(&aligner), 1.0);
    let straight = text.align(&aligner, &Ragged::from_iter([[[0, 0], [1, 1]]]));
    assert_eq!(straight[0].links, [([0, 0], 1.0), ([1, 1], 1.0)]);
}

#[test]
fn lopsided_and_repetitive_pairs_get_finite_scores() {
    let mut text = Text::default();
    for lengths in [[1, 1], [1, 1500], [1500, 2], [300, 300], [0, 3]] {
        text.push(lengths.map(|length| "w ".repeat(length)), Vec::new());
    }
    for aligner in [text.train(None), Text::default().train(None)] {
        let alignments = text.align(&reloaded(&aligner), &Ragged::default());
        assert!(alignments[..4].iter().all(|alignment| alignment.score.is_some_and(f32::is_finite)));
        let mut links = alignments.iter().flat_map(|alignment| &alignment.links);
        assert!(links.all(|(_, posterior)| (0.0..=1.0).contains(posterior)));
    }
}
