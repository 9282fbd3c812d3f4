//! The comments that speak to oclave: `'@context`, `'@import`, `'@req` and `'@allow`.

use oclave_syntax::diagram::{Directive, Text};

use oclave_syntax::ocl;

use crate::constraints::{document, passages};
use crate::ir::{ClassId, Classes, OperationId};
use crate::names::{resolve_class, resolve_operation, slice_of, suggest};
use crate::outline::outer_directives;
use crate::{
    Code, Content, Db, Diagnostic, Diagram, Name, Sink, SourceFile, TextRange, Unit, parsed, scope,
};

const WORDS: [&str; 4] = ["context", "import", "req", "allow"];

pub(crate) fn is_known(directive: &Directive) -> bool {
    WORDS.iter().any(|word| is(directive, word))
}

fn is(directive: &Directive, word: &str) -> bool {
    directive.word.text.eq_ignore_ascii_case(word)
}

fn directives<'db>(db: &'db dyn Db, unit: Unit<'db>) -> &'db [Directive] {
    match unit {
        Unit::Diagram(diagram) => &parsed(db, diagram).tree.directives,
        Unit::File(file) => outer_directives(db, file),
    }
}

/// What a diagram is the behaviour of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Context {
    /// It has no `'@context`.
    Sketch,
    /// Its `'@context` names nothing, which is reported.
    Unresolved,
    Class(ClassId),
    /// The class as written, which may inherit the operation.
    Operation(ClassId, OperationId),
}

#[salsa::tracked(returns(copy))]
pub fn context<'db>(db: &'db dyn Db, diagram: Diagram<'db>) -> Context {
    match parsed(db, diagram).tree.directives_named("context").next() {
        Some(directive) => {
            resolve_context(&scope(db, diagram.file(db)), directive, &mut Sink::default())
        }
        None => Context::Sketch,
    }
}

fn resolve_context(classes: &dyn Classes, directive: &Directive, sink: &mut Sink) -> Context {
    let argument = &directive.argument;
    let (path, parameters) = match argument.text.split_once('(') {
        Some((path, rest)) => (path.trim_end(), Some(rest)),
        None => (argument.as_str(), None),
    };
    if path.is_empty() {
        sink.report(lacks_argument(directive, "'@context Class` or `'@context Class::operation"));
        return Context::Unresolved;
    }
    let split = path.rsplit_once("::").filter(|_| classes.class_named(path).is_none());
    let owner = slice_of(argument, split.map_or(path, |(owner, _)| owner.trim()));
    let Some(class) = resolve_class(classes, &owner, sink) else { return Context::Unresolved };
    let Some((_, name)) = split else { return Context::Class(class) };
    let arity = parameters.map(crate::names::count_parameters);
    resolve_operation(classes, class, &slice_of(argument, name.trim()), arity, sink)
        .map_or(Context::Unresolved, |operation| Context::Operation(class, operation))
}

/// An `'@allow code reason`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Allowance {
    /// A diagnostic's code or a criterion's name.
    pub code: Name,
    pub reason: Name,
}

/// The tags of the `'@req` lines among `directives`, which come from the tree's `directives_before`.
pub fn requirements(directives: &[Directive]) -> Vec<Name> {
    let lines = directives.iter().filter(|directive| is(directive, "req"));
    let tags = lines.flat_map(|directive| directive.argument.text.split([',', ' ', '\t']));
    tags.filter(|tag| !tag.is_empty()).map(Name::new).collect()
}

/// The `'@allow` lines among `directives`, which come from the tree's `directives_before`.
pub fn allowances(directives: &[Directive]) -> Vec<Allowance> {
    let read = |directive: &Directive| {
        let text = directive.argument.as_str();
        let (code, reason) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        Allowance { code: code.into(), reason: reason.trim_start().into() }
    };
    directives.iter().filter(|directive| is(directive, "allow")).map(read).collect()
}

/// Whether an `'@allow` for the diagnostic's code stands before its line, or before the note or
/// declaration that holds it.
pub(crate) fn is_allowed<'db>(db: &'db dyn Db, diagram: Diagram<'db>, found: &Diagnostic) -> bool {
    let parsed = parsed(db, diagram);
    let (tree, start) = (&parsed.tree, found.range.start());
    if tree.directives.is_empty() {
        return false;
    }
    let before = parsed.text.get(..start.into()).unwrap_or_default();
    let line = &before[before.rfind(['\n', '\r']).map_or(0, |index| index + 1)..];
    let line = TextRange::empty(start - crate::TextSize::of(line.trim_start()));
    let entities = match &tree.body {
        oclave_syntax::diagram::Body::Class(structure) => &structure.entities[..],
        _ => &[],
    };
    let note = tree.notes[..tree.notes.partition_point(|it| it.range.start() <= start)].last();
    let entity = entities[..entities.partition_point(|it| it.range.start() <= start)].last();
    let holders = [note.map(|note| note.range), entity.map(|entity| entity.range)];
    let holders = holders.into_iter().flatten().filter(|range| range.contains(start));
    holders
        .chain([line])
        .flat_map(|statement| allowances(tree.directives_before(statement)))
        .any(|allowance| allowance.code == found.code.name())
}

/// An `'@import`, or the `import` of an `.ocl` file.
pub struct Import {
    pub path: Text,
    pub file: SourceFile,
}

/// For `Unit::File`, those that stand outside every diagram.
pub fn imports<'db>(db: &'db dyn Db, unit: Unit<'db>) -> Vec<Import> {
    let lines = directives(db, unit).iter().filter(|directive| is(directive, "import"));
    let paths =
        lines.map(|line| slice_of(&line.argument, line.argument.text.trim_matches(['"', '\''])));
    let occurrences = match unit {
        Unit::File(_) => &passages(db, unit).all[..],
        Unit::Diagram(_) => &[],
    };
    let paths = paths.chain(occurrences.iter().flat_map(|occurrence| {
        let text = occurrence.passage.text(db);
        let imports =
            text.contains("import").then(|| &document(db, occurrence.passage).tree.imports);
        let path =
            |it: &ocl::Import| Text { text: it.path.clone(), range: it.range + occurrence.offset };
        imports.into_iter().flatten().map(path)
    }));
    let import = |path: Text| {
        let file = crate::location::written_in(db, unit, path.range).neighbour(db, &path.text);
        Import { path, file }
    };
    paths.filter(|path| !path.text.is_empty()).map(import).collect()
}

pub(crate) fn check_directives<'db>(db: &'db dyn Db, unit: Unit<'db>, sink: &mut Sink) {
    let mut has_context = false;
    for directive in directives(db, unit) {
        if !is_known(directive) {
            sink.diagnostics.extend(unknown(directive));
        } else if is(directive, "context") {
            if has_context || matches!(unit, Unit::File(_)) {
                sink.report(misplaced_context(directive));
            } else {
                resolve_context(&scope(db, unit.file(db)), directive, sink);
            }
            has_context = true;
        } else if directive.argument.text.is_empty() {
            let forms = [("import", "'@import FILE"), ("req", "'@req TAG")];
            let form = forms.iter().find(|(word, _)| is(directive, word));
            sink.report(lacks_argument(directive, form.map_or("'@allow CODE reason", |it| it.1)));
        }
    }
    for Import { path, file } in imports(db, unit) {
        sink.diagnostics.extend(
            unread(db, file, &path)
                .map(|found| Diagnostic { severity: crate::Severity::Error, ..found }),
        );
    }
}

/// A warning that says why the file that `path` names was not read.
pub(crate) fn unread(db: &dyn Db, file: SourceFile, path: &Text) -> Option<Diagnostic> {
    let name = &path.text;
    let (code, message, help) = match crate::database::obstacle(db, file).as_ref()? {
        Content::Text(_) => return None,
        Content::Missing => (
            Code::MissingFile,
            format!("there is no file `{name}`"),
            "Give a path from this file's folder, or from one of the `include-paths` in oclave.toml.",
        ),
        Content::Unreadable(reason) => (
            Code::MissingFile,
            format!("`{name}` cannot be read: {reason}"),
            "Check that it is a text file that you may read.",
        ),
        Content::Outside => (
            Code::OutsideProject,
            format!("`{name}` is outside the project, so it was not read"),
            "Add its folder to `include-paths` in oclave.toml.",
        ),
    };
    Some(Diagnostic::warning(code, path.range, message).with_help(help))
}

/// Comments such as `'@author` are common, so only a near miss of a directive is reported.
fn unknown(directive: &Directive) -> Option<Diagnostic> {
    let Text { text, range } = &directive.word;
    let lower = text.to_lowercase();
    let meant = WORDS
        .into_iter()
        .find(|word| lower.len() > 2 && strsim::osa_distance(word, &lower) == 1)?;
    let message = format!("`'@{text}` is not a directive, so it is read as a comment");
    let found = Diagnostic::warning(Code::UnknownDirective, *range, message);
    Some(suggest(found, *range, meant))
}

fn lacks_argument(directive: &Directive, form: &str) -> Diagnostic {
    let message = format!("`'@{}` needs an argument", directive.word.text);
    Diagnostic::error(Code::Syntax, directive.range, message).with_help(format!("Write `{form}`."))
}

fn misplaced_context(directive: &Directive) -> Diagnostic {
    Diagnostic::error(Code::Syntax, directive.range, "this `'@context` has no diagram of its own")
        .with_help("A diagram has one `'@context`, between its `@startuml` and `@enduml`.")
}
