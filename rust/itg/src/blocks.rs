//! The terminals of the grammar: a word with one to four neighbouring words of the other side.

use std::ops::Range;

use ssmt_base::Link;

/// A block links one word to at most this many. Longer blocks are rare, and would enlarge the forest.
pub const LONGEST_BLOCK: usize = 4;

#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    /// The source span and the target span.
    pub spans: [Range<u32>; 2],
    links: [u32; LONGEST_BLOCK],
}

impl Block {
    /// Its links, as indexes of the candidates.
    #[inline]
    pub fn links(&self) -> &[u32] {
        &self.links[..self.spans[0].len() * self.spans[1].len()]
    }
}

/// Every block whose links are all among the sorted `candidates`, in order of source start.
pub fn blocks(candidates: &[Link]) -> Vec<Block> {
    let mut blocks = Vec::new();
    for (index, &[i, j]) in candidates.iter().enumerate() {
        let single = Block { spans: [i..i + 1, j..j + 1], links: [index as u32; LONGEST_BLOCK] };
        blocks.push(single.clone());
        for side in 0..2 {
            let (mut block, mut link) = (single.clone(), [i, j]);
            for size in 1..LONGEST_BLOCK {
                link[side] += 1;
                let Ok(next) = candidates.binary_search(&link) else { break };
                block.links[size] = next as u32;
                block.spans[side].end += 1;
                blocks.push(block.clone());
            }
        }
    }
    blocks
}
