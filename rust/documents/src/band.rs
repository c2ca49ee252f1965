//! The nodes that a search visits: for each number of source sentences, a range of numbers of target sentences.

use std::ops::Range;

use crate::bead::Node;

#[derive(Clone)]
pub struct Band {
    start: Node,
    columns: Vec<Range<usize>>,
    /// The index of each row's first node, and then the number of nodes.
    offsets: Vec<usize>,
}

impl Band {
    /// The rectangles between the consecutive nodes of a path, widened by `margin` on every side.
    ///
    /// A rectangle keeps only the nodes within about `reach` of its diagonal, so the band's size is linear.
    pub fn around(path: &[Node], margin: usize, reach: usize) -> Self {
        let (start, end) = (path[0], path[path.len() - 1]);
        let rows = end[0] - start[0] + 1;
        let (mut lowest, mut highest) = (vec![end[1]; rows], vec![start[1]; rows]);
        for step in path.windows(2) {
            let [height, width] = [0, 1].map(|side| step[1][side] - step[0][side]);
            let diagonal = |row: usize| if row > height { width } else { row * width / height.max(1) };
            for row in 0..=height {
                let first = diagonal(row.saturating_sub(reach)).min(diagonal(row).saturating_sub(reach));
                let last = diagonal(row + reach.max(1)).max(diagonal(row) + reach).min(width);
                let row = step[0][0] + row - start[0];
                lowest[row] = lowest[row].min(step[0][1] + first);
                highest[row] = highest[row].max(step[0][1] + last);
            }
        }
        let columns: Vec<_> = (0..rows)
            .map(|row| {
                let first = lowest[row.saturating_sub(margin)].saturating_sub(margin).max(start[1]);
                first..(highest[(row + margin).min(rows - 1)] + margin).min(end[1]) + 1
            })
            .collect();
        let mut offsets = vec![0];
        columns.iter().for_each(|row| offsets.push(offsets[offsets.len() - 1] + row.len()));
        Self { start, columns, offsets }
    }

    pub fn size(&self) -> usize {
        self.offsets[self.columns.len()]
    }

    pub fn rows(&self) -> Range<usize> {
        self.start[0]..self.start[0] + self.columns.len()
    }

    pub fn columns(&self, row: usize) -> Range<usize> {
        self.columns[row - self.start[0]].clone()
    }

    pub fn start(&self) -> Node {
        self.start
    }

    pub fn end(&self) -> Node {
        [self.rows().end - 1, self.columns[self.columns.len() - 1].end - 1]
    }

    /// The nodes in the order of their indexes.
    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = Node> {
        self.rows().flat_map(|row| self.columns(row).map(move |column| [row, column]))
    }

    /// The index of the node that lies `shape` before `node`, if the band has it.
    #[inline]
    pub fn before(&self, node: Node, shape: [usize; 2]) -> Option<usize> {
        let row = node[0].checked_sub(self.start[0] + shape[0])?;
        let (column, columns) = (node[1].checked_sub(shape[1])?, self.columns.get(row)?);
        columns.contains(&column).then(|| self.offsets[row] + column - columns.start)
    }

    pub fn index(&self, node: Node) -> Option<usize> {
        self.before(node, [0, 0])
    }
}
