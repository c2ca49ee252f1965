//! N-best lists: `number ||| text ||| name= value ... ||| score ||| links`.

use ssmt_translate::Translation;

const SEPARATOR: &str = " ||| ";
const SMALL: usize = 100;

pub struct ListWriter {
    /// Each with the space before it and its `= `.
    labels: Vec<String>,
    /// Links are most of a list's numbers, and nearly all are small: their digits and their lengths.
    small: [([u8; 2], u8); SMALL],
}

fn push_float(text: &mut Vec<u8>, value: f32) {
    let whole = value as u8;
    if whole < 10 && f32::from(whole) == value {
        return text.push(b'0' + whole);
    }
    let mut digits = zmij::Buffer::new();
    let digits = digits.format(value);
    text.extend_from_slice(digits.strip_suffix(".0").unwrap_or(digits).as_bytes());
}

impl ListWriter {
    /// Moses' tuners take a name with `_` for a sparse feature's, so it becomes `-`.
    pub fn new(feature_names: &[String]) -> Self {
        let digit = |number: usize| b'0' + (number % 10) as u8;
        Self {
            labels: feature_names.iter().map(|name| format!(" {}= ", name.replace('_', "-"))).collect(),
            small: std::array::from_fn(|n| {
                if n < 10 { ([digit(n), 0], 1) } else { ([digit(n / 10), digit(n)], 2) }
            }),
        }
    }

    #[inline]
    fn push_position(&self, text: &mut Vec<u8>, position: u32, after: u8) {
        if let Some(&([first, second], length)) = self.small.get(position as usize) {
            let end = text.len() + usize::from(length) + 1;
            text.extend_from_slice(&[first, if length == 1 { after } else { second }, after]);
            text.truncate(end);
        } else {
            text.extend_from_slice(position.to_string().as_bytes());
            text.push(after);
        }
    }

    /// The lines of one sentence, in UTF-8.
    pub fn lines(&self, number: usize, list: &[Translation]) -> Vec<u8> {
        let (start, mut text) = (format!("{number}{SEPARATOR}"), Vec::new());
        for (rank, found) in list.iter().enumerate() {
            if rank == 1 {
                text.reserve(text.len() * list.len());
            }
            text.extend_from_slice(start.as_bytes());
            if found.text.as_bytes().contains(&b'|') {
                text.extend_from_slice(found.text.replace("|||", "&#124;&#124;&#124;").as_bytes());
            } else {
                text.extend_from_slice(found.text.as_bytes());
            }
            text.extend_from_slice(SEPARATOR.trim_end().as_bytes());
            for (label, &value) in self.labels.iter().zip(&found.features) {
                text.extend_from_slice(label.as_bytes());
                push_float(&mut text, value);
            }
            text.extend_from_slice(SEPARATOR.as_bytes());
            push_float(&mut text, found.score as f32);
            text.extend_from_slice(SEPARATOR.as_bytes());
            for &[source, output] in &found.links {
                self.push_position(&mut text, source, b'-');
                self.push_position(&mut text, output, b' ');
            }
            text.truncate(text.len() - usize::from(!found.links.is_empty()));
            text.push(b'\n');
        }
        text
    }
}
