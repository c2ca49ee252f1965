//! Signs that part words as a space does: the Ethiopic word space, and the Tibetan tsheg between syllables.

use crate::characters::{Class, class, is_in_word, is_space};

#[inline]
pub fn is_word_separator(c: char) -> bool {
    matches!(c, '፡' | '་' | '༌')
}

/// The separator of a letter's script, if it has one.
pub fn separator_after(letter: char) -> Option<char> {
    match letter as u32 {
        0x0F00..=0x0FFF => Some('་'),
        0x1200..=0x139F | 0x2D80..=0x2DDF | 0xAB00..=0xAB2F => Some('፡'),
        _ => None,
    }
    .filter(|_| matches!(class(letter), Class::Letter | Class::Extend))
}

/// Whether one text ends and the other starts with letters that their script's separator may part.
#[inline]
pub fn can_separate(left: &str, right: &str) -> bool {
    let separator = right.chars().next().and_then(separator_after);
    separator.is_some() && separator == left.chars().next_back().and_then(separator_after)
}

/// How often each kind of gap stands between two words of a script that has a separator.
#[derive(Default)]
pub struct GapCounts {
    spaces: usize,
    separators: usize,
    spaced_separators: usize,
}

impl GapCounts {
    pub fn of(lines: &[&str]) -> Self {
        let mut counts = Self::default();
        for line in lines.iter().filter(|line| !line.is_ascii() && line.contains(is_word_separator)) {
            counts.add(line);
        }
        if counts.separators + counts.spaced_separators > 0 {
            lines.iter().filter(|line| !line.contains(is_word_separator)).for_each(|line| counts.add(line));
        }
        counts
    }

    fn add(&mut self, line: &str) {
        let mut rest = line;
        while let Some(end) = rest.find(|c| !is_in_word(c)) {
            let (word, after) = rest.split_at(end);
            rest = after.trim_start_matches(|c| !is_in_word(c));
            let gap = &after[..after.len() - rest.len()];
            if can_separate(word, rest) {
                let sign = gap.trim_matches(is_space);
                match sign.strip_prefix(is_word_separator) {
                    Some("") if sign == gap => self.separators += 1,
                    Some("") => self.spaced_separators += 1,
                    _ => self.spaces += usize::from(sign.is_empty()),
                }
            }
        }
    }

    pub fn are_mostly_separators(&self) -> bool {
        self.separators + self.spaced_separators > self.spaces
    }

    pub fn are_mostly_spaced_separators(&self) -> bool {
        self.are_mostly_separators() && self.spaced_separators > self.separators
    }
}
