//! What each lifeline knows, and the checking of OCL against that.

use std::cell::RefCell;

use oclave_model::check::{Environment, Named, check_expression};
use oclave_model::ir::{Classes, Declared, Expr, Type, Variable};
use oclave_model::{Code, Diagnostic, Name, Sink, Symbol};
use oclave_syntax::ocl::{Expression, Identifier};

use super::Lowering;
use super::cast::Who;
use super::cursor::{Cursor, Known};
use super::script::Send;

impl Lowering<'_> {
    /// The lifeline that reads a guard: the one that sends next, or else the one in control.
    pub(super) fn reader(&self, cursor: &Cursor, sender: Option<Who>) -> Who {
        let in_control = cursor.stack.last().map(|activation| activation.receiver);
        sender.filter(|&sender| !self.is_outside(sender)).or(in_control).unwrap_or(self.subject)
    }

    pub(super) fn has_control(&self, cursor: &Cursor, who: Who) -> bool {
        self.is_outside(who) || cursor.informed.contains(&who)
    }

    pub(super) fn check_control(&mut self, cursor: &mut Cursor, send: &Send) {
        if self.has_control(cursor, send.from) {
            return;
        }
        let message = format!(
            "control jumps to `{}`, which has received no message",
            self.cast[send.from].words
        );
        let found =
            Diagnostic::new(self.source.severity(), Code::SequenceNumbering, send.range, message);
        self.report(found.with_help("Send it a message first, or change the sender or the order."));
        self.excuse(cursor, send.from);
    }

    /// Keeps the error just reported about `who` from causing more.
    pub(super) fn excuse(&mut self, cursor: &mut Cursor, who: Who) {
        cursor.informed.insert(who);
        self.excused.insert(who);
    }

    pub(super) fn expression(
        &mut self,
        cursor: &mut Cursor,
        reader: Who,
        written: &Expression,
        expected: Option<&Type>,
    ) -> Expr {
        let classes = self.source.classes;
        self.read_as(cursor, reader, std::slice::from_ref(written), |environment, sink| {
            check_expression(written, environment, expected, classes, sink)
        })
    }

    /// Runs `check` with what `reader` knows of the names in `written`.
    pub(super) fn read_as<T>(
        &mut self,
        cursor: &mut Cursor,
        reader: Who,
        written: &[Expression],
        check: impl FnOnce(&Environment<'_>, &mut Sink) -> T,
    ) -> T {
        let this = self.object_of(reader).map(|object| self.builder.read(&object));
        let class = this.as_ref().and_then(|this| this.ty.class());
        let mut names = Vec::new();
        written.iter().for_each(|expression| lone_names(expression, &mut names));
        names.retain(|name| {
            let is_property = class.is_some_and(|class| {
                self.source.classes.property_named(class, &name.text).is_some()
            });
            !is_property || cursor.known.contains_key(&(reader, name.text.clone()))
        });
        names.iter().for_each(|name| self.look_for_lifeline(cursor, reader, name));

        let named = |name: &Name| match cursor.known.get(&(reader, name.clone()))? {
            Known::Always(variable) => Some(Named {
                name: name.clone(),
                value: self.builder.read(variable),
                symbol: self.symbols.get(&variable.slot).copied(),
            }),
            Known::Except(_) => None,
        };
        let variables = match names.iter().map(|name| named(&name.text)).collect::<Option<Vec<_>>>()
        {
            Some(variables) => variables,
            // A name may be misspelt, and any other could be the suggestion.
            None => {
                let mut all: Vec<_> = cursor
                    .known
                    .keys()
                    .filter(|(who, _)| *who == reader)
                    .filter_map(|(_, name)| named(name))
                    .collect();
                all.sort_by(|one, other| one.name.cmp(&other.name));
                all
            }
        };
        let is_excused =
            self.excused.contains(&reader) || this.is_none() && !self.is_outside(reader);
        let missing = RefCell::new(Vec::new());
        let fallback = |name: &Identifier, _: &mut Sink| {
            missing.borrow_mut().push(name.clone());
            is_excused.then_some(Expr::ERROR)
        };
        let environment = Environment {
            this,
            class,
            variables: &variables,
            allows_pre: false,
            fallback: Some(&fallback),
        };
        let result = check(&environment, &mut self.builder.sink);
        missing.into_inner().into_iter().for_each(|name| self.note_unknown(cursor, reader, name));
        result
    }

    /// `depth` tells apart the parameters of calls that are in progress at once.
    pub(super) fn slot(
        &mut self,
        (who, name): (Who, &Name),
        declared: Declared,
        depth: usize,
        symbol: Symbol,
    ) -> Variable {
        let key = (who, name.clone(), declared.ty.clone(), depth);
        let variable = self
            .slots
            .entry(key)
            .or_insert_with(|| self.builder.variable(name.clone(), declared))
            .clone();
        let first = *self.symbols.entry(variable.slot).or_insert(symbol);
        self.builder.sink.ties.extend((first != symbol).then_some([first, symbol]));
        variable
    }

    /// The variable for a name that `who` comes to know where `name` is written.
    pub(super) fn declare(&mut self, who: Who, name: &Identifier, ty: Type) -> Variable {
        let variable =
            self.slot((who, &name.text), Declared::plain(ty), 0, Symbol::Local(name.range));
        self.builder.sink.refer(name.range, self.symbols[&variable.slot]);
        variable
    }

    /// The variable that `name := value` writes, which `who` knows from then on.
    pub(super) fn learn(
        &mut self,
        cursor: &mut Cursor,
        who: Who,
        name: &Identifier,
        ty: Type,
    ) -> Variable {
        let key = (who, name.text.clone());
        if let Some(Known::Always(variable)) = cursor.known.get(&key)
            && oclave_model::check::conforms(
                &ty,
                &self.builder.read(variable).ty,
                self.source.classes,
            )
        {
            self.symbols
                .get(&variable.slot)
                .into_iter()
                .for_each(|&symbol| self.builder.sink.refer(name.range, symbol));
            return variable.clone();
        }
        let variable = self.declare(who, name, ty);
        cursor.known.insert(key, Known::Always(variable.clone()));
        variable
    }
}

fn lone_names<'e>(expression: &'e Expression, names: &mut Vec<&'e Identifier>) {
    names.extend(expression.as_name().filter(|name| name.text != "self"));
    expression.kind.for_each_child(&mut |child| lone_names(child, names));
}
