//! The text of an activity's actions and arrows, which may run over several lines.

use crate::diagram::activity::{Action, ActionKind};
use crate::diagram::lex::{Cursor, stereotype_names};
use crate::diagram::read::fault::{Fault, Outcome};
use crate::diagram::read::reader::{Reader, Shape};

const STATEMENT_WORDS: &[&str] = &[
    "if",
    "else",
    "elseif",
    "endif",
    "while",
    "endwhile",
    "repeat",
    "fork",
    "split",
    "switch",
    "case",
    "endswitch",
    "end",
    "stop",
    "detach",
    "kill",
    "note",
    "partition",
    "backward",
];

/// Reads the action whose text starts with `first`, just after its colon.
pub(super) fn read<'a>(reader: &mut Reader<'a>, first: &'a str) -> Outcome<'a, Action> {
    let (label, kind) = text(reader, first)?;
    Ok(Action { label: reader.text(label), kind })
}

/// The text from `first` up to the `;` that ends a line.
pub(super) fn text<'a>(
    reader: &mut Reader<'a>,
    first: &'a str,
) -> Outcome<'a, (&'a str, ActionKind)> {
    let mark = reader.lines.mark();
    let mut line = first;
    reader.shape = Shape::Block;
    loop {
        if let Some((words, kind)) = semicolon_ending(line).or_else(|| shape_ending(reader, line)) {
            let whole = reader.onward(first);
            return Ok((whole[..whole.len() - (line.len() - words.len())].trim(), kind));
        }
        match reader.next_line_towards(";") {
            Some(next) => line = next,
            None => {
                reader.lines.reset(mark);
                return Err(Fault::misplaced(
                    "this action is never ended",
                    "End its last line with `;`.",
                ));
            }
        }
    }
}

/// The words before a final `;` and the stereotypes after it.
pub(super) fn semicolon_ending(line: &str) -> Option<(&str, ActionKind)> {
    let mut rest = line;
    while let Some((before, _)) = rest.strip_suffix(">>").and_then(|rest| rest.rsplit_once("<<")) {
        rest = before.trim_end();
    }
    Some((rest.strip_suffix(';')?, kind_of(&line[rest.len()..])))
}

pub(super) fn kind_of(stereotypes: &str) -> ActionKind {
    let kind =
        stereotype_names(stereotypes).find_map(|name| match Cursor::new(name).keyword().bytes() {
            b"input" | b"acceptevent" | b"trigger" => Some(ActionKind::Input),
            b"output" | b"sendsignal" => Some(ActionKind::Output),
            b"timeevent" => Some(ActionKind::TimeEvent),
            _ => None,
        });
    kind.unwrap_or(ActionKind::Plain)
}

/// Older PlantUML let `|`, `<`, `>`, `/`, `]` or `}` end an action and choose its shape. Since any of
/// them may also end a line of a longer text, it counts only before a statement.
fn shape_ending<'a>(reader: &mut Reader<'a>, line: &'a str) -> Option<(&'a str, ActionKind)> {
    let words = line.strip_suffix(['|', '<', '>', '/', '\\', ']', '}'])?;
    let is_markup = line.starts_with('|')
        || line.ends_with('>') && words.contains('<') && !words.contains("->");
    let mark = reader.lines.mark();
    let is_before_statement = reader.lines.next().is_none_or(|next| {
        let mut next = Cursor::new(next);
        next.color();
        let is_lane =
            next.rest.len() > 2 && next.rest.matches('|').count() == 2 && next.peek() == b'|';
        is_lane || next.eat_any(&[":", "->"]) || next.eat_any_phrase(STATEMENT_WORDS)
    });
    reader.lines.reset(mark);
    if is_markup || !is_before_statement {
        return None;
    }
    reader.keep_layout();
    let kind = match line.as_bytes().last() {
        Some(b'<') => ActionKind::Input,
        Some(b'>') => ActionKind::Output,
        _ => ActionKind::Plain,
    };
    Some((words, kind))
}
