//! Runs on the folder that `SSMT_DATA` names. With `--include-ignored --nocapture` it
//! prints the figures of `docs/text.md`.

use std::collections::HashSet;
use std::path::PathBuf;
use std::process::Command;

use crate::casing::learn;
use crate::{canonical, round_trip, source, surface, translate};

fn read(name: &str) -> String {
    let path =
        PathBuf::from(std::env::var_os("SSMT_DATA").expect("SSMT_DATA must name the folder of real data"))
            .join(name);
    match name.ends_with(".xz") {
        true => String::from_utf8(Command::new("xz").arg("-dc").arg(path).output().unwrap().stdout).unwrap(),
        false => std::fs::read_to_string(path).unwrap(),
    }
}

#[test]
#[ignore = "needs SSMT_DATA"]
fn every_line_comes_back() {
    let names = [
        "gold/en-bg/train.bg",
        "gold/en-ru/train.ru",
        "gold/ja-en/test.ja",
        "gold/zh-en/test.zh",
        "news/newstest2010.cs",
        "news/newstest2010.de",
        "news/newstest2010.fr",
        "europarl/dev.fr",
        "emea/pool.fr",
    ];
    let mut count = 0;
    for name in names {
        let text = read(name);
        // The Chinese and Japanese files are segmented; without their spaces they are as people write.
        let unspaced = if name.ends_with(".zh") || name.ends_with(".ja") {
            text.replace(' ', "")
        } else {
            String::new()
        };
        for line in text.lines().chain(unspaced.lines()) {
            assert_eq!(canonical(&round_trip(line)), canonical(line));
            count += 1;
        }
    }
    println!("{count} lines came back");
}

/// The share of words that get their case back with no source, among all and among those seen in training.
fn accuracy(train: &str, lines: usize, dev: &str) -> [f64; 2] {
    let train = read(train);
    let train: Vec<&str> = train.lines().take(lines).collect();
    let recaser = learn(&train);
    let seen: HashSet<String> = train.iter().flat_map(|line| source(line)).collect();
    let (mut right, mut total) = ([0.0; 2], [0.0; 2]);
    for line in read(dev).lines() {
        let recased = surface(&translate(&recaser, "", line, &[]));
        for ((word, recased), lower) in surface(line).iter().zip(&recased).zip(source(line)) {
            if word.contains(char::is_alphabetic) {
                for group in 0..=usize::from(seen.contains(&lower)) {
                    right[group] += f64::from(word == recased);
                    total[group] += 1.0;
                }
            }
        }
    }
    let shares = [0, 1].map(|group| 100.0 * right[group] / total[group]);
    println!("{dev}: {:.2}% of all words, {:.2}% of seen words", shares[0], shares[1]);
    shares
}

#[test]
#[ignore = "needs SSMT_DATA"]
fn english_gets_its_case_back() {
    let [all, seen] = accuracy("europarl/train.en.xz", 25_000, "europarl/dev.en");
    assert!(all > 98.3 && seen > 98.8);
}

#[test]
#[ignore = "needs SSMT_DATA"]
fn german_gets_its_case_back() {
    let [all, seen] = accuracy("multi30k/train.de.xz", 29_000, "multi30k/dev.de");
    assert!(all > 97.5 && seen > 99.6);
}
