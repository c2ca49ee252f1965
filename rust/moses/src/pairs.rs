//! The pairs of a text phrase table: `source ||| target ||| scores ||| links ||| counts ||| sparse features`.

use ssmt_base::{Ragged, Result, Vocabulary, WordId};
use ssmt_phrase::Entry;

use crate::lines::{Parsed, fields, log_scores, pair_key, parse_batches, words};
use crate::reorderings::Reorderings;

/// A phrase has at most this many words and a pair this many links, since a table stores each count in one byte.
const LONGEST: usize = u8::MAX as usize;

#[derive(Clone, Copy)]
struct Row {
    key: u64,
    /// The counts of the target phrase, the source phrase and the pair.
    counts: [f32; 3],
}

#[derive(Default)]
struct Batch<'a> {
    phrases: [Vec<&'a str>; 2],
    rows: Vec<Row>,
    scores: Vec<f32>,
    links: Ragged<[u8; 2]>,
}

/// The phrase pairs of one table, in the order of the file.
#[derive(Default)]
pub struct Pairs {
    pub sources: Ragged<WordId>,
    targets: Ragged<WordId>,
    rows: Vec<Row>,
    scores: Ragged<f32>,
    links: Ragged<[u8; 2]>,
}

fn length(phrase: &str) -> Parsed<usize> {
    if let Some(word) = phrase.contains('|').then(|| words(phrase).find(|word| word.contains('|'))).flatten()
    {
        return Err(format!("'{word:.40}' has factors, which are not supported; write a bar as &#124;"));
    }
    let length = words(phrase).count();
    if length > LONGEST {
        return Err(format!("a phrase has {length} words, and the limit is {LONGEST}; remove the line"));
    }
    Ok(length)
}

fn link(text: &str, lengths: [usize; 2]) -> Parsed<[u8; 2]> {
    let position = |text: &str, length| text.parse::<u8>().ok().filter(|&at| usize::from(at) < length);
    let link =
        text.split_once('-').and_then(|(i, j)| Some([position(i, lengths[0])?, position(j, lengths[1])?]));
    link.ok_or_else(|| {
        format!("'{text:.40}' is not a link within the pair; the fourth field holds links, as 0-1")
    })
}

impl<'a> Batch<'a> {
    fn parse(&mut self, line: &'a str, score_count: usize, longest_source: usize) -> Parsed<()> {
        let mut fields = fields(line);
        let [source, target, scores, links, counts, sparse] =
            std::array::from_fn(|_| fields.next().unwrap_or_default());
        let lengths = [length(source)?, length(target)?];
        if lengths[0] == 0 {
            return Err("the source phrase is empty; remove the line".into());
        }
        if lengths[0] > longest_source {
            return log_scores(scores, score_count, drop);
        }
        log_scores(scores, score_count, |score| self.scores.push(score))?;
        if let Some(name) = words(sparse).next() {
            return Err(format!("sparse features, such as '{name:.40}', are not supported; remove them"));
        }
        let mut problem = Ok(());
        let links =
            words(links).map_while(|text| link(text, lengths).map_err(|error| problem = Err(error)).ok());
        self.links.push(links);
        problem?;
        if self.links[self.links.len() - 1].len() > LONGEST {
            return Err(format!("the pair has more than {LONGEST} links; remove the line"));
        }
        // Moses ignores the counts, so they may be missing or anything else.
        let mut counts = words(counts).map(|text| text.parse().ok().filter(|n| (0.0..=f32::MAX).contains(n)));
        let counts = std::array::from_fn(|_| counts.next().flatten().unwrap_or(0.0));
        self.rows.push(Row { key: pair_key(source, target), counts });
        self.phrases[0].push(source);
        self.phrases[1].push(target);
        Ok(())
    }
}

impl Pairs {
    /// Skips source phrases of more than `longest_source` words, which Moses would never look up.
    pub fn read(
        &mut self,
        (lines, first): (&[&str], usize),
        (score_count, longest_source): (usize, usize),
        [source_words, target_words]: &mut [Vocabulary; 2],
    ) -> Result<()> {
        let batches = parse_batches(lines, first, |line, batch: &mut Batch| {
            batch.parse(line, score_count, longest_source)
        })?;
        let encode = |side: usize, vocabulary: &mut Vocabulary| {
            let phrases: Vec<_> = batches.iter().flat_map(|batch| &batch.phrases[side]).collect();
            vocabulary.encode(&phrases, |phrase, out| words(phrase).for_each(|word| out.push(word)))
        };
        let (sources, targets) = rayon::join(|| encode(0, source_words), || encode(1, target_words));
        self.sources.append(sources);
        self.targets.append(targets);
        for batch in batches {
            for row in 0..batch.rows.len() {
                self.scores.push(batch.scores[row * score_count..][..score_count].iter().copied());
            }
            self.rows.extend(batch.rows);
            self.links.append(batch.links);
        }
        Ok(())
    }

    pub fn source_count(&self, pair: usize) -> f32 {
        self.rows[pair].counts[1]
    }

    pub fn entry(&self, pair: usize, reorderings: &Reorderings) -> Entry<'_> {
        let Row { key, counts: [target_count, _, count] } = self.rows[pair];
        Entry {
            words: &self.targets[pair],
            links: &self.links[pair],
            scores: &self.scores[pair],
            reordering: reorderings.get(key),
            count,
            target_count,
        }
    }
}
