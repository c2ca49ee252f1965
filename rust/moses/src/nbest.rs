//! N-best lists: `number ||| text ||| name= value ... ||| score ||| links`.

use std::sync::{Mutex, PoisonError};

use ssmt_base::{InOrder, Link, Progress, Result};
use ssmt_translate::{Search, Translation, Translator};

const SEPARATOR: &str = " ||| ";
const SMALL: usize = 100;
/// Waking the thread that writes takes as long as formatting a list, so lists go to it together.
const SENT_BYTES: usize = 1 << 19;

pub struct ListWriter {
    /// The features' names, each written as ` name= `.
    labels: Vec<String>,
    /// The digits of each small number, first digit in the lowest byte, and their count. Most numbers in a list are links.
    small: [(u64, usize); SMALL],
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
        let digit = |number: usize| u64::from(b'0') + number as u64 % 10;
        Self {
            labels: feature_names.iter().map(|name| format!(" {}= ", name.replace('_', "-"))).collect(),
            small: std::array::from_fn(|n| {
                if n < 10 { (digit(n), 1) } else { (digit(n / 10) | digit(n) << 8, 2) }
            }),
        }
    }

    /// Appends a link and a space.
    #[inline(always)]
    fn push_link(&self, text: &mut Vec<u8>, [source, output]: Link) {
        let (Some(&(from, from_length)), Some(&(to, to_length))) =
            (self.small.get(source as usize), self.small.get(output as usize))
        else {
            return text.extend_from_slice(format!("{source}-{output} ").as_bytes());
        };
        let rest = u64::from(b'-') | (to | u64::from(b' ') << (8 * to_length)) << 8;
        let end = text.len() + from_length + to_length + 2;
        text.extend_from_slice(&(from | rest << (8 * from_length)).to_le_bytes());
        text.truncate(end);
    }

    /// Sends the lists of `lines`, numbered from `first`, in order and a few at a time.
    pub fn translate(
        &self,
        model: &Translator,
        (first, lines): (usize, &[&str]),
        search: Search,
        progress: &Progress,
        send: impl Fn(Vec<Vec<u8>>) + Sync,
    ) -> Result<()> {
        let queue = Mutex::new((InOrder::default(), Vec::new(), 0));
        model.translate(lines, search, progress, |index, line| {
            let text = self.lines(first + index, &line.nbest);
            let (waiting, ready, bytes) = &mut *queue.lock().unwrap_or_else(PoisonError::into_inner);
            ready.extend(waiting.add(index, text).inspect(|text| *bytes += text.len()));
            if *bytes >= SENT_BYTES {
                *bytes = 0;
                send(std::mem::take(ready));
            }
        })?;
        send(queue.into_inner().unwrap_or_else(PoisonError::into_inner).1);
        Ok(())
    }

    /// The lines of one sentence, in UTF-8.
    pub fn lines(&self, number: usize, list: &[Translation]) -> Vec<u8> {
        let (start, mut text) = (format!("{number}{SEPARATOR}"), Vec::new());
        for (rank, found) in list.iter().enumerate() {
            if rank == 1 {
                text.reserve(text.len() * list.len() * 9 / 8);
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
            found.links.iter().for_each(|&link| self.push_link(&mut text, link));
            text.truncate(text.len() - usize::from(!found.links.is_empty()));
            text.push(b'\n');
        }
        text
    }
}
