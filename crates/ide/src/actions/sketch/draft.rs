//! The classes that a sketch's labels imply, and the edits that make the labels fit them.

use heck::ToLowerCamelCase;
use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use oclave_model::ir::Classes;
use oclave_model::{Edit, TextRange, TextSize};
use oclave_syntax::markup::plain;
use oclave_syntax::ocl::{Expression, ExpressionKind, parse_expression, quote_name};
use oclave_syntax::suite::quote_words;

use crate::actions::guess::{type_of_literal, type_of_name};
use crate::text::{is_identifier, range_of};

/// Ranges are in the diagram's text.
pub(super) struct Draft<'a> {
    pub(super) text: &'a str,
    pub(super) edits: Vec<Edit>,
    classes: IndexMap<String, Class>,
}

#[derive(Default)]
pub(super) struct Class {
    attributes: IndexMap<String, &'static str>,
    pub(super) operations: IndexMap<String, Operation>,
    /// The classes that it sends to.
    pub(super) links: IndexSet<String>,
    /// Its parameters and variables, which need no attribute.
    pub(super) known: IndexSet<String>,
}

#[derive(Default)]
pub(super) struct Operation {
    parameters: Vec<(String, &'static str)>,
    pub(super) result: Option<&'static str>,
}

impl<'a> Draft<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { text, edits: Vec::new(), classes: IndexMap::new() }
    }

    pub(super) fn class(&mut self, name: &str) -> &mut Class {
        self.classes.entry(name.into()).or_default()
    }

    pub(super) fn replace(&mut self, range: TextRange, text: String) {
        self.edits.push(Edit { range, text });
    }

    pub(super) fn operation(
        &mut self,
        class: &str,
        name: &str,
        parameters: Vec<(String, &'static str)>,
    ) {
        let class = self.class(class);
        class.known.extend(parameters.iter().map(|(name, _)| name.clone()));
        class.operations.entry(name.into()).or_insert(Operation { parameters, result: None });
    }

    fn expression(&self, range: TextRange) -> Option<Expression> {
        let parsed = parse_expression(&self.text[range], range.start());
        Some(parsed.tree).filter(|tree| parsed.errors.is_empty() && is_simple(tree, true))
    }

    /// Makes the label a call, and gives its operation's name. A sender must have the arguments.
    pub(super) fn call(
        &mut self,
        sender: Option<&str>,
        receiver: &str,
        label: TextRange,
    ) -> String {
        let (text, tree) = (self.text, self.expression(label));
        let Some(call) = tree.as_ref().and_then(Expression::as_call) else {
            let name = plain(&text[label]).to_lower_camel_case();
            let is_name = is_identifier(&name) && quote_name(&name) == name;
            let name = if is_name { name } else { format!("on_{name}") };
            self.replace(label, format!("{name}()"));
            self.operation(receiver, &name, Vec::new());
            return name;
        };
        let mut parameters = Vec::new();
        for (argument, number) in call.arguments.iter().zip(1..) {
            sender.into_iter().for_each(|sender| self.declare_names(sender, argument));
            parameters.push(match argument.as_name() {
                Some(name) => (name.text.to_string(), type_of_name(text, &name.text)),
                None => {
                    let ty = type_of_literal(&text[argument.range]).unwrap_or("Integer");
                    (format!("value{number}"), ty)
                }
            });
        }
        self.operation(receiver, &call.operation.text, parameters);
        call.operation.text.to_string()
    }

    /// An assignment, or else a call.
    pub(super) fn action(&mut self, class: &str, label: TextRange) {
        let text = self.text;
        let sides = text[label].split_once(":=").and_then(|(left, right)| {
            Some([self.expression(range_of(text, left))?, self.expression(range_of(text, right))?])
        });
        match sides {
            Some(sides) => sides.iter().for_each(|side| self.declare_names(class, side)),
            None => drop(self.call(Some(class), class, label)),
        }
    }

    /// A comparison stays, and anything else becomes a choice of the environment.
    pub(super) fn guard(&mut self, class: &str, guard: TextRange) {
        let words = self.text[guard].trim_matches(['[', ']', ' ']);
        let range = range_of(self.text, words);
        let tree = self.expression(range).filter(|_| words.contains(['=', '<', '>']));
        match tree.filter(|tree| tree.as_call().is_none()) {
            Some(tree) => self.declare_names(class, &tree),
            None if words.is_empty() || words.starts_with('"') || words == "else" => {}
            None => self.replace(range, quote_words(&plain(words))),
        }
    }

    fn declare_names(&mut self, class: &str, tree: &Expression) {
        let text = self.text;
        if let Some(name) = tree.as_name().map(|name| name.text.to_string())
            && !self.class(class).known.contains(&name)
        {
            let ty = type_of_name(text, &name);
            self.class(class).attributes.insert(name, ty);
        }
        tree.kind.for_each_child(&mut |child| self.declare_names(class, child));
    }

    /// The lines of a class diagram. Classes that exist are left to their authors.
    pub(super) fn declarations(&self, existing: &dyn Classes) -> String {
        let new = || self.classes.iter().filter(|(name, _)| existing.class_named(name).is_none());
        let mut lines = Vec::new();
        for (name, class) in new() {
            lines.push(format!("class {name} {{"));
            lines.extend(class.attributes.iter().map(|(name, ty)| format!("  {name} : {ty}")));
            for (name, Operation { parameters, result }) in &class.operations {
                let parameters =
                    parameters.iter().map(|(name, ty)| format!("{name} : {ty}")).join(", ");
                let result = result.map(|ty| format!(" : {ty}")).unwrap_or_default();
                lines.push(format!("  {name}({parameters}){result}"));
            }
            lines.push("}".into());
        }
        for (name, class) in new() {
            lines.extend(class.links.iter().map(|target| format!("{name} --> {target}")));
        }
        lines.join("\n")
    }
}

/// Names, literals and operators, and perhaps one call of those around it all.
fn is_simple(tree: &Expression, may_be_call: bool) -> bool {
    let mut are_simple = true;
    tree.kind.for_each_child(&mut |child| are_simple &= is_simple(child, false));
    are_simple
        && match &*tree.kind {
            ExpressionKind::Literal(_)
            | ExpressionKind::Unary(..)
            | ExpressionKind::Binary { .. } => true,
            _ => {
                let is_call = tree.as_call().is_some_and(|call| call.receiver.is_none());
                tree.as_name().is_some() || may_be_call && is_call
            }
        }
}

/// The part of a message's label after its number and guard.
pub(super) fn without_prefix(text: &str, label: TextRange) -> TextRange {
    let rest = oclave_syntax::ocl::split_prefix(&text[label], label.start()).rest;
    if rest.len() > TextSize::new(0) { rest } else { label }
}
