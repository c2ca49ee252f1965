//! How often the words of one side occur, alone, side by side and linked to the other side's.

use rustc_hash::FxHashMap;
use ssmt_base::{Vocabulary, WordId};

use crate::concordance::Concordance;

/// Translations that share this many first letters count as one, so that inflection does not look like ambiguity.
const STEM_LETTERS: usize = 4;

/// Sorted by pair.
type PairCounts = Vec<([WordId; 2], f32)>;

/// Each list of numbers is by word.
pub struct WordCounts {
    pub counts: Vec<f32>,
    pub total: f32,
    /// A word's length as the information in its letters, which can be compared between scripts.
    pub bits: Vec<f32>,
    pub total_bits: f32,
    pub bigrams: PairCounts,
    /// The share of a word's occurrences that have its usual translation.
    pub consistency: Vec<f32>,
    /// This side's word comes first in each pair.
    links: PairCounts,
}

fn summed(pairs: impl Iterator<Item = ([WordId; 2], f32)>) -> PairCounts {
    let mut sums: FxHashMap<_, f64> = FxHashMap::default();
    pairs.for_each(|(pair, weight)| *sums.entry(pair).or_default() += f64::from(weight));
    let mut sums = Vec::from_iter(sums.into_iter().map(|(pair, sum)| (pair, sum as f32)));
    sums.sort_unstable_by_key(|&(pair, _)| pair);
    sums
}

fn total(values: impl Iterator<Item = f32>) -> f32 {
    values.map(f64::from).sum::<f64>() as f32
}

impl WordCounts {
    pub fn of(concordance: &Concordance, side: usize) -> Self {
        let [text, other] = [side, 1 - side].map(|side| &concordance.sides[side]);
        let mut sums = vec![0.0; text.words.len()];
        for (row, &weight) in text.rows.iter().zip(&concordance.weights) {
            row.iter().for_each(|&word| sums[word as usize] += f64::from(weight));
        }
        let counts = Vec::from_iter(sums.into_iter().map(|sum| sum as f32));
        let bigrams = summed(text.rows.iter().enumerate().flat_map(|(row, words)| {
            let word = move |at| concordance.word_at(side, row, at);
            (0..=words.len() as isize)
                .filter_map(move |at| Some(([word(at - 1)?, word(at)?], concordance.weights[row])))
        }));
        let links = summed(concordance.links.iter().enumerate().flat_map(|(row, links)| {
            let word = move |side: usize, at: u32| concordance.sides[side].rows[row][at as usize];
            let pair = move |link: &[u32; 2]| [side, 1 - side].map(|side| word(side, link[side]));
            links.iter().map(move |link| (pair(link), concordance.weights[row]))
        }));
        let bits = bits(&text.words, &counts);
        Self {
            total: total(counts.iter().copied()),
            total_bits: total(bits.iter().zip(&counts).map(|(bits, count)| bits * count)),
            consistency: consistency(&counts, &links, &other.words),
            counts,
            bits,
            bigrams,
            links,
        }
    }

    pub fn bits_of(&self, words: &[WordId]) -> f32 {
        words.iter().map(|&word| self.bits[word as usize]).sum()
    }

    /// For each word, the mean of `values` over the words of the other side that it is linked to.
    pub fn mean_of_partners(&self, values: &[f32]) -> Vec<f32> {
        let mut sums = vec![[0.0_f32; 2]; self.counts.len()];
        for &([word, other], count) in &self.links {
            let [sum, weight] = &mut sums[word as usize];
            (*sum, *weight) = (*sum + count * values[other as usize], *weight + count);
        }
        sums.into_iter().map(|[sum, weight]| sum / weight.max(1.0)).collect()
    }
}

fn bits(words: &Vocabulary, counts: &[f32]) -> Vec<f32> {
    let mut letters: FxHashMap<char, f64> = FxHashMap::default();
    for (word, &count) in words.iter().zip(counts) {
        word.chars().for_each(|letter| *letters.entry(letter).or_default() += f64::from(count));
    }
    let all_letters: f64 = letters.values().sum();
    let of_letter = |letter| (all_letters / letters[&letter].max(1.0)).log2() as f32;
    words.iter().map(|word| word.chars().map(of_letter).sum()).collect()
}

fn consistency(counts: &[f32], links: &PairCounts, others: &Vocabulary) -> Vec<f32> {
    let mut stems = Vocabulary::default();
    let stem = |word: &str| stems.intern(&String::from_iter(word.chars().take(STEM_LETTERS)));
    let stems = Vec::from_iter(others.iter().map(stem));
    let to_stems = links.iter().map(|&([word, other], count)| ([word, stems[other as usize]], count));
    let mut shares = vec![0.0_f32; counts.len()];
    for ([word, _], count) in summed(to_stems) {
        let word = word as usize;
        shares[word] = shares[word].max((count / counts[word]).min(1.0));
    }
    shares
}
