use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use ssmt_base::{Link, ModelFile, ModelWriter, Progress, Stored, UNKNOWN, WordId};
use ssmt_context::{AlignedWords, ContextModel, EncodedSentence};

const WORDS: u32 = 8;
const HOMONYM: WordId = 0;
const NOUN: WordId = 1;

/// Word 0 is translated as 0 where word 2 follows it two places later, and else as 1. Word 1 changes places with the
/// next word where that is word 3.
fn model() -> ContextModel {
    let mut rng = Pcg64::seed_from_u64(0);
    let sentence = |_| {
        let source: Vec<_> = (0..8).map(|_| rng.random_range(0..WORDS)).collect();
        let mut order: Vec<_> = (0..source.len()).collect();
        (1..source.len())
            .filter(|&at| source[at - 1..=at] == [NOUN, 3])
            .for_each(|at| order.swap(at - 1, at));
        let translate = |&at: &usize| match source[at] {
            HOMONYM => u32::from(source.get(at + 2) != Some(&2)),
            word => word,
        };
        let target: Vec<_> = order.iter().map(translate).collect();
        let links: Vec<_> = (0..).zip(&order).map(|(j, &i)| [i as u32, j]).collect();
        (source, target, links)
    };
    let corpus: Vec<_> = (0..2000).map(sentence).collect();
    let pairs: Vec<_> = corpus.iter().map(|pair| (&pair.0[..], &pair.1[..], &pair.2[..])).collect();
    ContextModel::train(&pairs, [&[0; WORDS as usize]; 2], 4, &Progress::default()).unwrap()
}

fn read(model: &ContextModel, words: &[WordId]) -> EncodedSentence {
    let mut encoded = EncodedSentence::default();
    model.read(words, &|_| true, &mut encoded);
    encoded
}

fn first_choice(model: &ContextModel, words: &[WordId], target: WordId) -> f32 {
    let mut aligned = AlignedWords::default();
    aligned.fill(0..1, &[target], [[0, 0]].into_iter());
    model.choices(&read(model, words), aligned.all())
}

#[test]
fn neighbours_decide_a_translation_and_a_jump() {
    let model = model();
    // The first sense has about a tenth of the occurrences.
    let rare_sense = first_choice(&model, &[HOMONYM, 5, 2, 6], 0);
    assert!((rare_sense - 10_f32.ln()).abs() < 1.0, "{rare_sense}");
    assert!(first_choice(&model, &[HOMONYM, 5, 2, 6], 1) < -1.0);
    assert!(first_choice(&model, &[HOMONYM, 2, 5, 6], 0) < -1.0);
    assert!(first_choice(&model, &[HOMONYM, 2, 5, 6], 1).abs() < 0.5);
    let [swapped, straight] = [3, 4].map(|next| read(&model, &[5, NOUN, next, 6]));
    assert!(swapped.jump(1, 2) > swapped.jump(1, 1) + 2.0);
    assert!(straight.jump(1, 1) > straight.jump(1, 2) + 2.0);
}

#[test]
fn jumps_have_probabilities_and_new_words_keep_their_order_if_the_corpus_had_none() {
    let model = model();
    // Nothing is scored at the start of a sentence, so this is the arrival alone.
    assert!(read(&model, &[5, 6]).jump(0, 0).exp() > 0.9);
    let encoded = read(&model, &[NOUN, 3, UNKNOWN, UNKNOWN, 3]);
    assert!((0..=5).all(|from| (0..=5).all(|to| encoded.jump(from, to) <= 0.0)));
    assert!(encoded.jump(3, 3) > encoded.jump(3, 4) + 5.0);
    let mut translated = EncodedSentence::default();
    model.read(&[NOUN, 3, UNKNOWN, UNKNOWN, 3], &|_| false, &mut translated);
    assert!(translated.jump(3, 4) > encoded.jump(3, 4) + 1.0);
}

#[test]
fn a_new_word_has_no_likelier_translation() {
    let model = model();
    for (word, target) in [(UNKNOWN, 0), (WORDS, 1), (WORDS + 5, UNKNOWN)] {
        assert_eq!(first_choice(&model, &[word, 5, 2], target), 0.0);
    }
}

#[test]
fn the_file_is_the_same_at_any_thread_count_and_gives_the_same_scores() {
    let saved = |threads| {
        let model = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(model);
        let mut writer = ModelWriter::new("test");
        model.store("context", &mut writer);
        (writer.to_bytes(), first_choice(&model, &[HOMONYM, 5, 2], 0))
    };
    let (bytes, score) = saved(1);
    assert!(bytes == saved(3).0);
    let restored = ContextModel::restore("context", &ModelFile::from_bytes(&bytes).unwrap()).unwrap();
    assert_eq!(first_choice(&restored, &[HOMONYM, 5, 2], 0), score);
}

#[test]
fn steps_follow_the_target_and_name_each_word_s_rarest_translation() {
    let (mut rng, mut aligned) = (Pcg64::seed_from_u64(1), AlignedWords::default());
    for _ in 0..300 {
        let target: Vec<_> = (0..4).map(|_| rng.random_range(0..WORDS)).collect();
        let cells = (0..4).flat_map(|j| (0..5).map(move |i| [i, j]));
        let links: Vec<Link> = cells.filter(|_| rng.random_bool(0.25)).collect();
        aligned.fill(10..15, &target, links.iter().rev().copied());
        let mut path = Vec::new();
        for [i, _] in &links {
            if !path.contains(&(10 + i)) {
                path.push(10 + i);
            }
        }
        assert_eq!(aligned.path().collect::<Vec<_>>(), path);
        assert_eq!(aligned.all().len(), 5);
        for word in aligned.all() {
            let own = links.iter().filter(|link| 10 + link[0] == word.position);
            assert_eq!(word.translation(), own.map(|link| target[link[1] as usize]).max());
        }
    }
}
