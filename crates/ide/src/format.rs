//! Formatting.

use oclave_model::{Db, Edit, SourceFile, TextRange, TextSize, file_kind};

/// The file's formatted text, if that differs.
pub fn formatted(db: &dyn Db, file: SourceFile) -> Option<String> {
    let text = file.text(db);
    Some(oclave_syntax::format(text, file_kind(db, file)?)).filter(|formatted| formatted != text)
}

/// The same as small edits, so that an editor keeps its cursor and marks.
pub fn format_edits(db: &dyn Db, file: SourceFile) -> Vec<Edit> {
    let Some(formatted) = formatted(db, file) else { return Vec::new() };
    let text = file.text(db);
    if text.lines().count() != formatted.lines().count() {
        return vec![replacement(text, &formatted)];
    }
    let mut start = TextSize::default();
    let mut edits = Vec::new();
    for (old, new) in text.split_inclusive('\n').zip(formatted.split_inclusive('\n')) {
        if old != new {
            let edit = replacement(old, new);
            edits.push(Edit { range: edit.range + start, ..edit });
        }
        start += TextSize::of(old);
    }
    edits
}

/// The one edit that turns `old` into `new` and leaves their common start and end alone.
pub fn replacement(old: &str, new: &str) -> Edit {
    fn common(one: impl Iterator<Item = char>, other: impl Iterator<Item = char>) -> usize {
        one.zip(other).take_while(|(one, other)| one == other).map(|(it, _)| it.len_utf8()).sum()
    }
    // No editor position lies inside a `\r\n`.
    let splits_break = |at: usize| old[..at].ends_with('\r') && old[at..].starts_with('\n');
    let mut start = common(old.chars(), new.chars());
    start -= usize::from(splits_break(start));
    let mut tail = common(old[start..].chars().rev(), new[start..].chars().rev());
    tail -= usize::from(splits_break(old.len() - tail));
    let range = TextRange::new(TextSize::of(&old[..start]), TextSize::of(&old[..old.len() - tail]));
    Edit { range, text: new[start..new.len() - tail].into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_replacement_is_small_and_splits_no_line_break() {
        let check = |old, new, range: std::ops::Range<usize>, text: &str| {
            let edit = replacement(old, new);
            assert_eq!((edit.range.into(), edit.text.as_str()), (range, text));
        };
        check("é a", "é  a", 3..3, " ");
        check("a\r\n", "a\n", 1..3, "\n");
        check("a\r\n", "a\r", 1..3, "\r");
        check("", "new", 0..0, "new");
    }
}
