use ssmt_text::{Token, Tokenizer};

use crate::{RAW, source, surface, words};

#[track_caller]
fn assert_tokens(line: &str, expected: &str) {
    assert_eq!(surface(line).join("·"), expected);
}

fn protected(tokenizer: Tokenizer, line: &str) -> Vec<&str> {
    tokenizer
        .tokens(line)
        .into_iter()
        .filter(|token| token.protected)
        .map(|token| &line[token.bytes])
        .collect()
}

#[test]
fn whitespace_splits_where_python_does() {
    let python_spaces =
        "\t\n\x0b\x0c\r\x1c\x1d\x1e\x1f \u{85}\u{a0}\u{1680}\u{2028}\u{2029}\u{202f}\u{205f}\u{3000}";
    for c in '\0'..='\u{ffff}' {
        let splits = python_spaces.contains(c) || ('\u{2000}'..='\u{200a}').contains(&c);
        let line = format!("Ab{c}É,");
        let expected = if splits { vec!["Ab", "É,"] } else { vec![line.as_str()] };
        for split in [Tokenizer::surface_words, Tokenizer::source_words, Tokenizer::target_words] {
            assert_eq!(words(split, Tokenizer::Whitespace, &line), expected);
        }
    }
}

#[test]
fn offsets_count_bytes_and_code_points() {
    let token = |bytes, chars, protected| Token { bytes, chars, protected };
    let expected = [token(1..6, 1..4, false), token(8..12, 5..6, false), token(12..14, 6..8, true)];
    assert_eq!(RAW.tokens(" été\u{a0}😀%s"), expected);
}

#[test]
fn clitics_keep_their_apostrophe() {
    assert_tokens("L'homme qu’il n'y a jusqu'à l'été", "L'·homme·qu’·il·n'·y·a·jusqu'·à·l'·été");
    assert_tokens("dell'UE l' homme d'«union» l'e\u{301}té", "dell'·UE·l'·homme·d'·«·union·»·l'·e\u{301}té");
    assert_tokens("don't Europe's I'm we're 1990's %s's", "don·'t·Europe·'s·I·'m·we·'re·1990·'s·%s·'s");
    assert_tokens("'yes' or 'b' states' İstanbul'a", "'·yes·'·or·'·b·'·states·'·İstanbul·'a");
    assert_tokens("м'яч צה\"ל", "м'яч·צה\"ל");
}

#[test]
fn numbers_and_dotted_words_stay_whole() {
    assert_tokens("3,5 1,000.25 1'000 ٣٫٥ 12\u{202f}000, 3.", "3,5·1,000.25·1'000·٣٫٥·12\u{202f}000·,·3·.");
    assert_tokens("a,b U.S. file.txt 2e A4 veut-il...", "a·,·b·U.S·.·file.txt·2e·A4·veut·-·il·...");
}

#[test]
fn scripts_without_spaces_give_grapheme_clusters() {
    assert_tokens("我用iPhone拍了20张。", "我·用·iPhone·拍·了·20·张·。");
    assert_tokens("カメラか\u{3099}", "カ·メ·ラ·か\u{3099}");
    assert_tokens("ที่นี่น้ำ", "ที่·นี่·น้ำ");
    assert_tokens("한국어 हिन्दी। العَرَبية؟", "한국어·हिन्दी·।·العَرَبية·؟");
}

#[test]
fn sequences_stay_with_their_base() {
    for whole in
        ["👩🏽\u{200d}🚀", "🇫🇷", "#\u{fe0f}\u{20e3}", "1\u{fe0f}\u{20e3}", "می\u{200c}خواهم", "%s\u{301}"]
    {
        assert_eq!(surface(&format!("({whole})")), ["(", whole, ")"]);
    }
    assert_tokens("🇫🇷🇩🇪", "🇫🇷·🇩🇪");
}

#[test]
fn protected_spans_stay_whole() {
    let spans = [
        "%s",
        "%(name)s",
        "%1$d",
        "%-08.3f",
        "%lld",
        "%.*s",
        "%%",
        "%1",
        "%@",
        "%Y",
        "%{n}",
        "${HOME}",
        "{}",
        "{0}",
        "{user.name}",
        "{0: >8.2f}",
        "{{ x }}",
        "{{{raw}}}",
        "{% if a %}",
        "{ $n }",
        "<b>",
        "</b>",
        "<br />",
        "<1>",
        "<a href=\"x?a>b\" title=\"l'un\">",
        "<!-- it's -->",
        "<s>",
        "&amp;",
        "&#x2019;",
        "&#9;",
        "https://a.org/B_(c)?d=1&e#f",
        "www.a.org/b",
        "first.last+tag@mail.a-b.org",
    ];
    // The first tokeniser must keep its tokens for old models, so only the current one protects names.
    let names = ["%count%", "%#@days@", ":name", ":house:", "$name", "@me@a.org", "#été", "--dry-run"];
    let current = Tokenizer::new(false);
    for (tokenizer, spans) in [(RAW, &spans[..]), (current, &spans), (current, &names)] {
        for &span in spans {
            assert_eq!(protected(tokenizer, &format!("Voir ({span}), {span}. 见{span}吧")), [span; 3]);
        }
    }
}

#[test]
fn prose_is_not_protected() {
    for line in [
        "50% de 5 % d'eau",
        "50%-ige 100%sure %50",
        "a < b > c",
        "a <b and c> d",
        "1<2, 3>2",
        "<= => <> <<",
        "R&D; a & b;",
        "{a, b}",
        "{ open",
        "a@b @ home 3@1.50",
        "a:b a :é 12:30 :D C# #1 US$ $5 a--b",
        "http:// www.",
        "<a\nb=c>",
    ] {
        for tokenizer in [RAW, Tokenizer::new(false)] {
            assert_eq!(protected(tokenizer, line), [""; 0], "{line}");
        }
    }
}

#[test]
fn source_variants_give_the_same_words() {
    for variants in [
        &["L'Été", "l’e\u{301}te\u{301}", "l' été", "Lʼ  ÉTÉ"][..],
        &["\"oui\" !", "«\u{a0}Oui\u{a0}»\u{202f}!", "“oui”!", "„oui“!", "»oui«!", "\" oui \" !"],
        &["a - b...", "a – b…", "a—b ...", "a--b..."],
        &["co-operate", "co‑op\u{ad}erate"],
        &["Œuvre (2),", "oeuvre（２），"],
        &["İçin", "için"],
        &["ΟΔΟΣ", "οδος"],
    ] {
        for variant in variants {
            assert_eq!(source(variant), source(variants[0]));
        }
    }
    assert_eq!(source("\"A-b\" - %S {Name}"), ["“", "a", "-", "b", "”", "—", "%S", "{Name}"]);
}

#[test]
fn stored_names_are_fixed() {
    let names =
        serde_json::to_string(&[Tokenizer::Whitespace, Tokenizer::Unicode1, Tokenizer::new(false)]).unwrap();
    assert_eq!(names, r#"["whitespace","unicode-1","unicode-2"]"#);
    let name = "unicode-2 target:apostrophe-letter";
    let tokenizer: Tokenizer = name.parse().unwrap();
    assert_eq!(tokenizer.to_string(), name);
    assert_eq!(tokenizer.reversed().to_string(), "unicode-2 source:apostrophe-letter");
    assert!("unicode-3".parse::<Tokenizer>().is_err());
}
