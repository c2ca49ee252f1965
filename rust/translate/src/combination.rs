//! The n best ways to take one entry from each of several n-best lists, as for the sentences of one line.

/// A combination, as its last choice and the combination of the lists before.
#[derive(Clone, Copy)]
struct Step {
    score: f64,
    earlier: usize,
    choice: usize,
}

/// The `count` choices with the highest sums, best first. Each list of scores is in falling order.
pub fn best_combinations(lists: &[Vec<f64>], count: usize) -> Vec<Vec<usize>> {
    let mut stages = vec![vec![Step { score: 0.0, earlier: 0, choice: 0 }]];
    for scores in lists {
        let mut steps = Vec::new();
        for (earlier, before) in stages[stages.len() - 1].iter().enumerate() {
            // The pair of ranks i and j has (i + 1)(j + 1) - 1 pairs ahead of it.
            let choices = scores.iter().enumerate().take(count / (earlier + 1));
            steps.extend(choices.map(|(choice, score)| Step {
                score: before.score + score,
                earlier,
                choice,
            }));
        }
        steps.sort_by(|a, b| b.score.total_cmp(&a.score));
        steps.truncate(count);
        steps.shrink_to_fit();
        stages.push(steps);
    }
    let trace = |mut at: usize| {
        let mut choices = vec![0; lists.len()];
        for (choice, steps) in choices.iter_mut().zip(&stages[1..]).rev() {
            (*choice, at) = (steps[at].choice, steps[at].earlier);
        }
        choices
    };
    (0..stages[lists.len()].len()).map(trace).collect()
}
