//! Importing and exporting the tables of a small invented system.

use ssmt_base::{Progress, Result, UNKNOWN};
use ssmt_decode::{Neighbour, OrientationRule, Settings};
use ssmt_moses::{Export, Import, ReorderingSpec, TableSpec};
use ssmt_translate::Translator;

const PHRASES: &str = "\
chat ||| tomcat ||| 0.1 0 ||| 0-0 ||| 1 4 1
noir ||| black ||| 0.9 0.8 ||| 0-0 ||| 4 5 3

le ||| the ||| 0.5 0.25
chat ||| cat ||| 0.4 0.7 ||| 0-0 ||| 3 4 3";
/// In the order of Moses' `mslr`, for both directions.
const REORDERING: &str = "\
noir ||| black ||| 0.1 0.2 0.3 0.4 0.05 0.8 0.1 0.05
chat ||| cat ||| 0.2 0.6 0.1 0.1 0.4 0.3 0.2 0.1
Tom ||| Tom ||| 0.5 0.2 0.2 0.1 0.25 0.25 0.25 0.25";
const ARPA: &str = "\\data\\\nngram 1=6\nngram 2=4\n\n\\1-grams:\n-3\t<unk>\t0\n0\t<s>\t-1\n-1\t</s>\t0\n\
-1\tthe\t-2\n-2\tblack\t-2\n-2\tcat\t-2\n\n\\2-grams:\n-0.1\t<s> the\n-0.2\tthe black\n-0.3\tblack cat\n\
-0.4\tcat </s>\n\n\\end\\\n";

fn import([phrases, reordering, arpa]: [&str; 3], limit: usize) -> Result<Translator> {
    let weights = [("lm", 0.5), ("table.a", 0.2), ("table.b", 0.3), ("distortion", -0.1), ("copied", -100.0)];
    let orientations = OrientationRule::Moses([Neighbour::Phrase; 2]);
    let settings = Settings { orientations, ..Settings::default() };
    let mut import = Import::new(settings, weights.map(|(name, weight)| (name.into(), weight)).into());
    let progress = Progress::default();
    assert_eq!(import.read_arpa("lm", arpa.as_bytes(), &progress)?, 2);
    let columns = [Some([0, 1, 3, 2]), Some([4, 5, 7, 6])];
    import.read_reordering(&reordering.lines().collect::<Vec<_>>(), 1, ReorderingSpec { columns })?;
    let score_names = vec!["a".into(), "b".into()];
    let spec = TableSpec { name: "table".into(), score_names, limit, longest_source: 2 };
    import.read_phrases(&phrases.lines().collect::<Vec<_>>(), 1, &spec)?;
    import.end_table(&spec, &progress)?;
    import.finish()
}

/// The phrase table, the reordering table and the language model.
fn export(model: &Translator) -> [String; 3] {
    let (export, progress, mut files) = (Export::new(model), Progress::default(), [vec![], vec![], vec![]]);
    export.write_phrases("table", &mut files[0], &progress).unwrap();
    export.write_reordering(&[0, 1], &mut files[1], &progress).unwrap();
    export.write_language_model("lm", &mut files[2], &progress).unwrap();
    files.map(|bytes| String::from_utf8(bytes).unwrap())
}

/// Each translation's text and feature values, best first.
fn nbest(model: &Translator, line: &str) -> Vec<(String, Vec<f32>)> {
    let ids = |words: &ssmt_base::Vocabulary| line.split(' ').map(|word| words.id(word)).collect();
    let (words, copies) = (ids(&model.source_words), ids(&model.target_words));
    let input = ssmt_decode::Input { words, copies, ..Default::default() };
    let decoder = model.decoder(&model.weights, Some(1000)).unwrap();
    let list = decoder.workspace().decode(&input, 20, &Progress::default()).unwrap();
    let word = |&id: &u32| if id == UNKNOWN { "<copy>" } else { &model.target_words[id] };
    let text = |words: &[u32]| words.iter().map(word).collect::<Vec<_>>().join(" ");
    list.into_iter().map(|found| (text(&found.words), found.features)).collect()
}

fn feature(model: &Translator, values: &[f32], name: &str) -> f32 {
    values[model.feature_names().iter().position(|known| known == name).unwrap()]
}

#[test]
fn an_imported_system_gives_the_feature_values_of_its_files() {
    let model = import([PHRASES, REORDERING, ARPA], 20).unwrap();
    let (text, values) = &nbest(&model, "le chat noir")[0];
    assert_eq!(text, "the black cat");
    for (name, expected) in [
        ("words", 3.0),
        ("distortion", 1.0 + 2.0),
        ("table.a", f32::ln(0.5 * 0.9 * 0.4)),
        ("table.b", f32::ln(0.25 * 0.8 * 0.7)),
        // `le` has no reordering entry, and scores zero.
        ("reordering.own_monotone", 0.0),
        ("reordering.own_forward", f32::ln(0.4)),
        ("reordering.own_swap", f32::ln(0.6)),
        ("reordering.next_swap", f32::ln(0.8)),
        ("lm", -f32::ln(10.0)),
    ] {
        let found = feature(&model, values, name);
        assert!((found - expected).abs() < 1e-4, "{name}: {found}, not {expected}");
    }
}

#[test]
fn a_zero_probability_is_floored_and_a_copied_word_has_its_reordering_entry() {
    let model = import(["chat ||| cat ||| 0.1 0", REORDERING, ARPA], 20).unwrap();
    let (text, values) = &nbest(&model, "chat")[0];
    assert_eq!((text.as_str(), feature(&model, values, "table.b")), ("cat", -100.0));
    let (_, values) = &nbest(&model, "Tom")[0];
    assert_eq!(feature(&model, values, "copied"), 1.0);
    assert!((feature(&model, values, "reordering.own_monotone") - f32::ln(0.5)).abs() < 1e-6);
}

#[test]
fn a_phrase_keeps_twice_the_table_limit_and_long_phrases_are_skipped() {
    let phrases = format!("{PHRASES}\nchat ||| black ||| 0.2 0.2\nle chat noir ||| cat ||| 1 1");
    let model = import([&phrases, REORDERING, ARPA], 1).unwrap();
    let [table, ..] = export(&model);
    let is_chat = |line: &&str| line.contains("chat");
    let targets: Vec<_> =
        table.lines().filter(is_chat).filter_map(|line| line.split(" ||| ").nth(1)).collect();
    assert_eq!(targets, ["cat", "black"]);
    assert_eq!(nbest(&model, "chat").len(), 1);
}

#[test]
fn export_and_import_keep_the_scores_links_and_counts() {
    let model = import([PHRASES, REORDERING, ARPA], 20).unwrap();
    let files = export(&model);
    assert!(files[0].lines().any(|line| line.starts_with("noir |||") && line.ends_with("||| 0-0 ||| 4 5 3")));
    let again = import(files.each_ref().map(String::as_str), 20).unwrap();
    for line in ["le chat noir", "noir Tom"] {
        let [mut before, mut after] = [&model, &again].map(|model| nbest(model, line));
        assert!(before.len() > 1 && before.len() == after.len());
        [&mut before, &mut after].into_iter().for_each(|list| list.sort_by(|a, b| a.0.cmp(&b.0)));
        for (old, new) in before.iter().zip(&after) {
            assert_eq!(old.0, new.0);
            assert!(old.1.iter().zip(&new.1).all(|(a, b)| (a - b).abs() < 1e-4), "{old:?} {new:?}");
        }
    }
}

#[test]
fn a_malformed_line_is_refused_with_its_number() {
    let long = format!("a ||| {} ||| 1 1", "b ".repeat(256));
    for (line, problem) in [
        ("a ||| b ||| 1", "1 scores where moses.ini gives 2"),
        ("a ||| b ||| 1 1 1", "3 scores where moses.ini gives 2"),
        ("a ||| b ||| -0.5 1", "'-0.5' is not a probability"),
        ("a ||| b ||| nan 1", "'nan' is not a probability"),
        (" ||| b ||| 1 1", "the source phrase is empty"),
        ("a ||| b|NOUN ||| 1 1", "'b|NOUN' has factors"),
        ("a ||| b ||| 1 1 ||| 0-1", "'0-1' is not a link"),
        ("a ||| b ||| 1 1 ||| 0-0 ||| 1 1 1 ||| rare 1", "sparse features, such as 'rare'"),
        (&long, "256 words"),
    ] {
        let message =
            import([&format!("{PHRASES}\n{line}"), REORDERING, ARPA], 20).err().unwrap().to_string();
        assert!(message.starts_with("line 6: ") && message.contains(problem), "{message}");
    }
    let refusal = |files| import(files, 20).err().unwrap().to_string();
    assert!(refusal([PHRASES, "\na ||| b ||| 1 1", ARPA]).starts_with("line 2: 2 scores"));
    assert!(refusal(["\n", REORDERING, ARPA]).contains("no phrase pairs"));
}
