//! Exact decimal numbers.

/// A number's ASCII digits. Trailing zeros of the fraction are kept, since they show its precision.
#[derive(Clone, Debug, PartialEq)]
pub struct Number {
    /// Empty in `.5`.
    pub integer: String,
    pub fraction: String,
    pub is_grouped: bool,
}

/// The value `digits` × 10^`exponent`. The digits never end in a zero, so equal values are equal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Amount {
    pub digits: u128,
    pub exponent: i32,
}

impl Number {
    /// `None` if there are too many digits for a quantity.
    pub fn amount(&self, exponent: i32) -> Option<Amount> {
        let digits: u64 = format!("{}{}", self.integer, self.fraction).parse().ok()?;
        Some(Amount::new(digits.into(), exponent - self.fraction.len() as i32))
    }

    /// The index of the form that a word takes after this number: that after 1, 1.5, 2, 2.5 or 5.
    pub fn plural_form(&self) -> usize {
        match (self.integer.as_str(), self.fraction.is_empty()) {
            ("1", true) => 0,
            ("" | "0" | "1", false) => 1,
            ("2" | "3" | "4", true) => 2,
            (_, false) => 3,
            (_, true) => 4,
        }
    }
}

impl Amount {
    fn new(mut digits: u128, mut exponent: i32) -> Self {
        while digits > 0 && digits.is_multiple_of(10) {
            (digits, exponent) = (digits / 10, exponent + 1);
        }
        Self { digits, exponent: if digits == 0 { 0 } else { exponent } }
    }

    pub fn plus(self, other: Self) -> Option<Self> {
        let exponent = self.exponent.min(other.exponent);
        let digits =
            |part: Self| 10u128.checked_pow((part.exponent - exponent) as u32)?.checked_mul(part.digits);
        Some(Self::new(digits(self)?.checked_add(digits(other)?)?, exponent))
    }

    /// The exponent of the first digit.
    pub fn order(self) -> i32 {
        self.digits.checked_ilog10().unwrap_or(0) as i32 + self.exponent
    }

    /// The number that gives this amount when it is multiplied by 10^`exponent`.
    pub fn in_units_of(self, exponent: i32) -> Number {
        let shift = if self.digits == 0 { 0 } else { self.exponent - exponent };
        let (zeros, decimals) = (shift.max(0) as usize, (-shift).max(0) as usize);
        let mut integer = format!("{:0>width$}{}", self.digits, "0".repeat(zeros), width = decimals + 1);
        let fraction = integer.split_off(integer.len() - decimals);
        Number { is_grouped: integer.len() > 4, integer, fraction }
    }
}
