//! Spans that translation must not alter. Each function gives the length of the span that starts its text.
//!
//! A search that fails stops at the next character that could start the same search, or after a bounded
//! length, which keeps the time linear in the line.

use crate::characters::{Class, class, is_in_word, is_separator, is_space, prefix};
use crate::elision::is_latin;

const MAX_MAILBOX_BYTES: usize = 64;
const MAX_DOMAIN_BYTES: usize = 255;
/// Between percent signs, a shorter name may well be a directive, such as `%ld` or `%dx`.
const MIN_EVIDENT_NAME_BYTES: usize = 4;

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
        [b'%', b'0'..=b'9', b'%'] | [b'%', _, _, .., b'%'] => false,
        [b'%', ..] => !token.contains('$'),
        [b'{', b'}' | b':' | b'!', ..] => true,
        _ => false,
    }
}

/// Whether a protected span is such a placeholder or has one inside, as `<a href="%s">` does.
pub fn holds_positional(token: &str) -> bool {
    let mut starts = token.match_indices(['%', '{']).map(|(at, _)| &token[at..]);
    let length = |text| signed_name(text, ' ', false).or_else(|| placeholder(text, false));
    starts.any(|text| length(text).is_some_and(|length| is_positional(&text[..length])))
}

/// A name that a sign sets apart from prose: `%count%`, `%#@days@`, `:name`, `:house:`, `$name`, `@user`, `#topic`
/// or `--dry-run`. `before` is the character before it, and `after_verbatim` says whether that ends a protected span.
pub fn signed_name(text: &str, before: char, after_verbatim: bool) -> Option<usize> {
    let starts_word = !is_in_word(before) && !text.starts_with(before) && !")]}&/\\".contains(before);
    let rest = match text.as_bytes() {
        [b'%', b'#', b'@', ..] => after_name(&text[3..], "")?.strip_prefix('@')?,
        [b'%', ..] if !before.is_numeric() => after_percent_name(&text[1..])?,
        [b':', ..] if starts_word || after_verbatim && before == ':' => after_colon_name(&text[1..])?,
        _ if !starts_word => return None,
        [b'$', b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
            let rest = after_name(&text[1..], "")?;
            rest.strip_prefix('$').filter(|rest| !rest.starts_with(is_in_word)).unwrap_or(rest)
        }
        [b'@', b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
            let rest = after_name(&text[1..], ".-@")?.trim_start_matches(|c| is_in_word(c) && is_latin(c));
            rest.strip_prefix('@').unwrap_or(rest)
        }
        [b'#', ..] => {
            let (name, rest) = text[1..].split_at(prefix(&text[1..], is_in_word));
            // `#1` is a number, and a variation selector makes `#` an emoji.
            let is_name = name.starts_with(char::is_alphanumeric) && name.contains(char::is_alphabetic);
            Some(rest.strip_prefix('#').filter(|rest| !rest.starts_with(is_in_word)).unwrap_or(rest))
                .filter(|_| is_name)?
        }
        [b'-', b'-', b'a'..=b'z', ..] => {
            after_name(&text[2..], "-").filter(|rest| !rest.starts_with(is_latin_letter))?
        }
        _ => return None,
    };
    Some(text.len() - rest.len())
}

fn is_latin_letter(c: char) -> bool {
    c.is_alphabetic() && is_latin(c)
}

/// A name is of ASCII letters, digits and underscores, and may have `joiners` inside.
fn after_name<'a>(text: &'a str, joiners: &str) -> Option<&'a str> {
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let mut rest = text.strip_prefix(is_in_name)?.trim_start_matches(is_in_name);
    while let Some(next) =
        rest.strip_prefix(|c| joiners.contains(c)).filter(|next| next.starts_with(is_in_name))
    {
        rest = next.trim_start_matches(is_in_name);
    }
    Some(rest)
}

/// The second sign must not be the start of a directive, as it is in `%dx%d` and `%sclick%s`.
fn after_percent_name(text: &str) -> Option<&str> {
    let rest = after_name(text, ".-")?.strip_prefix('%')?;
    let is_directive = match text.len() - rest.len() - 1 {
        ..MIN_EVIDENT_NAME_BYTES => rest.starts_with(['%', '{']) || after_printf(rest).is_some(),
        _ => rest.starts_with(|c: char| c.is_ascii_digit() || "sd@(".contains(c)),
    };
    (!is_directive).then_some(rest)
}

fn after_colon_name(text: &str) -> Option<&str> {
    let emoji = after_name(text.trim_start_matches(['+', '-']), "-").and_then(|rest| rest.strip_prefix(':'));
    let name = || {
        let rest = after_name(text, "").filter(|_| text.starts_with(|c: char| c.is_ascii_alphabetic()))?;
        // A space is missing before a word, an address or the mouth of `:D`.
        let is_prose =
            rest.starts_with(|c| is_latin_letter(c) || matches!(c, ':' | '@')) || text.len() - rest.len() < 2;
        (!is_prose).then_some(rest)
    };
    emoji.filter(|rest| !rest.starts_with(|c: char| c == '/' || c.is_ascii_digit())).or_else(name)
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
