//! The symbols of the International System of Units, which are the same in every language.

const PREFIXES: [&str; 13] = ["", "p", "n", "µ", "μ", "m", "c", "d", "h", "k", "M", "G", "T"];
/// The units that take a prefix, with the litre, the molar and the others that are used alongside.
const UNITS: [&str; 30] = [
    "m", "g", "s", "A", "K", "mol", "cd", "Hz", "N", "Pa", "J", "W", "C", "V", "F", "Ω", "S", "T", "H", "Bq",
    "Gy", "Sv", "l", "L", "M", "eV", "Da", "Wh", "Ah", "B",
];
const UNITS_WITHOUT_PREFIX: [&str; 4] = ["h", "min", "t", "ha"];

pub fn is_international(word: &str) -> bool {
    let word = word.trim_end_matches(['²', '³', '2', '3']);
    let has_unit = |prefix: &&str| word.strip_prefix(prefix).is_some_and(|unit| UNITS.contains(&unit));
    // After a number, `pm` is a time of day far more often than a length.
    word != "pm" && (UNITS_WITHOUT_PREFIX.contains(&word) || PREFIXES.iter().any(has_unit))
}

/// Whether a word after a number can hardly be anything but a symbol: `mg`, `mcg`, `mmHg`.
pub fn looks_like_symbol(word: &str) -> bool {
    let is_consonant = |c: char| c.is_ascii_lowercase() && !"aeiouy".contains(c);
    is_international(word)
        || (1..=4).contains(&word.len()) && word.chars().all(is_consonant) && word != "pm"
        || word.starts_with(char::is_lowercase) && word.contains(char::is_uppercase) && word.len() <= 5
}

/// Whether two symbols differ only in how they are typed.
pub fn are_same(one: &str, other: &str) -> bool {
    let usual = |c| match c {
        'μ' => 'µ',
        'L' => 'l',
        'º' => '°',
        '²' => '2',
        '³' => '3',
        '％' => '%',
        _ => c,
    };
    let plain = |symbol: &str| symbol.chars().filter(|c| !c.is_whitespace()).map(usual).collect::<String>();
    plain(one) == plain(other)
}
