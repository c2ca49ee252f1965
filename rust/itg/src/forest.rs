//! A pair's pruned parse forest, built once and then summed over with any scores.
//!
//! The grammar gives an alignment exactly one derivation. Unlinked words belong to the terminal of the next
//! block on their side, or to the root if there is none, so a cell always ends just after linked words. And
//! chains branch to the left: the right child of a straight rule is never straight, nor that of an inverted
//! rule inverted.

use rustc_hash::FxHashMap;
use ssmt_base::Link;

use crate::blocks::Block;
use crate::pruning::{Cell, LinkMass};

// These are the kinds of rule at the top of an item's derivation.
pub const TERMINAL: usize = 0;
pub const STRAIGHT: usize = 1;
pub const INVERTED: usize = 2;

#[derive(Clone, Copy, Debug)]
pub struct Pruning {
    /// The most link probability that a cell may cut, or a terminal's unlinked words may have.
    pub cut: f32,
    /// Each source span keeps at most `beam` cells, none more than `margin` expected errors behind its best.
    pub beam: usize,
    pub margin: f32,
    /// The most source words in an inversion.
    pub widest: u32,
}

impl Default for Pruning {
    fn default() -> Self {
        Self { cut: 3.0, beam: 24, margin: 5.0, widest: 64 }
    }
}

/// A hyperedge: a straight or an inverted rule that makes the item `head` from two others.
#[derive(Clone, Copy)]
pub struct Join {
    pub head: u32,
    /// The two items, in source order.
    pub children: [u32; 2],
    pub kind: u32,
}

#[derive(Clone, Default)]
pub struct Forest {
    pub(crate) items: usize,
    /// Each terminal is an item and the block that it derives.
    pub(crate) terminals: Vec<[u32; 2]>,
    /// An item's joins all come before any that uses it.
    pub(crate) joins: Vec<Join>,
    /// The items that start both sentences. With the words after it unlinked, each is a whole alignment.
    pub(crate) goals: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Item {
    cell: Cell,
    /// The expected number of right links less wrong ones, in its best derivation.
    gain: f32,
    /// The probability of all links that touch its words.
    touched: f32,
    kinds: [bool; 3],
    /// Whether it joins a block to the best prefix of the sentences. Such an item is never pruned.
    is_bridge: bool,
}

impl Item {
    fn errors(&self) -> f32 {
        self.touched - self.gain
    }
}

struct Builder<'a> {
    pruning: Pruning,
    mass: &'a LinkMass,
    items: Vec<Item>,
    forest: Forest,
    /// The items that end at the current source position: by cell, and by source start.
    current: FxHashMap<Cell, u32>,
    by_start: Vec<Vec<u32>>,
    /// By source end, the finished items with their target ends, and with their target starts, sorted.
    finished: Vec<[Vec<(u32, u32)>; 2]>,
    /// By side and position: the last start on the other side of a block that ends there.
    reach: [Vec<Option<u32>>; 2],
}

impl Forest {
    /// `blocks` are in order of source start, and `probabilities` are those of the `candidates`.
    pub fn build(
        lengths: [usize; 2],
        candidates: &[Link],
        probabilities: &[f32],
        blocks: &[Block],
        pruning: Pruning,
    ) -> Self {
        let mass = LinkMass::new(lengths, candidates, probabilities);
        let mut builder = Builder::new(lengths, blocks, &mass, pruning);
        let mut by_end: Vec<_> = (0..blocks.len()).collect();
        by_end.sort_by_key(|&index| blocks[index].spans[0].end);
        let mut by_end = by_end.into_iter().peekable();
        // For each target end, the best gain so far of an item that starts both sentences, and its source end.
        let mut best_prefixes = vec![(f32::NEG_INFINITY, 0); lengths[1] + 1];
        best_prefixes[0].0 = 0.0;
        let mut bridges = Vec::with_capacity(blocks.len());
        for end in 1..=lengths[0] as u32 {
            while let Some(block) = blocks.get(bridges.len()).filter(|block| block.spans[0].start < end) {
                let fitting = (0..=block.spans[1].start).zip(&best_prefixes);
                let best = fitting.max_by(|a, b| a.1.0.total_cmp(&b.1.0));
                bridges.push(best.map_or([0, 0], |(target_end, &(_, source_end))| [source_end, target_end]));
            }
            while let Some(index) = by_end.next_if(|&index| blocks[index].spans[0].end == end) {
                builder.add_terminals(index, &blocks[index], probabilities, bridges[index]);
            }
            let goals = builder.forest.goals.len();
            builder.finish_position(end);
            for item in builder.forest.goals[goals..].iter().map(|&goal| &builder.items[goal as usize]) {
                let best = &mut best_prefixes[item.cell.ends[1] as usize];
                if item.gain > best.0 {
                    *best = (item.gain, end);
                }
            }
        }
        Self { items: builder.items.len(), ..builder.forest }.trimmed()
    }

    /// Keeps what some goal uses.
    fn trimmed(mut self) -> Self {
        let mut used = vec![[false; 3]; self.items];
        self.goals.iter().for_each(|&goal| used[goal as usize] = [true; 3]);
        for join in self.joins.iter().rev() {
            if used[join.head as usize][join.kind as usize] {
                used[join.children[0] as usize] = [true; 3];
                for (kind, used) in (0..).zip(&mut used[join.children[1] as usize]) {
                    *used |= kind != join.kind;
                }
            }
        }
        self.terminals.retain(|&[item, _]| used[item as usize][TERMINAL]);
        self.joins.retain(|join| used[join.head as usize][join.kind as usize]);
        self.items = 0;
        let ids: Vec<_> = (used.iter())
            .map(|kinds| {
                self.items += usize::from(kinds.contains(&true));
                (self.items as u32).wrapping_sub(1)
            })
            .collect();
        let joined =
            self.joins.iter_mut().flat_map(|Join { head, children: [left, right], .. }| [head, left, right]);
        for item in self.terminals.iter_mut().map(|[item, _]| item).chain(joined).chain(&mut self.goals) {
            *item = ids[*item as usize];
        }
        self.joins.shrink_to_fit();
        self
    }

    /// The number of terminals and joins.
    pub fn size(&self) -> usize {
        self.terminals.len() + self.joins.len()
    }
}

impl<'a> Builder<'a> {
    fn new(lengths: [usize; 2], blocks: &[Block], mass: &'a LinkMass, pruning: Pruning) -> Self {
        let mut reach = lengths.map(|length| vec![None; length + 1]);
        for block in blocks {
            for side in 0..2 {
                let last = &mut reach[side][block.spans[side].end as usize];
                *last = (*last).max(Some(block.spans[1 - side].start));
            }
        }
        Self {
            pruning,
            mass,
            items: Vec::new(),
            forest: Forest::default(),
            current: FxHashMap::default(),
            by_start: vec![Vec::new(); lengths[0]],
            finished: vec![Default::default(); lengths[0] + 1],
            reach,
        }
    }

    fn item(&mut self, cell: Cell, kind: usize, gain: f32) -> u32 {
        let id = *self.current.entry(cell).or_insert_with(|| {
            let touched = self.mass.touching(cell);
            self.by_start[cell.starts[0] as usize].push(self.items.len() as u32);
            self.items.push(Item { cell, gain, touched, kinds: [false; 3], is_bridge: false });
            self.items.len() as u32 - 1
        });
        let item = &mut self.items[id as usize];
        item.kinds[kind] = true;
        item.gain = item.gain.max(gain);
        id
    }

    /// A terminal for each choice of unlinked words before the block. The one that starts at `bridge` joins
    /// the best prefix that fits, whatever it cuts, so that pruning cannot break a sentence in two.
    fn add_terminals(&mut self, index: usize, block: &Block, probabilities: &[f32], bridge: [u32; 2]) {
        let own: f32 = block.links().iter().map(|&link| probabilities[link as usize]).sum();
        let gain = 2.0 * own - block.links().len() as f32;
        let (first, ends) =
            (block.spans.each_ref().map(|span| span.start), block.spans.each_ref().map(|span| span.end));
        let mass = self.mass;
        let touched = |starts| mass.touching(Cell { starts, ends });
        let (most, widest) = (touched(first) + self.pruning.cut, self.pruning.widest);
        let add = |builder: &mut Self, starts| {
            let item = builder.item(Cell { starts, ends }, TERMINAL, gain);
            builder.forest.terminals.push([item, index as u32]);
            item
        };
        let item = add(self, bridge);
        self.items[item as usize].is_bridge = true;
        let earlier = |side: usize| (first[side].saturating_sub(widest)..=first[side]).rev();
        for i in earlier(0).take_while(|&i| touched([i, first[1]]) <= most) {
            for j in earlier(1).take_while(|&j| touched([i, j]) <= most) {
                let follows_a_link =
                    |side: usize, at: u32| at == 0 || self.reach[side][at as usize].is_some();
                if follows_a_link(0, i) && follows_a_link(1, j) && [i, j] != bridge {
                    add(self, [i, j]);
                }
            }
        }
    }

    /// Prunes the items that end at `end`, the shortest first, and makes each the right child of others.
    fn finish_position(&mut self, end: u32) {
        for start in (0..end as usize).rev() {
            let mut ids = std::mem::take(&mut self.by_start[start]);
            self.prune(&mut ids);
            for &id in &ids {
                let Cell { starts, ends } = self.items[id as usize].cell;
                self.join(id, STRAIGHT, starts[1]);
                self.join(id, INVERTED, ends[1]);
                self.finished[end as usize][0].push((ends[1], id));
                self.finished[end as usize][1].push((starts[1], id));
                if starts == [0, 0] {
                    self.forest.goals.push(id);
                }
            }
            ids.clear();
            self.by_start[start] = ids;
        }
        self.finished[end as usize].iter_mut().for_each(|items| items.sort_unstable());
        self.current.clear();
    }

    fn prune(&self, ids: &mut Vec<u32>) {
        let item = |&id: &u32| &self.items[id as usize];
        ids.sort_by(|a, b| item(a).errors().total_cmp(&item(b).errors()));
        // Prefixes have a beam to themselves, so some always go on.
        let (mut kept, mut best) = ([0; 2], [None; 2]);
        ids.retain(|id| {
            let group = usize::from(item(id).cell.starts == [0, 0]);
            let behind = item(id).errors() - *best[group].get_or_insert(item(id).errors());
            kept[group] += 1;
            item(id).is_bridge || (kept[group] <= self.pruning.beam && behind <= self.pruning.margin)
        });
    }

    /// Joins `right` with each item that ends where it starts in the source, and meets it at `target`.
    fn join(&mut self, right: u32, kind: usize, target: u32) {
        let Item { cell: own, gain, kinds, .. } = self.items[right as usize];
        if !(0..3).any(|other| other != kind && kinds[other]) {
            return;
        }
        let partners = std::mem::take(&mut self.finished[own.starts[0] as usize][kind - STRAIGHT]);
        let from = partners.partition_point(|&(at, _)| at < target);
        for &(_, left) in partners[from..].iter().take_while(|&&(at, _)| at == target) {
            let Item { cell: other, gain: other_gain, .. } = self.items[left as usize];
            let cell = Cell {
                starts: [other.starts[0], other.starts[1].min(own.starts[1])],
                ends: [own.ends[0], other.ends[1].max(own.ends[1])],
            };
            if self.is_wanted(cell, kind) {
                let head = self.item(cell, kind, gain + other_gain);
                self.forest.joins.push(Join { head, children: [left, right], kind: kind as u32 });
            }
        }
        self.finished[own.starts[0] as usize][kind - STRAIGHT] = partners;
    }

    fn is_wanted(&self, cell: Cell, kind: usize) -> bool {
        if kind == STRAIGHT && cell.starts == [0, 0] {
            return true;
        }
        // Any other straight item is of use only inside an inversion, whose other child ends where this one
        // starts on one side and lies beyond it on the other. Most stretches of a sentence have no such block.
        let has_sibling =
            |side: usize| self.reach[side][cell.starts[side] as usize] >= Some(cell.ends[1 - side]);
        (kind == INVERTED || has_sibling(0) || has_sibling(1))
            && cell.ends[0] - cell.starts[0] <= self.pruning.widest
            && self.mass.cut(cell) <= self.pruning.cut
    }
}
