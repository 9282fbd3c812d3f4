//! Recognises the kinds of diagram that are not read.

use crate::Name;
use crate::diagram::lex::{Cursor, is_name};
use crate::diagram::lines::Lines;

/// First statements that ask for a page about PlantUML or another tool's picture.
const WITH_ARGUMENT: &str =
    "color colors digraph ditaa emoji help listfonts nwdiag openiconic sudoku";
const ALONE: &str = "about author authors donors licence license listfont listopeniconic listsprite listsprites salt \
                     skinparameters stdlib testdot version";

/// The kind that the `@start` line or the first statement names, if it is not one that is read.
pub(super) fn declared_kind(text: &str) -> Option<Name> {
    let mut lines = Lines::new(text).map(Cursor::new);
    let mut first = lines.next()?;
    if first.eat("@start") {
        if !first.eat("uml") {
            return Some(
                first.take_while(|it| it.is_ascii_alphabetic()).to_ascii_lowercase().into(),
            );
        }
        first = lines.next()?;
    }
    let word = first.take_while(is_name);
    let has_argument =
        first.after_space().rest.starts_with(|it: char| it.is_alphanumeric() || "({".contains(it))
            && !first.rest.contains("--");
    let is_among = |words: &str| words.split(' ').any(|it| it.eq_ignore_ascii_case(word));
    let is_declared = first.at_end() && is_among(ALONE)
        || (first.at_end() || has_argument) && is_among(WITH_ARGUMENT);
    is_declared.then(|| word.to_ascii_lowercase().into())
}

/// A timing diagram shows itself by declaring a signal.
pub(super) fn is_timing(text: &str) -> bool {
    text.lines().any(|line| {
        let mut cursor = Cursor::new(line).after_space();
        cursor.eat("compact ");
        if !(cursor.eat_any_phrase(&["robust", "concise", "clock", "binary", "analog"])
            && cursor.skip_space())
        {
            return false;
        }
        let is_named = cursor.quoted().is_some() || cursor.take_some(is_name).is_some();
        cursor.skip_space();
        is_named
            && (cursor.at_end() || cursor.eat_any_phrase(&["as", "with period", "between", "from"]))
    })
}
