use ssmt_text::Output::{Copy, Word};
use ssmt_text::{Output, Recaser, Renderer, Tokenizer};

use crate::{RAW, round_trip, target};

fn rendered(tokenizer: Tokenizer, line: &str, output: &[Output]) -> String {
    Renderer::new(tokenizer, &Recaser::default(), line, &tokenizer.tokens(line)).render(output, &[])
}

#[test]
fn lines_come_back() {
    for line in [
        "«\u{a0}qu'a-t-il dit\u{202f}?\u{a0}» l'un (ou l' autre)\u{a0}: 1\u{a0}000,5\u{a0}%...",
        "«да», — сказал он (кто-то), «из-за 3,5%».",
        "قال: «مرحباً، كيف حالك؟» (٣٫٥٪).",
        "उसने कहा, \"क्या यह सच है?\" हाँ।",
        "他说：“你好，世界！”（真的）。",
        "我用iphone拍了20张，用 linux 和 c++ 写%s。",
        "ฉันชอบ กาแฟ 2 แก้ว",
        "<a href=\"A B\">%(N)s</a>'s {{ X }}&amp;b.<br/>",
        "| ||| < [ & <s> </s> \0 a\0b",
        "￭ a￭b ￭￭ ␣ ⍽ ␠ ␛ ␛0020 {␛￭} a￭",
    ] {
        assert_eq!(round_trip(line), line);
    }
}

#[test]
fn marks_carry_the_spacing() {
    assert_eq!(target("L'homme (l'Homme), homme\u{a0}!").join(" "), "l'￭ homme (￭ l'￭ homme ￭) ￭, homme ⍽!");
    assert_eq!(target("\"%s\" is <b>Tom's</b>.").join(" "), "\"￭ %s ￭\" is <b>￭ tom ￭'s ￭</b> ￭.");
    assert_eq!(target("用Linux。用 Linux 吧。").join(" "), "用 linux 。 用␣ linux ␣吧 。");
}

#[test]
fn copies_keep_their_spelling_and_fit_in() {
    assert_eq!(rendered(RAW, "d'E\u{301}McX, oui", &[Word("of"), Copy(1), Word("￭.")]), "of E\u{301}McX.");
    assert_eq!(rendered(RAW, "le Foo/Bar™", &[Word("a"), Copy(1), Copy(2), Copy(3), Copy(4)]), "a Foo/Bar™");
    assert_eq!(rendered(RAW, "l'%s est", &[Word("the"), Copy(1), Word("is")]), "the %s is");
    assert_eq!(rendered(RAW, "叫王喆的", &[Word("call"), Copy(1), Copy(2), Word("now")]), "call 王喆 now");
    assert_eq!(rendered(RAW, "use Linux now", &[Word("用"), Copy(1), Word("吧")]), "用Linux吧");
    let output = [Word("a"), Copy(1), Word("red"), Copy(3), Copy(4), Word("b")];
    assert_eq!(rendered(RAW, "的<b>红</b>%s吧", &output), "a <b>red</b>%s b");
}

#[test]
fn whitespace_only_joins() {
    let output = [Word("a￭"), Copy(1), Word("."), Word("b")];
    assert_eq!(rendered(Tokenizer::Whitespace, "UN Mot,", &output), "a￭ Mot, . b");
}

#[test]
fn output_is_one_line() {
    for tokenizer in [Tokenizer::Whitespace, RAW] {
        assert_eq!(rendered(tokenizer, "", &[Word("a\nb\u{2028}c"), Copy(7), Word("d")]), "a b c d");
    }
    assert_eq!(rendered(RAW, "", &[Word("a␛000ab")]), "a b");
}
