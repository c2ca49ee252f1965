//! Small discrete distributions.

pub fn sum<'a, const N: usize>(rows: impl IntoIterator<Item = &'a [f32; N]>) -> [f32; N] {
    let mut sums = [0.0; N];
    rows.into_iter().for_each(|row| add(&mut sums, row));
    sums
}

pub fn add<const N: usize>(sums: &mut [f32; N], row: &[f32; N]) {
    sums.iter_mut().zip(row).for_each(|(sum, count)| *sum += count);
}

/// A `power` below one gives a flatter distribution.
pub fn tempered<const N: usize>(distribution: [f32; N], power: f32) -> [f32; N] {
    let weights = distribution.map(|probability| probability.powf(power));
    let total: f32 = weights.iter().sum();
    weights.map(|weight| weight / total)
}

/// The distribution of `counts` plus `strength` pseudo-counts, which are spread in proportion to `prior`.
pub fn smoothed<const N: usize>(counts: &[f32; N], prior: &[f32; N], strength: f32) -> [f32; N] {
    // No alignment may be impossible, since ratios divide by these.
    const FLOOR: f32 = 1e-7;
    let (total, scale) = (counts.iter().sum::<f32>() + strength, strength / prior.iter().sum::<f32>());
    std::array::from_fn(|index| ((counts[index] + scale * prior[index]) / total).max(FLOOR))
}
