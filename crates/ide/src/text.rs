//! Lines and words of a file.

use oclave_model::{Edit, TextRange, TextSize};

pub(crate) fn is_name_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

pub(crate) fn is_identifier(text: &str) -> bool {
    text.starts_with(|first: char| !first.is_numeric()) && text.chars().all(is_name_letter)
}

/// Where `part`, a slice of `whole`, lies in it.
pub(crate) fn range_of(whole: &str, part: &str) -> TextRange {
    let start = part.as_ptr() as usize - whole.as_ptr() as usize;
    TextRange::at(TextSize::new(start as u32), TextSize::of(part))
}

/// The longest run of accepted letters around `offset`.
fn run_at(text: &str, offset: TextSize, accepts: fn(char) -> bool) -> TextRange {
    let (before, after) = text.split_at(offset.into());
    let rest = TextSize::of(after) - TextSize::of(after.trim_start_matches(accepts));
    TextRange::new(TextSize::of(before.trim_end_matches(accepts)), offset + rest)
}

/// Without its line break.
pub(crate) fn line_at(text: &str, offset: TextSize) -> TextRange {
    run_at(text, offset, |letter| !matches!(letter, '\n' | '\r'))
}

/// Empty where no word touches `offset`.
pub(crate) fn word_at(text: &str, offset: TextSize) -> TextRange {
    run_at(text, offset, is_name_letter)
}

/// What stands before `offset` on its line.
pub(crate) fn line_before(text: &str, offset: TextSize) -> &str {
    &text[TextRange::new(line_at(text, offset).start(), offset)]
}

/// Each place where `word` stands by itself.
pub(crate) fn find_word(text: &str, word: &str) -> impl Iterator<Item = TextRange> {
    let found = text.match_indices(word).map(|(_, part)| range_of(text, part));
    found.filter(|range| word_at(text, range.start()) == *range)
}

pub(crate) fn lower_first(name: &str) -> String {
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
}

pub(crate) fn upper_first(name: &str) -> String {
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Inserts `new`, with the line breaks that the file uses.
pub(crate) fn insertion(text: &str, offset: TextSize, new: &str) -> Edit {
    let is_windows = text.find('\n').is_some_and(|end| text[..end].ends_with('\r'));
    let text = if is_windows { new.replace('\n', "\r\n") } else { new.into() };
    Edit { range: TextRange::empty(offset), text }
}

pub(crate) fn indentation(text: &str, offset: TextSize) -> &str {
    let line = text[line_at(text, offset)].trim_start_matches('\u{feff}');
    &line[..line.len() - line.trim_start().len()]
}

/// Puts `lines` above the line that holds `offset`, indented as it is.
pub(crate) fn lines_above(text: &str, offset: TextSize, lines: &str) -> Edit {
    let indentation = indentation(text, offset);
    let new: String = lines.lines().flat_map(|line| [indentation, line, "\n"]).collect();
    insertion(text, range_of(text, indentation).start(), &new)
}

/// Puts `line` below the line that holds `offset`, indented as it is.
pub(crate) fn line_below(text: &str, offset: TextSize, line: &str) -> Edit {
    let new = format!("\n{}{line}", indentation(text, offset));
    insertion(text, line_at(text, offset).end(), &new)
}

/// What stands between the round brackets that follow `offset` on its line.
pub(crate) fn brackets_after(text: &str, offset: TextSize) -> Option<TextRange> {
    let rest = &text[TextRange::new(offset, line_at(text, offset).end())];
    let inside = rest.trim_start().strip_prefix('(')?;
    let mut depth = 1;
    let end = inside.find(|letter| {
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        depth == 0
    })?;
    Some(range_of(text, &inside[..end]))
}
