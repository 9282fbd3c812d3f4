//! Checks the clauses of one binding.

use oclave_syntax::diagram::Text;
use oclave_syntax::ocl::{self, ClauseKind, Definition, Expression, Identifier, Subject};

use super::signature::SignatureCheck;
use super::{Binding, Member, Source, Target, document};
use crate::check::frame::check_modifies;
use crate::check::{Environment, Named, check_expression};
use crate::ir::{ClassId, Classes, Clause, Expr, Operation, OperationId, PropertyId, Type};
use crate::value::check_value;
use crate::{Code, Db, Diagnostic, Scope, Severity, Sink, Symbol, TextRange, TextSize};

/// Ranges are relative to the binding's text.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Checked {
    pub(crate) items: Vec<Item>,
    pub(crate) sink: Sink,
    /// The classes of the contexts that have an error.
    pub(crate) faulty: Vec<ClassId>,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Item {
    pub(crate) class: ClassId,
    pub(crate) range: TextRange,
    pub(crate) keyword: TextRange,
    pub(crate) statement: Statement,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) enum Statement {
    Invariant(Clause),
    Partition(Clause),
    Derivation(PropertyId, Expr),
    Default(PropertyId, Expr),
    Precondition(OperationId, Clause),
    Postcondition(OperationId, Clause),
    Body(OperationId, Expr),
    Modifies(OperationId, Vec<Expr>),
}

#[salsa::tracked]
pub(crate) fn checked<'db>(db: &'db dyn Db, binding: Binding<'db>) -> Checked {
    let classes = Scope::new(db, binding.sources(db));
    let mut reader = Reader { classes: &classes, checked: Checked::default() };
    let targets = binding.targets(db);
    match binding.source(db) {
        Source::Passage { passage, .. } => {
            let document = document(db, *passage);
            reader.report_syntax(passage.text(db), document, targets);
            for (context, target) in document.tree.contexts.iter().zip(targets) {
                target.iter().for_each(|&target| reader.context(passage.text(db), context, target));
            }
        }
        Source::Default { text, is_derivation, .. } => {
            targets
                .iter()
                .flatten()
                .for_each(|&target| reader.default(text, target, *is_derivation));
        }
    }
    let mut checked = reader.checked;
    if !binding.is_typed(db) && (checked.items.is_empty() || has_error(&checked.sink.diagnostics)) {
        // In a sketch it is prose, unless it is plainly meant as an operation's contract.
        let is_contract = checked.items.iter().any(|item| {
            matches!(item.statement, Statement::Precondition(..) | Statement::Postcondition(..))
        });
        let diagnostics = if is_contract { checked.sink.diagnostics } else { Vec::new() };
        checked = Checked { sink: Sink { diagnostics, ..Sink::default() }, ..Checked::default() };
    }
    checked.items.shrink_to_fit();
    checked
}

fn has_error(diagnostics: &[Diagnostic]) -> bool {
    diagnostics.iter().any(|found| found.severity == Severity::Error)
}

struct Reader<'a> {
    classes: &'a dyn Classes,
    checked: Checked,
}

/// Where a clause stands.
#[derive(Clone, Copy)]
struct Setting<'a> {
    target: Target,
    /// The `a` of `context a : Account`.
    variable: Option<&'a Identifier>,
}

impl Reader<'_> {
    fn report_syntax(
        &mut self,
        text: &str,
        document: &ocl::Parsed<ocl::Document>,
        targets: &[Option<Target>],
    ) {
        let sink = &mut self.checked.sink;
        sink.diagnostics.extend(document.errors.iter().map(Diagnostic::from));
        sink.diagnostics
            .extend(document.tree.dropped_lines.iter().map(|&quote| dropped_line(text, quote)));
        // An error belongs to the last context that starts before it.
        let start = |context: &ocl::Context| {
            context.header.as_ref().map_or(TextSize::new(0), |it| it.class.range().start())
        };
        for error in &document.errors {
            let index = document
                .tree
                .contexts
                .partition_point(|context| start(context) <= error.range.start());
            let target = targets.get(index.saturating_sub(1)).copied().flatten();
            self.checked.faulty.extend(target.map(|target| target.class));
        }
    }

    fn context(&mut self, text: &str, context: &ocl::Context, target: Target) {
        let reported = self.checked.sink.diagnostics.len();
        let mut setting = Setting { target, variable: None };
        if let Some(header) = &context.header {
            SignatureCheck { classes: self.classes, text, sink: &mut self.checked.sink }
                .header(header, target.member);
            if let Subject::Class { variable: Some(variable) } = &header.subject {
                self.checked.sink.refer(variable.range, Symbol::Local(variable.range));
                setting.variable = Some(variable);
            }
        }
        for clause in &context.clauses {
            let statement = self.clause(setting, clause);
            let (class, range, keyword) = (target.class, clause.range, clause.keyword);
            self.checked.items.extend(statement.map(|statement| Item {
                class,
                range,
                keyword,
                statement,
            }));
        }
        if has_error(&self.checked.sink.diagnostics[reported..]) {
            self.checked.faulty.push(target.class);
        }
    }

    fn clause(&mut self, setting: Setting, clause: &ocl::Clause) -> Option<Statement> {
        let named =
            |expr| Clause { name: clause.name.as_ref().map(|name| name.text.clone()), expr };
        let operation = |id| self.classes.operation(id);
        Some(match (&clause.kind, setting.target.member) {
            (ClauseKind::Invariant(tree), _) => {
                Statement::Invariant(named(self.in_class(setting, tree, false, &Type::Boolean)))
            }
            (ClauseKind::Partition(tree), _) => {
                Statement::Partition(named(self.in_class(setting, tree, false, &Type::Boolean)))
            }
            (ClauseKind::Definition(definition), _) => self.definition(setting, definition)?,
            (ClauseKind::Derive(tree), Member::Property(id)) => {
                Statement::Derivation(id, self.value(setting, tree, id))
            }
            (ClauseKind::Init(tree), Member::Property(id)) => {
                Statement::Default(id, self.value(setting, tree, id))
            }
            (ClauseKind::Precondition(tree), Member::Operation(id)) => Statement::Precondition(
                id,
                named(self.in_operation(operation(id), tree, false, Some(&Type::Boolean))),
            ),
            (ClauseKind::Postcondition(tree), Member::Operation(id)) => Statement::Postcondition(
                id,
                named(self.in_operation(operation(id), tree, true, Some(&Type::Boolean))),
            ),
            (ClauseKind::Body(tree), Member::Operation(id)) => {
                self.body(operation(id), tree, clause.keyword)?
            }
            (ClauseKind::Modifies(trees), Member::Operation(id)) => {
                let operation = operation(id);
                Statement::Modifies(
                    id,
                    trees.iter().map(|tree| self.modified(operation, tree)).collect(),
                )
            }
            (kind, _) => {
                self.checked.sink.report(misplaced(kind, clause.keyword));
                return None;
            }
        })
    }

    fn in_class(
        &mut self,
        setting: Setting,
        tree: &Expression,
        is_static: bool,
        expected: &Type,
    ) -> Expr {
        let class = setting.target.class;
        let variable = setting.variable.filter(|_| !is_static).map(|it| Named {
            name: it.text.clone(),
            value: Expr::variable(0, "self", Type::Object(class)),
            symbol: Some(Symbol::Local(it.range)),
        });
        let environment = Environment {
            variables: variable.as_slice(),
            ..Environment::of_class(class, is_static)
        };
        check_expression(tree, &environment, Some(expected), self.classes, &mut self.checked.sink)
    }

    fn value(&mut self, setting: Setting, tree: &Expression, id: PropertyId) -> Expr {
        let property = self.classes.property(id);
        self.in_class(setting, tree, property.is_static, &property.declared.ty)
    }

    fn in_operation(
        &mut self,
        operation: &Operation,
        tree: &Expression,
        is_after: bool,
        expected: Option<&Type>,
    ) -> Expr {
        let variables = Named::of_operation(operation, is_after);
        let around = Environment::of_class(operation.id.class, operation.is_static);
        let environment = Environment { variables: &variables, allows_pre: is_after, ..around };
        check_expression(tree, &environment, expected, self.classes, &mut self.checked.sink)
    }

    fn body(
        &mut self,
        operation: &Operation,
        tree: &Expression,
        keyword: TextRange,
    ) -> Option<Statement> {
        let Some(result) = &operation.result else {
            let message = format!("`{}` has no result for `body:` to give", operation.name);
            let found = Diagnostic::error(Code::TypeMismatch, keyword, message);
            self.checked
                .sink
                .report(found.with_help("Declare its result type in the class, or write `post:`."));
            return None;
        };
        Some(Statement::Body(
            operation.id,
            self.in_operation(operation, tree, false, Some(&result.ty)),
        ))
    }

    fn modified(&mut self, operation: &Operation, tree: &Expression) -> Expr {
        let item = self.in_operation(operation, tree, false, None);
        check_modifies(&item, tree.range, self.classes, &mut self.checked.sink);
        item
    }

    /// The schema has added the feature, or reported why not.
    fn definition(&mut self, setting: Setting, definition: &Definition) -> Option<Statement> {
        let (class, name) = (self.classes.class(setting.target.class), &definition.name.text);
        let Some(parameters) = &definition.parameters else {
            let id = self.classes.property_named(class.id, name).filter(|it| it.is_derived)?.id;
            return Some(Statement::Derivation(id, self.value(setting, &definition.value, id)));
        };
        let is_defined = |it: &&Operation| {
            it.name == *name && it.parameters.len() == parameters.len() && it.is_query
        };
        self.body(
            class.operations.iter().find(is_defined)?,
            &definition.value,
            definition.name.range,
        )
    }

    fn default(&mut self, text: &str, target: Target, is_derivation: bool) {
        let Member::Property(id) = target.member else { return };
        let (property, range) = (self.classes.property(id), TextRange::up_to(TextSize::of(text)));
        let (ty, written) = (&property.declared.ty, Text { text: text.into(), range });
        let value = check_value(&written, ty, &mut self.checked.sink, |tree, sink| {
            let environment = Environment::of_class(target.class, property.is_static);
            check_expression(tree, &environment, Some(ty), self.classes, sink)
        });
        let found = &mut self.checked.sink.diagnostics;
        let is_opaque = matches!(property.declared.ty, Type::Opaque(_));
        if !is_derivation
            && has_error(found)
            && (is_opaque || found.iter().any(|it| it.code == Code::Syntax))
        {
            // Defaults such as `new ArrayList<>()` are code, and say nothing that the model needs.
            *found = Vec::from_iter((!is_opaque).then(|| not_ocl(range)));
            return;
        }
        self.checked.faulty.extend(has_error(found).then_some(target.class));
        let statement = if is_derivation {
            Statement::Derivation(id, value)
        } else {
            Statement::Default(id, value)
        };
        self.checked.items.push(Item { class: target.class, range, keyword: range, statement });
    }
}

/// `quote` opens a string at the start of a line.
fn dropped_line(text: &str, quote: TextRange) -> Diagnostic {
    let mut is_escaped = false;
    let length = text[quote.end().into()..].find(|letter| {
        let is_end = letter == '\'' && !is_escaped;
        is_escaped = letter == '\\' && !is_escaped;
        is_end
    });
    let string = TextRange::at(quote.start(), TextSize::new(length.map_or(1, |it| it as u32 + 2)));
    Diagnostic::warning(
        Code::IgnoredText,
        string,
        "PlantUML takes this line for a comment, and does not draw it",
    )
    .with_help("Start the line with something other than `'`.")
    .with_fix("Put the string in brackets", string, format!("({})", &text[string]))
}

fn not_ocl(range: TextRange) -> Diagnostic {
    Diagnostic::warning(Code::IgnoredText, range, "this default is not OCL, so it is ignored")
        .with_help("Write it as an OCL expression, such as `0`, `'text'` or `Sequence{}`.")
}

fn misplaced(kind: &ClauseKind, keyword: TextRange) -> Diagnostic {
    let (subject, header) = match kind {
        ClauseKind::Derive(_) | ClauseKind::Init(_) => {
            ("an attribute or role", "Class::name : Type")
        }
        _ => ("an operation", "Class::operation(…)"),
    };
    Diagnostic::error(
        Code::Syntax,
        keyword,
        format!("this clause is about {subject}, and its context names none"),
    )
    .with_help(format!("Write `context {header}` above it."))
}
