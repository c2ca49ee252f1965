use ssmt_base::{ModelFile, ModelWriter, Stored};
use ssmt_text::{CasingCounts, Output, Recaser, Renderer, Tokenizer};

use crate::{RAW, surface, translate};

const ENGLISH: &[&str] = &[
    "The Member States and the EU met in Paris.",
    "A member of the club states that the Member States agree.",
    "One member has a view, and another member states the same of two states.",
    "Each member says that the iPhone is a phone, as do pens etc. and ink.",
    "Pay the bill at the gates. Then I go.",
    "THE CLUB IS THE CLUB OF THE CLUB",
];

pub fn learn(lines: &[&str]) -> Recaser {
    let mut counts = CasingCounts::default();
    counts.observe(RAW, lines);
    counts.finish()
}

pub fn stored(recaser: &Recaser) -> Vec<u8> {
    let mut writer = ModelWriter::new("test");
    recaser.store("case", &mut writer);
    writer.to_bytes()
}

/// The two lines are linked token by token.
#[track_caller]
fn assert_cased(recaser: &Recaser, line: &str, expected: &str) {
    let links: Vec<_> = (0..surface(expected).len() as u32).map(|index| [index; 2]).collect();
    assert_eq!(translate(recaser, line, expected, &links), expected);
}

#[test]
fn words_take_their_usual_form_in_context() {
    let recaser =
        Recaser::restore("case", &ModelFile::from_bytes(&stored(&learn(ENGLISH))).unwrap()).unwrap();
    assert_cased(&recaser, "", "In Paris I met the Member States, the club and one member of the EU.");
    assert_cased(&recaser, "", "iPhone states that then");
}

#[test]
fn the_line_starts_as_the_source_does() {
    let recaser = learn(ENGLISH);
    assert_cased(&recaser, "Le club", "The club");
    assert_cased(&recaser, "le club", "the club");
    assert_cased(&recaser, "à Paris", "Paris");
    assert_cased(&recaser, "<b>«Le club", "<b>\"The club");
    assert_cased(&recaser, "Le %s", "%s is");
    assert_cased(&recaser, "Voir", "www.a.org is");
    assert_cased(&recaser, "Trois clubs", "3 clubs");
    for caseless in ["俱乐部", "النادي", "კლუბი", "3 clubs"] {
        assert_cased(&recaser, caseless, "The");
        assert_cased(&learn(&["the club"]), caseless, "the");
    }
    assert_cased(&Recaser::default(), "The club", "კლუბი");
}

#[test]
fn sentences_start_inside_a_line() {
    let recaser = learn(ENGLISH);
    assert_cased(&recaser, "", "Go! \"The club?\" Then pens etc. and a .txt file... and ink: a view.");
    assert_cased(&recaser, "\"Quoi?\" dit-il", "\"What?\" he said");
    assert_cased(&recaser, "Lui dit: \"Va", "He said: \"Go");
    assert_cased(&recaser, "4.2 Posologie", "4.2 Dosage");
    assert_cased(&recaser, "(a) Le", "(a) The");
}

#[test]
fn capitals_carry_over_except_in_acronyms() {
    let recaser = learn(ENGLISH);
    assert_cased(&recaser, "ANNULER %s", "CANCEL %s");
    assert_cased(&recaser, "Merci, NE PAS fumer", "Thanks, DO NOT smoke");
    assert_cased(&recaser, "OK", "Fine");
    assert_cased(&recaser, "Pour ONU", "For nations");
    assert_cased(&recaser, "这是NASA", "It is");
}

#[test]
fn names_keep_the_case_of_the_source_but_german_nouns_do_not() {
    let recaser = learn(ENGLISH);
    assert_cased(&recaser, "Avec Bill et eBay", "With Bill and eBay");
    assert_cased(&recaser, "Der Mann im Club", "The man at club");
    assert_cased(&recaser, "Der Mann Bill Gates", "The man Bill Gates");
    assert_cased(&learn(&["Er hebt die Hand."]), "The hand", "Die Hand");
}

#[test]
fn copies_change_only_to_start_a_sentence() {
    let copied = |line, output: &[Output]| {
        Renderer::new(RAW, &learn(ENGLISH), line, &RAW.tokens(line)).render(output, &[])
    };
    assert_eq!(copied("Le zorg paris", &[Output::Copy(1), Output::Copy(2)]), "Zorg paris");
    assert_eq!(copied("Le eZorg", &[Output::Copy(1), Output::Copy(0)]), "eZorg Le");
}

#[test]
fn special_letters_get_the_right_capitals() {
    let turkish = learn(&["Işık için İzmir ve IBM sıcaktır."]);
    assert_cased(&turkish, "For", "İçin İzmir ve IBM");
    assert_cased(&turkish, "Light", "Işık");
    assert_eq!(translate(&turkish, "FOR HEAT", "için sıcak IBM", &[]), "İÇİN SICAK IBM");
    assert_cased(&learn(&["It is in İzmir."]), "Dans", "In İzmir");
    let shout = |translation| translate(&Recaser::default(), "THE STREET", translation, &[]);
    assert_eq!(shout("die Straße"), "DIE STRASSE");
    assert_eq!(shout("η οδός"), "Η ΟΔΟΣ");
    assert_eq!(translate(&Recaser::default(), "The", "ΟΔΟΣ", &[]), "Οδος");
    assert_cased(&Recaser::default(), "The", "ǅep");
}

#[test]
fn tokenised_text_teaches_nothing() {
    let mut counts = CasingCounts::default();
    counts.observe(Tokenizer::Whitespace, ENGLISH);
    assert_eq!(stored(&counts.finish()), stored(&Recaser::default()));
}
