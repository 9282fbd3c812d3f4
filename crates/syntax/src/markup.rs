//! Labels without their markup.

use crate::diagram::lex::{Cursor, is_word};

const TAGS: &[&str] = &[
    "b", "i", "u", "s", "w", "strike", "del", "em", "strong", "plain", "font", "color", "back",
    "size", "sub", "sup", "code", "img", "text", "math", "latex", "br", "qrcode", "left", "center",
    "right",
];

/// Marks that style the text between two of them.
const PAIRS: &[&str] = &["**", "//", "\"\"", "--", "__", "~~"];

/// The words of a label, on one line: creole, HTML tags, links, sprites, colours and `\n` are removed.
pub fn plain(label: &str) -> String {
    let joined = label.replace("\\\r\n", "").replace("\\\n", "");
    let mut words = String::with_capacity(label.len());
    for line in joined
        .split(['\r', '\n'])
        .filter(|line| !line.trim_start().starts_with('\'') || !joined.contains('\n'))
    {
        for line in unescape(line).split('\n') {
            inline(without_line_markup(line.trim()), &mut words);
            words.push(' ');
        }
    }
    words.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn unescape(line: &str) -> String {
    let parts = line.split("\\\\").map(|part| {
        part.replace("\\n", "\n").replace("\\l", "\n").replace("\\r", "\n").replace("\\t", " ")
    });
    parts.collect::<Vec<_>>().join("\\")
}

/// Removes the marks of headings, lists, rules and tables.
fn without_line_markup(line: &str) -> &str {
    if let Some(rule) = ["--", "==", "..", "__"]
        .iter()
        .find(|rule| line.len() >= 4 && line.starts_with(*rule) && line.ends_with(*rule))
        && !line.trim_matches(char::from(rule.as_bytes()[0])).contains(rule)
    {
        return line.trim_matches(char::from(rule.as_bytes()[0]));
    }
    let text = line.trim_start_matches(['*', '#', '=']);
    let is_bold = line.starts_with("**") && text.contains("**");
    let is_heading = line.starts_with('=') && text.starts_with(is_word);
    if (text.starts_with(' ') || is_heading) && !is_bold {
        text
    } else {
        line.strip_prefix("|_").unwrap_or(line)
    }
}

fn inline(line: &str, words: &mut String) {
    let is_row = line.len() > 2 && line.starts_with('|') && line.ends_with('|');
    let mut cursor = Cursor::new(line);
    // For each pair, whether its closing mark is due, and whether the line is known to hold none.
    let mut is_open = [false; PAIRS.len()];
    let mut is_exhausted = [false; PAIRS.len()];
    while let Some(next) = cursor.rest.chars().next() {
        if let Some(pair) = PAIRS.iter().position(|mark| cursor.rest.starts_with(mark)) {
            let before = &line[..line.len() - cursor.rest.len()];
            let mark = cursor.take(2);
            if is_open[pair] {
                is_open[pair] = false;
            } else if !is_exhausted[pair] && can_open(mark, before, cursor.rest) {
                is_open[pair] = cursor.rest.contains(mark);
                is_exhausted[pair] = !is_open[pair];
                words.push_str(if is_open[pair] { "" } else { mark });
            } else {
                words.push_str(mark);
            }
        } else if is_row && cursor.eat_any(&["|=", "|"]) {
            words.push(' ');
        } else if cursor.attempt(|cursor| element(cursor, words)).is_none() {
            words.push_str(cursor.take(next.len_utf8()));
        }
    }
}

/// Keeps `http://…`, `--flag`, `i--` and `a__b` as they are.
fn can_open(mark: &str, before: &str, after: &str) -> bool {
    match mark {
        "//" => !before.ends_with(|it| it == ':' || is_word(it)),
        "--" => {
            !before.ends_with(is_word)
                && after.split_once(mark).is_none_or(|(inner, _)| !inner.ends_with(' '))
        }
        "__" => !before.ends_with(is_word),
        _ => true,
    }
}

/// A tag or link is no longer than this, so a line of unclosed brackets is read quickly.
const MAX_ELEMENT: usize = 2000;

/// Consumes a tag, link, entity or escape, and writes what it shows.
fn element(cursor: &mut Cursor, words: &mut String) -> Option<()> {
    let near = &cursor.rest[..cursor.rest.floor_char_boundary(MAX_ELEMENT)];
    let length = match cursor.peek() {
        b'~' => {
            words.push(near[1..].chars().next().filter(|it| "*/\"-_[]<#=~\\".contains(*it))?);
            2
        }
        b'[' => {
            let (link, _) = near.strip_prefix("[[")?.split_once("]]")?;
            inline(link_text(link), words);
            link.len() + 4
        }
        b'&' => {
            let (code, _) = near.strip_prefix("&#")?.split_once(';')?;
            words.push(char::from_u32(code.parse().ok()?)?);
            code.len() + 3
        }
        b'<' => {
            let (content, _) = near[1..].split_once('>')?;
            tag(content, words)?;
            content.len() + 2
        }
        _ => return None,
    };
    cursor.take(length);
    Some(())
}

/// The label of `address{tooltip} label`, or else the address.
fn link_text(link: &str) -> &str {
    let mut cursor = Cursor::new(link.trim());
    let address =
        cursor.quoted().unwrap_or_else(|| cursor.take_while(|it| it != '{' && !it.is_whitespace()));
    cursor.skip_space();
    cursor.between('{', '}');
    Some(cursor.rest.trim()).filter(|label| !label.is_empty()).unwrap_or(address)
}

fn tag(content: &str, words: &mut String) -> Option<()> {
    if let Some(code) = content.strip_prefix("U+") {
        words.push(char::from_u32(u32::from_str_radix(code, 16).ok()?)?);
        return Some(());
    }
    let mut cursor = Cursor::new(content);
    // A sprite, an icon, an emoji or a cell's colour.
    if cursor.eat_any(&["$", "&", ":", "#"]) {
        return cursor.rest.starts_with(is_word).then_some(());
    }
    cursor.eat("/");
    let name = cursor.take_while(|it| it.is_ascii_alphabetic());
    // `List<B>` is a type, though PlantUML would draw it as bold.
    let is_type_parameter =
        content.len() == 1 && name != name.to_ascii_lowercase() && words.ends_with(is_word);
    let has_attributes = cursor.peek() == b':'
        || cursor.at_space() && (name.len() > 1 || cursor.rest.trim().is_empty());
    let is_tag = TAGS.iter().any(|tag| tag.eq_ignore_ascii_case(name))
        && (matches!(cursor.rest, "" | "/") || has_attributes);
    if is_tag && name.eq_ignore_ascii_case("br") {
        words.push(' ');
    }
    (is_tag && !is_type_parameter).then_some(())
}
