//! Inside and outside over a forest, in any semiring.

use crate::forest::{Forest, INVERTED, Join, STRAIGHT, TERMINAL};
use crate::semiring::{Best, Semiring};

/// The inside values of a forest's items, by kind of derivation.
pub struct Chart<'a, S> {
    forest: &'a Forest,
    /// The weight of each block.
    weights: &'a [S],
    inside: Vec<[S; 3]>,
    /// The sum over all alignments, the empty one included.
    pub total: S,
}

#[inline(always)]
fn any<S: Semiring>([terminal, straight, inverted]: &[S; 3]) -> S {
    terminal.plus(*straight).plus(*inverted)
}

impl Join {
    /// The kinds that the right child may be.
    #[inline(always)]
    fn right_kinds(&self) -> [usize; 2] {
        [TERMINAL, STRAIGHT + INVERTED - self.kind as usize]
    }

    #[inline(always)]
    fn inside_of_children<S: Semiring>(&self, inside: &[[S; 3]]) -> [S; 2] {
        let [first, second] = self.right_kinds().map(|kind| inside[self.children[1] as usize][kind]);
        [any(&inside[self.children[0] as usize]), first.plus(second)]
    }
}

#[inline(always)]
fn add<S: Semiring>(sum: &mut S, term: S) {
    *sum = sum.plus(term);
}

impl<'a, S: Semiring> Chart<'a, S> {
    pub fn new(forest: &'a Forest, weights: &'a [S]) -> Self {
        let mut inside = vec![[S::ZERO; 3]; forest.items];
        for &[item, block] in &forest.terminals {
            add(&mut inside[item as usize][TERMINAL], weights[block as usize]);
        }
        for join in &forest.joins {
            let [left, right] = join.inside_of_children(&inside);
            add(&mut inside[join.head as usize][join.kind as usize], left.times(right));
        }
        let total = forest.goals.iter().fold(S::ONE, |total, &goal| total.plus(any(&inside[goal as usize])));
        Self { forest, weights, inside, total }
    }

    /// For each block, the sum over the alignments that hold it.
    pub fn block_totals(&self) -> Vec<S> {
        let mut outside = vec![[S::ZERO; 3]; self.forest.items];
        self.forest.goals.iter().for_each(|&goal| outside[goal as usize] = [S::ONE; 3]);
        for join in self.forest.joins.iter().rev() {
            let around = outside[join.head as usize][join.kind as usize];
            let [around_right, around_left] =
                join.inside_of_children(&self.inside).map(|child| around.times(child));
            outside[join.children[0] as usize].iter_mut().for_each(|sum| add(sum, around_left));
            for kind in join.right_kinds() {
                add(&mut outside[join.children[1] as usize][kind], around_right);
            }
        }
        let mut totals = vec![S::ZERO; self.weights.len()];
        for &[item, block] in &self.forest.terminals {
            add(&mut totals[block as usize], outside[item as usize][TERMINAL]);
        }
        totals.iter().zip(self.weights).map(|(around, &weight)| around.times(weight)).collect()
    }
}

impl Chart<'_, Best> {
    /// The blocks of one best alignment.
    pub fn best_blocks(&self) -> Vec<usize> {
        // The kind of derivation still to be found for each item on the best path.
        let mut wanted = vec![None; self.forest.items];
        let kind_with = |item: u32, kinds: &[usize], score: Best| {
            kinds.iter().copied().find(|&kind| self.inside[item as usize][kind] == score)
        };
        let all = [TERMINAL, STRAIGHT, INVERTED];
        if let Some(&goal) =
            self.forest.goals.iter().find(|&&goal| any(&self.inside[goal as usize]) == self.total)
        {
            wanted[goal as usize] = kind_with(goal, &all, self.total);
        }
        let is_best = |wanted: &mut [Option<usize>], item: u32, kind: usize, score: Best| {
            let is_best = self.inside[item as usize][kind] == score;
            wanted[item as usize].take_if(|wanted| *wanted == kind && is_best).is_some()
        };
        for join in self.forest.joins.iter().rev() {
            let [left, right] = join.inside_of_children(&self.inside);
            if is_best(&mut wanted, join.head, join.kind as usize, left.times(right)) {
                wanted[join.children[0] as usize] = kind_with(join.children[0], &all, left);
                wanted[join.children[1] as usize] = kind_with(join.children[1], &join.right_kinds(), right);
            }
        }
        let terminals = self.forest.terminals.iter();
        let chosen = terminals
            .filter(|&&[item, block]| is_best(&mut wanted, item, TERMINAL, self.weights[block as usize]));
        chosen.map(|&[_, block]| block as usize).collect()
    }
}
