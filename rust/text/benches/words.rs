//! Throughput on the French text of the folder that `SSMT_DATA` names.

use std::path::Path;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use ssmt_base::Words;
use ssmt_text::Tokenizer;

type Split = fn(Tokenizer, &str, &mut Words);

fn words(criterion: &mut Criterion) {
    let Some(data) = std::env::var_os("SSMT_DATA") else { return };
    let cases: [(&str, &str, Tokenizer, Split); 4] = [
        ("whitespace", "news/newstest2010.tok.fr", Tokenizer::Whitespace, Tokenizer::surface_words),
        ("surface", "news/newstest2010.fr", Tokenizer::new(false), Tokenizer::surface_words),
        ("source", "news/newstest2010.fr", Tokenizer::new(false), Tokenizer::source_words),
        ("target", "news/newstest2010.fr", Tokenizer::new(false), Tokenizer::target_words),
    ];
    let mut group = criterion.benchmark_group("words");
    for (name, file, tokenizer, split) in cases {
        let text =
            std::fs::read_to_string(Path::new(&data).join(file)).expect("SSMT_DATA holds the news sets");
        let lines: Vec<&str> = text.lines().collect();
        let mut words = Words::default();
        group.throughput(Throughput::BytesDecimal(text.len() as u64)).bench_function(name, |bencher| {
            bencher.iter(|| {
                words.clear();
                lines.iter().for_each(|line| split(tokenizer, line, &mut words));
                words.len()
            });
        });
    }
}

criterion_group!(benches, words);
criterion_main!(benches);
