//! Clusters lines by their letter trigrams. A cluster holds one language, but a language may fill several.

use crate::sentence::Sentence;

pub const CLUSTERS: usize = 10;
const ROUNDS: usize = 8;
/// Trigrams are hashed to this many bits.
const BITS: u32 = 15;
/// Each cluster's distribution is smoothed with this many trigrams of the whole text's.
const SMOOTHING: f32 = 1000.0;

fn trigrams(line: &Sentence) -> Vec<u16> {
    let mut found = Vec::new();
    for word in line.own_words() {
        let mut window = u64::from(' ');
        for letter in line.spelling(word).chars().chain([' ']) {
            window = (window << 21 | u64::from(letter)) & (u64::MAX >> 1);
            found.push((window.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - BITS)) as u16);
        }
    }
    found
}

/// Each line's cluster, by hard EM for a mixture of multinomials. A line is left out while its cluster is chosen.
pub fn cluster(lines: &[&Sentence]) -> Vec<usize> {
    let lines: Vec<_> = lines.iter().map(|line| trigrams(line)).collect();
    let mut clusters: Vec<_> = (0..lines.len()).map(|index| index % CLUSTERS).collect();
    let (mut counts, mut totals) = (vec![[0.0f32; CLUSTERS]; 1 << BITS], [0.0f32; CLUSTERS]);
    let change = |counts: &mut [[f32; CLUSTERS]], totals: &mut [f32], line: &[u16], cluster: usize, step| {
        line.iter().for_each(|&trigram| counts[usize::from(trigram)][cluster] += step);
        totals[cluster] += step * line.len() as f32;
    };
    lines
        .iter()
        .zip(&clusters)
        .for_each(|(line, &cluster)| change(&mut counts, &mut totals, line, cluster, 1.0));
    let scale = SMOOTHING / totals.iter().sum::<f32>();
    let priors: Vec<f32> = counts.iter().map(|row| scale * row.iter().sum::<f32>()).collect();
    for _ in 0..ROUNDS {
        for (line, cluster) in lines.iter().zip(&mut clusters).filter(|(line, _)| !line.is_empty()) {
            change(&mut counts, &mut totals, line, *cluster, -1.0);
            let mut scores = totals.map(|total| -f64::from(total + SMOOTHING).ln() * line.len() as f64);
            // Products of this many counts still fit a double, and save most of the logarithms.
            for part in line.chunks(32) {
                let mut products = [1.0; CLUSTERS];
                for &trigram in part {
                    let (row, prior) = (&counts[usize::from(trigram)], priors[usize::from(trigram)]);
                    products
                        .iter_mut()
                        .zip(row)
                        .for_each(|(product, count)| *product *= f64::from(count + prior));
                }
                scores.iter_mut().zip(products).for_each(|(score, product)| *score += product.ln());
            }
            *cluster = (0..CLUSTERS).max_by(|&a, &b| scores[a].total_cmp(&scores[b])).unwrap_or(0);
            change(&mut counts, &mut totals, line, *cluster, 1.0);
        }
    }
    clusters
}
