//! Spans that translation must not alter. Each function gives the length of the span that starts its text.
//!
//! A search that fails stops at the next character that could start the same search, or after a bounded
//! length, which keeps the time linear in the line.

use crate::characters::{Class, class, is_in_word, is_separator, is_space, prefix};

const MAX_MAILBOX_BYTES: usize = 64;
const MAX_DOMAIN_BYTES: usize = 255;

/// A placeholder or an entity. After a number, `%` is a percent sign, as in `50%-ige`.
pub fn placeholder(text: &str, after_number: bool) -> Option<usize> {
    let rest = match text.as_bytes() {
        [b'{', ..] => after_braces(text),
        [b'$' | b'%', b'{', ..] => after_braces(&text[1..]),
        [b'%', b'%', ..] => Some(&text[2..]),
        [b'%', ..] if !after_number => after_printf(&text[1..]),
        [b'&', ..] => after_entity(&text[1..]),
        _ => None,
    };
    Some(text.len() - rest?.len())
}

/// Whether a placeholder takes whichever argument comes next: `%s` and `{}`, but not `%1$s`, `%1` or `{0}`.
pub fn is_positional(token: &str) -> bool {
    match token.as_bytes() {
        [b'%', b'%' | b'(' | b'{', ..] | [b'%', b'0'..=b'9'] => false,
        [b'%', ..] => !token.contains('$'),
        [b'{', b'}' | b':' | b'!', ..] => true,
        _ => false,
    }
}

/// Whether a protected span is such a placeholder or has one inside, as `<a href="%s">` does.
pub fn holds_positional(token: &str) -> bool {
    let mut starts = token.match_indices(['%', '{']).map(|(at, _)| &token[at..]);
    starts.any(|text| placeholder(text, false).is_some_and(|length| is_positional(&text[..length])))
}

/// A placeholder or a program's option that the tokeniser cuts up: `$name`, `$(name)`, `$1`, `{n, number}`,
/// `--dry-run`.
pub fn split_placeholder(text: &str) -> Option<usize> {
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let after_name =
        |text| str::strip_prefix(text, is_in_name).map(|rest| rest.trim_start_matches(is_in_name));
    let rest = match text.as_bytes() {
        [b'$', b'(', ..] => after_name(&text[2..])?.strip_prefix(')')?,
        [b'$', b'0'..=b'9', b'0'..=b'9' | b',', ..] => return None,
        [b'$', ..] => after_name(&text[1..])?,
        [b'-', b'-', b'a'..=b'z', ..] => text.trim_start_matches(|c| is_in_name(c) || c == '-'),
        [b'{', ..] => {
            let format = after_name(&text[1..])?.strip_prefix(',')?.trim_start_matches(' ');
            let style = ["number", "date", "time"].iter().find_map(|name| format.strip_prefix(name))?;
            style.trim_start_matches(|c| c != '{' && c != '}').strip_prefix('}')?
        }
        _ => return None,
    };
    Some(text.len() - rest.len())
}

fn skip_digits(text: &str) -> &str {
    text.trim_start_matches(|c: char| c.is_ascii_digit())
}

/// Printf's space flag is left out, since `% d` is far more often prose.
fn after_printf(text: &str) -> Option<&str> {
    let skip_size = |text| str::strip_prefix(text, '*').unwrap_or_else(|| skip_digits(text));
    let rest = match text.strip_prefix('(') {
        Some(name) => name.trim_start_matches(|c| is_in_word(c) || c == '.' || c == '-').strip_prefix(')')?,
        None => skip_digits(text).strip_prefix('$').unwrap_or(text),
    };
    let rest = skip_size(rest.trim_start_matches(['-', '+', '#', '0']));
    let rest = rest.strip_prefix('.').map_or(rest, skip_size);
    let sized = rest.trim_start_matches(['h', 'l', 'L', 'z', 'j', 't']);
    // Any letter converts, for the sake of strftime. Qt and Windows resources number theirs: `%1`.
    (sized.strip_prefix(['d', 'i', 'o', 'u', 'x', 'X', 'e', 'f', 'g', 's', 'c']))
        .or_else(|| rest.strip_prefix(|c: char| c.is_ascii_alphabetic() || c == '@'))
        .or_else(|| Some(skip_digits(text)).filter(|rest| rest.len() + 1 == text.len()))
}

fn after_braces(text: &str) -> Option<&str> {
    let inside = |c| c != '{' && c != '}' && !is_separator(c);
    let depth = text.bytes().take(3).take_while(|&byte| byte == b'{').count();
    let (content, rest) = text[depth..].split_at(prefix(&text[depth..], inside));
    // `{a, b}` is prose; a field has spaces only in its format, and Fluent pads its variables.
    let name = content.split(':').next()?;
    let is_field = !name.contains(is_space) || content.starts_with(" $");
    let is_statement = content.starts_with('%') && content.ends_with('%');
    rest.strip_prefix(&"}}}"[..depth]).filter(|_| depth > 1 || is_field || is_statement)
}

fn after_entity(text: &str) -> Option<&str> {
    let name = text.strip_prefix('#').unwrap_or(text);
    let rest = name.trim_start_matches(|c: char| c.is_ascii_alphanumeric());
    rest.strip_prefix(';').filter(|_| text.len() - rest.len() >= 2)
}

/// An HTML or XML tag. One with words after its name needs an `=`, so that `a <b and c> d` stays prose.
pub fn tag(text: &str) -> Option<usize> {
    let body = text.strip_prefix('<')?;
    let (mut quote, mut last) = (None, '<');
    let length = prefix(body, |c| {
        if matches!(c, '"' | '\'') && quote.map_or(last == '=', |open| open == c) {
            quote = quote.xor(Some(c));
        }
        last = c;
        c != '<' && !is_separator(c) && (c != '>' || quote.is_some())
    });
    let (content, rest) = body.split_at(length);
    let named = content.strip_prefix(['/', '!', '?']).unwrap_or(content);
    let (name, attributes) = named.split_at(prefix(named, |c| is_in_word(c) || matches!(c, ':' | '.' | '-')));
    let is_tag = match attributes.trim_matches([' ', '/']) {
        _ if content.starts_with(['!', '?']) => !name.is_empty(),
        "" => name.starts_with(is_in_word),
        _ => name.starts_with(char::is_alphabetic) && attributes.starts_with(' ') && attributes.contains('='),
    };
    (is_tag && rest.starts_with('>')).then_some(length + 2)
}

/// A URL whose first word, the scheme or `www.` and more of the host, has the given length.
#[inline]
pub fn url(text: &str, first_word: usize) -> Option<usize> {
    let bytes = text.as_bytes();
    let start = if bytes[first_word..].starts_with(b"://") && bytes[..first_word].is_ascii() {
        first_word + 3
    } else if first_word > 4 && bytes[..4].eq_ignore_ascii_case(b"www.") {
        4
    } else {
        return None;
    };
    let mut open_brackets = 0;
    let length = prefix(&text[start..], |c| {
        open_brackets += i64::from(matches!(c, '(' | '[' | '{')) - i64::from(matches!(c, ')' | ']' | '}'));
        open_brackets >= 0 && (is_in_word(c) || c.is_ascii_graphic() && !matches!(c, '<' | '>' | '"'))
    });
    let address =
        text[start..start + length].trim_end_matches(['.', ',', ';', ':', '!', '?', '\'', '(', '*']);
    (!address.is_empty()).then_some(start + address.len())
}

pub fn email(text: &str) -> Option<usize> {
    let at = text.bytes().take(MAX_MAILBOX_BYTES + 1).position(|byte| byte == b'@')?;
    if !text[..at].chars().all(|c| is_in_word(c) || matches!(c, '.' | '%' | '+' | '-')) {
        return None;
    }
    let mut length = 0;
    let rest = &text[at + 1..];
    let end = prefix(rest, |c| {
        length += c.len_utf8();
        length <= MAX_DOMAIN_BYTES && (is_in_word(c) || matches!(c, '.' | '-'))
    });
    let domain = rest[..end].trim_end_matches(['.', '-']);
    let (_, top_level) = domain.rsplit_once('.')?;
    top_level.starts_with(|c| class(c) == Class::Letter).then_some(at + 1 + domain.len())
}
