//! Looks up names that a user wrote, and says what is wrong with those that mean nothing.

use oclave_syntax::diagram::Text;

use crate::ir::{ClassId, Classes, OperationId, Property};
use crate::{Code, Diagnostic, Missing, Name, Sink, Sought, Symbol, TextRange, TextSize};

/// A suggestion compares the name with every class, and one lost `}` can make many names unknown.
const MAX_SUGGESTIONS: usize = 8;

/// `part`, a slice of `whole.text`, with its own range.
pub(crate) fn slice_of(whole: &Text, part: &str) -> Text {
    Text { text: part.into(), range: range_of(&whole.text, part) + whole.range.start() }
}

/// Where `part`, a slice of `whole`, lies in it.
pub(crate) fn range_of(whole: &str, part: &str) -> TextRange {
    let start = part.as_ptr() as usize - whole.as_ptr() as usize;
    TextRange::at(TextSize::new(start as u32), TextSize::of(part))
}

pub(crate) fn is_identifier(text: &str) -> bool {
    text.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && text.chars().all(|c| c.is_alphanumeric() || c == '_')
}

/// Splits at the commas that are outside all brackets, and stops at a closing one that nothing opened.
pub(crate) fn split_list(text: &str) -> Vec<&str> {
    let (mut parts, mut depth, mut start, mut end) = (Vec::new(), 0, 0, text.len());
    for (index, byte) in text.bytes().enumerate() {
        match byte {
            b'(' | b'<' | b'[' | b'{' => depth += 1,
            b')' | b'>' | b']' | b'}' if depth > 0 => depth -= 1,
            b')' => {
                end = index;
                break;
            }
            b',' if depth == 0 => {
                parts.push(text[start..index].trim());
                start = index + 1;
            }
            _ => {}
        }
    }
    parts.push(text[start..end].trim());
    parts.retain(|part| !part.is_empty());
    parts
}

/// Counts the parameters in what follows an opening bracket.
pub(crate) fn count_parameters(text: &str) -> usize {
    split_list(text).len()
}

pub(crate) fn suggest(found: Diagnostic, range: TextRange, meant: &str) -> Diagnostic {
    found.with_help(format!("Did you mean `{meant}`?")).with_fix(
        format!("Change to `{meant}`"),
        range,
        meant,
    )
}

pub(crate) fn unknown(
    name: &Text,
    message: String,
    known: impl Iterator<Item = Name>,
    help: &str,
) -> Diagnostic {
    let found = Diagnostic::error(Code::UnknownName, name.range, message);
    let written = name.text.to_lowercase();
    let limit = written.len().div_ceil(4);
    let distances = known
        .filter(|known| known.len().abs_diff(written.len()) <= limit)
        .map(|known| (strsim::osa_distance(&known.to_lowercase(), &written), known));
    match distances.min().filter(|(distance, _)| *distance <= limit && *distance < written.len()) {
        Some((_, meant)) => suggest(found, name.range, &meant),
        None => found.with_help(help),
    }
}

/// Records the reference, or reports an unknown name.
pub fn resolve_class(classes: &dyn Classes, name: &Text, sink: &mut Sink) -> Option<ClassId> {
    if let Some(class) = classes.class_named(&name.text) {
        sink.refer(name.range, Symbol::Class(class.id));
        return Some(class.id);
    }
    let message = format!("there is no class `{}`", name.text);
    let help = "Declare it in a class diagram, or `'@import` the file that does.";
    let is_early = sink.diagnostics.len() < MAX_SUGGESTIONS;
    let known = if is_early { classes.class_names() } else { Vec::new() };
    let missing = Missing::new(&name.text, Sought::Class);
    sink.report(unknown(name, message, known.into_iter(), help).lacking(missing));
    None
}

/// Records the reference, or reports an unknown name.
pub fn resolve_property<'a>(
    classes: &'a dyn Classes,
    class: ClassId,
    name: &Text,
    sink: &mut Sink,
) -> Option<&'a Property> {
    if let Some(property) = classes.property_named(class, &name.text) {
        sink.refer(name.range, Symbol::Property(property.id));
        return Some(property);
    }
    let message =
        format!("`{}` has no attribute or role `{}`", classes.class(class).name, name.text);
    let known = classes.all_properties(class).into_iter().map(|property| property.name.clone());
    let missing = Missing::new(&name.text, Sought::Property(class));
    sink.report(unknown(name, message, known, "Declare it in the class.").lacking(missing));
    None
}

/// The nearest operation of that name, preferring one with `arity` parameters. Records the reference, or
/// reports an unknown name.
pub fn resolve_operation(
    classes: &dyn Classes,
    class: ClassId,
    name: &Text,
    arity: Option<usize>,
    sink: &mut Sink,
) -> Option<OperationId> {
    let candidates = classes.operations_named(class, &name.text);
    let fitting = candidates.iter().find(|operation| Some(operation.parameters.len()) == arity);
    if let Some(operation) = fitting.or(candidates.first()) {
        sink.refer(name.range, Symbol::Operation(operation.id));
        return Some(operation.id);
    }
    let class = classes.class(class);
    let message = format!("`{}` has no operation `{}`", class.name, name.text);
    let operations = class.lineage.iter().flat_map(|&owner| &classes.class(owner).operations);
    let known = operations.map(|operation| operation.name.clone());
    let missing = Missing::new(&name.text, Sought::Operation(class.id));
    sink.report(unknown(name, message, known, "Declare it in the class.").lacking(missing));
    None
}
