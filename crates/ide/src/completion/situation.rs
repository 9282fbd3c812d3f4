//! What kind of thing is being typed. It is read from the line's text, since half a line seldom parses.

use oclave_model::{Db, Diagram, SourceFile, TextRange, TextSize, file_range, parsed};
use oclave_syntax::diagram::Body;
use oclave_syntax::diagram::structure::EntityKind;

use crate::text::{is_name_letter, line_at, line_before, word_at};
use crate::trees::diagram_at;

const FRAGMENTS: [&str; 5] = ["alt", "else", "opt", "loop", "break"];
const DECLARATIONS: [&str; 8] =
    ["participant", "actor", "boundary", "control", "entity", "database", "collections", "object"];
const CLAUSES: &str = "context inv pre post body def derive init modifies partition";
const IN_SUITES: &str = "test given setup when assume input witness sends then";
const IN_SEQUENCES: &str = "participant actor alt else opt loop break par critical group end ref \
    activate deactivate create destroy return note @enduml";
const IN_MACHINES: &str = "state note @enduml";
const IN_ACTIVITIES: &str = "start stop if elseif else endif switch case endswitch while endwhile \
    repeat fork partition note @enduml";
const IN_STRUCTURES: &str = "class abstract interface enum object package note @enduml";
const IN_ANY: &str = "class interface enum object participant actor state start @enduml";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Situation {
    Nothing,
    Keywords(&'static str),
    /// The start of a line in a diagram.
    Statement(&'static str),
    /// Participants, states, or the classes and objects of a structure.
    Elements,
    Classes,
    Types,
    /// Of the named class, where one is named and not used: after `context Class::`, or in an object.
    Members(String),
    Codes,
    Files,
    Diagrams,
    /// Of the named diagram.
    States(String),
    /// OCL or a typed label, with the keywords that may stand there too.
    Expression(&'static str),
}

pub(crate) fn situation(db: &dyn Db, file: SourceFile, offset: TextSize) -> Situation {
    let text = file.text(db);
    let start = word_at(text, offset).start();
    let before = line_before(text, start).trim_start_matches(['\u{feff}', ' ', '\t']);
    if file.has_extension(db, "suite") {
        return in_suite(&text[..start.into()], before);
    } else if file.has_extension(db, "ocl") {
        return in_ocl(before);
    } else if let Some(directive) = before.strip_prefix("'@") {
        return in_directive(directive);
    }
    match diagram_at(db, file, offset) {
        _ if before.starts_with('\'') => Situation::Nothing,
        Some(diagram) if is_in_prose(db, diagram, offset) => in_ocl(before),
        Some(diagram) => in_diagram(db, diagram, offset, before),
        None if matches!(before, "" | "@") && !file.has_extension(db, "md") => {
            Situation::Keywords("@startuml")
        }
        None => Situation::Nothing,
    }
}

fn first_word(text: &str) -> &str {
    text.split(|letter| !is_name_letter(letter)).next().unwrap_or_default()
}

/// `Class` or `Class::member`.
fn in_path(path: &str) -> Situation {
    match path.trim().strip_suffix("::") {
        Some(class) => Situation::Members(class.into()),
        None if path.trim().is_empty() => Situation::Classes,
        None => Situation::Nothing,
    }
}

fn in_directive(before: &str) -> Situation {
    match before.split_once(' ') {
        None => Situation::Keywords("context import req allow"),
        Some(("context", path)) => in_path(path),
        Some(("import", _)) => Situation::Files,
        Some(("allow", code)) if !code.trim_start().contains(' ') => Situation::Codes,
        Some(_) => Situation::Nothing,
    }
}

fn in_ocl(before: &str) -> Situation {
    let has_clause =
        |text: &str| ["inv", "pre:", "post:", "body:"].iter().any(|it| text.contains(it));
    match before.strip_prefix("context ") {
        Some(header) if has_clause(header) && header.contains(": ") => Situation::Expression(""),
        Some(header) if header.trim_end().ends_with(':') && !header.ends_with("::") => {
            Situation::Types
        }
        Some(header) if header.ends_with(' ') && !header.trim().is_empty() => {
            Situation::Keywords(CLAUSES)
        }
        Some(header) => in_path(header),
        None if before.starts_with("import '") => Situation::Files,
        None if before.contains("--") => Situation::Nothing,
        None => Situation::Expression(if before.is_empty() { CLAUSES } else { "" }),
    }
}

fn in_suite(above: &str, before: &str) -> Situation {
    let words: Vec<_> = before.split_whitespace().collect();
    match words[..] {
        [] => Situation::Expression(IN_SUITES),
        _ if before.contains("--") || before.matches('"').count() % 2 == 1 => Situation::Nothing,
        ["test", _] => Situation::Keywords("of"),
        ["test", _, "of"] => Situation::Diagrams,
        ["test", ..] => Situation::Nothing,
        ["then", "in", ..] => {
            let heading = above.lines().rfind(|line| line.trim_start().starts_with("test "));
            let diagram = heading.and_then(|line| line.split_once(" of ")).map_or("", |it| it.1);
            Situation::States(diagram.trim_matches([' ', '{', '"']).into())
        }
        [.., last] if last.ends_with(':') && !last.ends_with("::") => Situation::Classes,
        _ => Situation::Expression(""),
    }
}

/// In a note or a comment, where OCL may stand.
fn is_in_prose<'db>(db: &'db dyn Db, diagram: Diagram<'db>, offset: TextSize) -> bool {
    let (tree, text) = (&parsed(db, diagram).tree, diagram.file(db).text(db));
    let is_inside = |range: TextRange| file_range(db, diagram, range).contains_inclusive(offset);
    let is_past_heading = |range: TextRange| {
        let place = file_range(db, diagram, range);
        place.contains(offset) && text[TextRange::new(place.start(), offset)].contains('\n')
    };
    tree.notes.iter().any(|note| is_inside(note.body) || is_past_heading(note.range))
        || tree.comments.iter().copied().any(is_inside)
}

fn in_diagram<'db>(
    db: &'db dyn Db,
    diagram: Diagram<'db>,
    offset: TextSize,
    before: &str,
) -> Situation {
    let (tree, word) = (&parsed(db, diagram).tree, first_word(before));
    let is_typed = tree.directives_named("context").next().is_some();
    let label =
        |keywords| if is_typed { Situation::Expression(keywords) } else { Situation::Nothing };
    let is_quoted = before.matches('"').count() % 2 == 1;
    let has_label = before.split('"').step_by(2).any(|part| part.replace("::", "").contains(':'));
    let statement = |keywords| match before {
        "" | "@" => Situation::Statement(keywords),
        _ if before.ends_with("::") => in_path(before.rsplit(' ').next().unwrap_or(before)),
        _ => Situation::Elements,
    };
    match &tree.body {
        _ if DECLARATIONS.contains(&word) && before.trim_end().ends_with(':') => Situation::Classes,
        _ if is_quoted || DECLARATIONS.contains(&word) && !before.contains('>') => {
            Situation::Nothing
        }
        _ if before.starts_with(['!', '@']) && before != "@" => Situation::Nothing,
        Body::Sequence(_) if word == "ref" && has_label => Situation::Diagrams,
        Body::Sequence(_) if has_label || FRAGMENTS.contains(&word) || word == "return" => {
            label("")
        }
        Body::Sequence(_) => statement(IN_SEQUENCES),
        Body::State(_) if has_label => label("after when entry exit else defer send"),
        Body::State(_) => statement(IN_MACHINES),
        Body::Activity(_) if before.is_empty() => Situation::Keywords(IN_ACTIVITIES),
        Body::Activity(_) => label(""),
        Body::Class(structure) => {
            let line = line_at(diagram.file(db).text(db), offset).start();
            let holder = structure.entities.iter().find(|entity| {
                let body = file_range(db, diagram, entity.range);
                body.start() < line && offset <= body.end()
            });
            let is_member = holder.is_some();
            match () {
                _ if is_member && before.contains('=') => Situation::Expression(""),
                _ if let Some(object) = holder.filter(|it| it.kind == EntityKind::Object) => {
                    let drawn = object.display.as_ref().unwrap_or(&object.name);
                    Situation::Members(
                        drawn.text.rsplit(':').next().unwrap_or_default().trim().into(),
                    )
                }
                _ if is_member && before.trim_end().ends_with([':', '<']) => Situation::Types,
                _ if is_member => Situation::Nothing,
                _ if has_label => label(""),
                _ => statement(IN_STRUCTURES),
            }
        }
        Body::UseCase(_) | Body::Other(_) if has_label => label(""),
        Body::UseCase(_) | Body::Other(_) => statement(IN_ANY),
    }
}
