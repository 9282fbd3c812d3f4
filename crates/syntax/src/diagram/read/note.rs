//! Notes, in every language.

use super::fault::{Fault, Outcome};
use super::reader::{Reader, Shape, Terminator};
use super::{Language, checks};
use crate::TextRange;
use crate::diagram::lex::{Cursor, Mode, Names};
use crate::diagram::statement::{Ending, Placement, Side, Statement};
use crate::diagram::{Note, NoteIndex, NoteTarget};

const END_NOTE: Terminator = Terminator {
    name: "end note",
    accepts: |line| Cursor::new(line).is_phrase(&["end note", "end hnote", "end rnote"]),
};

/// Reads the note whose keyword ends at `cursor`. `last_link` is what `note on link` would be on.
pub(super) fn read<'a>(
    reader: &mut Reader<'a>,
    line: &'a str,
    cursor: Cursor<'a>,
    last_link: Option<TextRange>,
) -> Outcome<'a, NoteIndex> {
    let names = match reader.language {
        Language::Sequence => Names::Participant,
        Language::Class => Names::Class,
        Language::Description => Names::Element,
        Language::State | Language::Activity | Language::LegacyActivity => Names::State,
    };
    let Statement::Note(note) = reader.parse(Mode::Note(names), cursor.after_space().rest)? else {
        return Err(Fault::Unknown);
    };
    let is_allowed = is_allowed(&note.placement, reader.language);
    let can_have_braces = is_allowed
        && matches!(note.placement, Placement::Previous(_) | Placement::Beside { .. })
        && matches!(reader.language, Language::Class | Language::Description | Language::State);
    let (body, closed) = match (&note.placement, note.ending) {
        (Placement::Named { text: Some(text), .. }, Ending::None) => (*text, Ok(())),
        (Placement::Named { .. }, Ending::Label(_)) => return Err(Fault::Unknown),
        (_, Ending::Label(text)) => (text, Ok(())),
        (_, Ending::Open) if can_have_braces => {
            reader.text_until(line, Terminator::BRACE, Shape::Block)
        }
        (_, Ending::None) => reader.text_until(line, END_NOTE, Shape::Block),
        _ => return Err(Fault::Unknown),
    };
    if !is_allowed {
        let message = format!("a note cannot be placed like this in {}", reader.language.noun());
        let example = match reader.language {
            Language::Activity | Language::LegacyActivity => "note right",
            _ => "note right of A",
        };
        return Err(Fault::misplaced(message, format!("The usual form is `{example}`.")));
    }
    let alias = if let Placement::Named { alias, .. } = note.placement {
        Some(reader.text(alias))
    } else {
        None
    };
    let target = match note.placement {
        Placement::Unstated | Placement::Previous(_) => NoteTarget::Previous,
        Placement::Beside { target, member, side, .. } => {
            let is_long = side == Side::LeftOrRight && !matches!(note.ending, Ending::Label(_));
            beside(reader, line, (target, member), is_long)
        }
        Placement::Over(names) if !names.is_empty() => NoteTarget::Elements(reader.texts(&names)),
        Placement::Over(_) | Placement::Named { .. } => NoteTarget::Floating,
        Placement::OnLink => NoteTarget::Link(last_link.ok_or_else(|| {
            Fault::misplaced(
                "there is no link before this note",
                "Move the note to just after its link.",
            )
        })?),
    };
    reader.notes.push(Note {
        range: reader.range_onward(line),
        target,
        alias,
        body: reader.range(body),
    });
    closed.map(|()| reader.notes.len() - 1)
}

fn is_allowed(placement: &Placement, language: Language) -> bool {
    match (language, placement) {
        (Language::Sequence, Placement::Beside { side, .. }) => *side == Side::LeftOrRight,
        (Language::Sequence, Placement::Over(names)) => names.len() <= 2,
        (Language::Activity, _) => {
            matches!(placement, Placement::Unstated | Placement::Previous(Side::LeftOrRight))
        }
        (_, Placement::Previous(_)) => true,
        (Language::Sequence, _) | (_, Placement::Unstated | Placement::Over(_)) => false,
        (_, Placement::OnLink) => true,
        (Language::LegacyActivity, _) => false,
        (_, Placement::Beside { has_of, .. }) => *has_of,
        (_, Placement::Named { .. }) => true,
    }
}

/// `is_long` says that the note has the form which PlantUML allows on a member.
fn beside<'a>(
    reader: &mut Reader<'a>,
    line: &'a str,
    (target, member): (&'a str, Option<&'a str>),
    is_long: bool,
) -> NoteTarget {
    let (owner, member) =
        member.map_or_else(|| split_member(reader, target), |member| (target, Some(member)));
    if reader.language != Language::Sequence {
        checks::note_target(reader, line, owner);
    }
    // A class may have `::` in its name, by a separator or by its declaration.
    let is_class_name = member.is_some() && !is_long && reader.has_scoped_names;
    if member.is_some() && !is_long && !is_class_name {
        let help = "Write `note right of Class::member`, then the text, then `end note`, each on its own line.";
        reader.report(
            target,
            Fault::misplaced(
                "a note on a member stands left or right of it, and has several lines",
                help,
            ),
        );
    }
    match member {
        Some(member) if !is_class_name => {
            NoteTarget::Member { owner: reader.text(owner), member: reader.text(member) }
        }
        _ => NoteTarget::Elements(vec![reader.text(target)]),
    }
}

/// The two sides of `Owner::member`, unless the whole is in quotes.
fn split_member<'a>(reader: &Reader, target: &'a str) -> (&'a str, Option<&'a str>) {
    let is_quoted = reader.source[usize::from(reader.range(target).end())..].starts_with('"');
    match target[..target.find('(').unwrap_or(target.len())].rfind("::").filter(|_| !is_quoted) {
        Some(scope) => (&target[..scope], Some(&target[scope + 2..])),
        None => (target, None),
    }
}
