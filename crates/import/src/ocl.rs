//! USE's dialect of OCL to the standard.

use oclave_syntax::ocl::{
    BinaryOperator, Expression, ExpressionKind, Feature, Literal, Source, parse_expression,
};
use oclave_syntax::{TextRange, TextSize};

use crate::Note;
use crate::specification::Specification;

pub(crate) fn translate_clauses(specification: &mut Specification, notes: &mut Vec<Note>) {
    let mut clauses = std::mem::take(&mut specification.clauses);
    for clause in &mut clauses {
        let mut translator = Translator::new(&clause.text, specification);
        let translated = translator.finish();
        if translator.mixes_or_and_xor {
            let message = "this mixes `or` and `xor` without brackets: USE applies `xor` first, and standard OCL `or`".into();
            notes.push(Note { script: None, line: clause.line, message });
        }
        let optional = translator.optional;
        specification.optional.extend(optional);
        clause.text = translated;
    }
    specification.clauses = clauses;
}

pub(crate) fn translate(text: &str, specification: &Specification) -> String {
    Translator::new(text, specification).finish()
}

struct Translator<'a> {
    text: &'a str,
    specification: &'a Specification,
    /// The text so far, and how much of the original it stands for.
    output: String,
    copied: TextSize,
    /// The properties that are tested for being undefined.
    optional: Vec<String>,
    mixes_or_and_xor: bool,
}

fn is_undefined(tree: &Expression) -> bool {
    match &*tree.kind {
        ExpressionKind::Feature(Feature { source: Source::Implicit, name, .. }) => {
            matches!(&*name.text, "Undefined" | "oclUndefined")
        }
        kind => *kind == ExpressionKind::Literal(Literal::Null),
    }
}

impl<'a> Translator<'a> {
    fn new(text: &'a str, specification: &'a Specification) -> Self {
        Self {
            text,
            specification,
            output: String::new(),
            copied: 0.into(),
            optional: Vec::new(),
            mixes_or_and_xor: false,
        }
    }

    fn finish(&mut self) -> String {
        let tree = parse_expression(self.text, 0.into()).tree;
        if !tree.is_broken() {
            self.visit(&tree);
        }
        std::mem::take(&mut self.output) + &self.text[self.copied.into()..]
    }

    /// Ranges must come from left to right.
    fn replace(&mut self, start: TextSize, end: TextSize, text: &str) {
        self.output.push_str(&self.text[TextRange::new(self.copied, start)]);
        self.output.push_str(text);
        self.copied = end;
    }

    fn visit(&mut self, tree: &Expression) {
        match &*tree.kind {
            _ if is_undefined(tree) => {
                return self.replace(tree.range.start(), tree.range.end(), "null");
            }
            ExpressionKind::Feature(feature) if self.feature(feature, tree.range) => return,
            ExpressionKind::Binary { operator: BinaryOperator::Xor, left, right } => {
                self.mixes_or_and_xor |=
                    [left, right].into_iter().any(|side| self.is_bare_or(side));
            }
            ExpressionKind::Binary { right, left, .. } if is_undefined(right) => {
                self.may_be_null(left)
            }
            _ => {}
        }
        tree.kind.for_each_child(&mut |child| self.visit(child));
    }

    fn is_bare_or(&self, tree: &Expression) -> bool {
        matches!(&*tree.kind, ExpressionKind::Binary { operator: BinaryOperator::Or, left, .. } if left.range.start() == tree.range.start())
    }

    fn may_be_null(&mut self, tree: &Expression) {
        if let ExpressionKind::Feature(feature) = &*tree.kind {
            self.optional.push(feature.name.text.to_string());
        }
    }

    /// Returns whether the feature is one of USE's own.
    fn feature(&mut self, feature: &Feature, range: TextRange) -> bool {
        let (start, end) = (range.start(), range.end());
        match (
            &feature.source,
            &*feature.name.text,
            feature.arguments.as_deref().unwrap_or_default(),
        ) {
            (
                Source::Dot(source) | Source::Arrow(source),
                name @ ("isDefined" | "isUndefined" | "oclIsUndefined"),
                [],
            ) => {
                let (open, close) = if name == "isDefined" { ("(not ", ")") } else { ("", "") };
                let selector = if matches!(feature.source, Source::Dot(_)) { "." } else { "->" };
                self.may_be_null(source);
                self.replace(start, source.range.start(), open);
                self.visit(source);
                self.replace(
                    source.range.end(),
                    end,
                    &format!("{selector}oclIsUndefined(){close}"),
                );
            }
            (Source::Implicit, "isUndefined", []) => self.replace(start, end, "oclIsUndefined()"),
            (Source::Implicit, "isDefined", []) => {
                self.replace(start, end, "(not oclIsUndefined())")
            }
            (Source::Implicit, "oclEmpty", [type_name]) => {
                self.replace(start, end, &format!("{}{{}}", &self.text[type_name.range]))
            }
            (Source::Implicit, name, arguments @ [_, ..])
                if let Some(parameters) = self.specification.constructors.get(name)
                    && parameters.len() == arguments.len() =>
            {
                let (mut from, mut before) = (start, format!("{name}{{"));
                for (parameter, argument) in parameters.iter().zip(arguments) {
                    let is_loose = matches!(
                        *argument.kind,
                        ExpressionKind::Binary { .. } | ExpressionKind::Let { .. }
                    );
                    let (open, close) = if is_loose { ("(", ")") } else { ("", "") };
                    self.replace(
                        from,
                        argument.range.start(),
                        &format!("{before}{parameter} = {open}"),
                    );
                    self.visit(argument);
                    (from, before) = (argument.range.end(), format!("{close}, "));
                }
                self.replace(from, end, &before.replace(", ", "}"));
            }
            _ => return false,
        }
        true
    }
}
