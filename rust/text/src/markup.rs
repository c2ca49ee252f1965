//! Pairs of tags. The decoder never sees them, so phrases run across them; word links put them back.

use ssmt_base::Link;

use crate::Output;
use crate::characters::{is_in_word, prefix};
use crate::scanned_line::ScannedLine;
use crate::scanner::Kind;

/// Tags nested deeper than this are treated as unpaired, which keeps the time linear in the line.
const MAX_DEPTH: usize = 32;

/// HTML's elements that no sentence runs across.
const BLOCKS: &str = "blockquote body br caption dd div dl dt h1 h2 h3 h4 h5 h6 hr html li ol p table tbody td \
                      tfoot th thead tr ul";
/// HTML's elements that hold no prose.
const CODE: &str = "code kbd math pre samp script style tt var";

pub fn name(tag: &str) -> &str {
    let named = tag.trim_start_matches(['<', '/']);
    &named[..prefix(named, |c| is_in_word(c) || matches!(c, ':' | '.' | '-'))]
}

fn is_among(names: &str, tag: &str) -> bool {
    let name = name(tag);
    names.split(' ').any(|known| known.eq_ignore_ascii_case(name))
}

pub fn is_block_tag(tag: &str) -> bool {
    is_among(BLOCKS, tag)
}

pub fn is_code_tag(tag: &str) -> bool {
    is_among(CODE, tag)
}

/// The opening and closing token of each element that is properly nested and not empty, inner ones first.
pub fn pairs(text: &ScannedLine) -> Vec<[usize; 2]> {
    let token = |index: usize| text.token(index);
    let (mut pairs, mut open) = (Vec::new(), Vec::new());
    for (index, span) in text.spans.iter().enumerate() {
        if span.kind == Kind::OpeningTag && !token(index).ends_with("/>") && open.len() < MAX_DEPTH {
            open.push(index);
        } else if span.kind == Kind::ClosingTag
            && let Some(depth) =
                open.iter().rposition(|&at| name(token(at)).eq_ignore_ascii_case(name(token(index))))
        {
            pairs.extend((open[depth] + 1 < index).then_some([open[depth], index]));
            open.truncate(depth);
        }
    }
    pairs
}

/// Puts each pair of tags around the words that are linked to those it enclosed, and moves the links along.
/// `None` if there are none, or if other words stand among them.
pub fn insert_tags<'a>(
    pairs: &[[usize; 2]],
    output: Vec<Output<'a>>,
    links: &mut Vec<Link>,
) -> Option<Vec<Output<'a>>> {
    if pairs.is_empty() {
        return Some(output);
    }
    let (mut by_source, mut by_target) = (links.clone(), links.clone());
    by_source.sort_unstable();
    by_target.sort_unstable_by_key(|link| link[1]);
    let between = |links: &[Link], side: usize, start: usize, end: usize| {
        let place = |bound: usize| links.partition_point(|link| (link[side] as usize) < bound);
        place(start)..place(end)
    };
    let mut tags = Vec::new();
    for &[open, close] in pairs {
        let inside = between(&by_source, 0, open, close);
        let targets = by_source[inside.clone()].iter().map(|link| link[1] as usize);
        let (start, end) = (targets.clone().min()?, targets.max()? + 1);
        let covered = between(&by_target, 1, start, end);
        if covered.len() != inside.len() {
            return None;
        }
        // Words without a link, such as an added article, join an element that starts or ends the text.
        let start = if inside.start == 0 && covered.start == 0 { 0 } else { start };
        let end = if inside.end == links.len() && covered.end == links.len() { output.len() } else { end };
        tags.extend([(start, true, open), (end, false, close)]);
    }
    tags.sort_unstable();

    for link in links.iter_mut() {
        link[1] += tags.partition_point(|tag| tag.0 <= link[1] as usize) as u32;
    }
    let (mut tagged, mut words) = (Vec::with_capacity(output.len() + tags.len()), output.into_iter());
    for (earlier, (position, _, token)) in tags.into_iter().enumerate() {
        tagged.extend(words.by_ref().take(position + earlier - tagged.len()));
        links.push([token as u32, tagged.len() as u32]);
        tagged.push(Output::Tag(token));
    }
    tagged.extend(words);
    Some(tagged)
}
