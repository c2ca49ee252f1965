//! What the chart sums and multiplies.

pub trait Semiring: Copy {
    const ZERO: Self;
    const ONE: Self;
    fn plus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;
}

// Values are rescaled by 2^256 when they pass its square root, so that a product of two cannot overflow.
const STEP: f64 = 1.157_920_892_373_162e77;
const LARGEST: f64 = 3.402_823_669_209_385e38;

/// A number that is not negative, with `N - 1` derivatives, times `STEP` to a power. It cannot overflow on
/// any sentence, and unlike a logarithm it costs no `exp` to add.
#[derive(Clone, Copy, Debug)]
pub struct Scaled<const N: usize> {
    values: [f64; N],
    power: i32,
}

pub type Weight = Scaled<1>;
/// The first-order expectation semiring.
pub type Dual = Scaled<2>;

impl<const N: usize> Scaled<N> {
    /// e^(`score` · t) at t = 1, with its derivative by t.
    #[inline]
    pub fn exp(score: f64) -> Self {
        let power = (score / STEP.ln() + 0.5_f64.copysign(score)).clamp(-1e4, 1e4) as i32;
        let value = (score - f64::from(power) * STEP.ln()).clamp(-100.0, 100.0).exp();
        Self { values: std::array::from_fn(|order| if order == 0 { value } else { value * score }), power }
    }

    pub fn ln(self) -> f64 {
        self.values[0].ln() + f64::from(self.power) * STEP.ln()
    }

    /// This and its derivatives, over the value of `total`.
    #[inline]
    pub fn over(self, total: Self) -> [f64; N] {
        let scale =
            if self.power == total.power { 1.0 } else { STEP.powi((self.power - total.power).min(2)) };
        self.values.map(|value| value / total.values[0] * scale)
    }

    #[cold]
    fn plus_unlike(self, other: Self) -> Self {
        let order = |number: &Self| (number.values[0] > 0.0, number.power);
        let (large, small) = if order(&self) > order(&other) { (self, other) } else { (other, self) };
        let scale = STEP.powi((small.power - large.power).min(0));
        let values = std::array::from_fn(|order| large.values[order] + small.values[order] * scale);
        Self { values, ..large }
    }

    #[cold]
    fn rescaled(self) -> Self {
        let (scale, step) = if self.values[0] > 1.0 { (1.0 / STEP, 1) } else { (STEP, -1) };
        if self.values[0] == 0.0 {
            return Self::ZERO;
        }
        Self { values: self.values.map(|value| value * scale), power: self.power + step }
    }
}

impl<const N: usize> Semiring for Scaled<N> {
    const ZERO: Self = Self { values: [0.0; N], power: 0 };
    const ONE: Self = {
        let mut one = Self::ZERO;
        one.values[0] = 1.0;
        one
    };

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        if self.power != other.power {
            return self.plus_unlike(other);
        }
        Self { values: std::array::from_fn(|order| self.values[order] + other.values[order]), ..self }
    }

    #[inline(always)]
    fn times(self, other: Self) -> Self {
        let (a, b) = (self.values, other.values);
        let derivative = |order: usize| a[0] * b[order] + a[order] * b[0];
        let values = std::array::from_fn(|order| if order == 0 { a[0] * b[0] } else { derivative(order) });
        let product = Self { values, power: self.power + other.power };
        if (1.0 / LARGEST..LARGEST).contains(&values[0]) { product } else { product.rescaled() }
    }
}

/// The weight of only those derivations whose loss is least.
#[derive(Clone, Copy, Debug)]
pub struct LeastLoss {
    pub loss: i32,
    pub weight: Weight,
}

impl Semiring for LeastLoss {
    const ZERO: Self = Self { loss: i32::MAX, weight: Weight::ZERO };
    const ONE: Self = Self { loss: 0, weight: Weight::ONE };

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        match self.loss.cmp(&other.loss) {
            std::cmp::Ordering::Less => self,
            std::cmp::Ordering::Greater => other,
            std::cmp::Ordering::Equal => Self { weight: self.weight.plus(other.weight), ..self },
        }
    }

    #[inline(always)]
    fn times(self, other: Self) -> Self {
        if self.loss.max(other.loss) == i32::MAX {
            return Self::ZERO;
        }
        Self { loss: self.loss + other.loss, weight: self.weight.times(other.weight) }
    }
}

/// The score of the best derivation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Best(pub f64);

impl Semiring for Best {
    const ZERO: Self = Self(f64::NEG_INFINITY);
    const ONE: Self = Self(0.0);

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        Self(self.0.max(other.0))
    }

    #[inline(always)]
    fn times(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}
