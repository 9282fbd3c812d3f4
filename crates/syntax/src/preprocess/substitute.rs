//! Macros, and their use and that of variables in text.

use std::rc::Rc;

use super::Origin;
use super::builtins;
use super::machine::{Machine, Run, STEP, Stop, Variables, error};
use super::script::{Directive, Node, Word, one_line_result, variable_name};
use super::value::Value;
use crate::Name;
use crate::diagram::lex::{Cursor, is_word};
use crate::span::range_in;

pub(super) struct Macro {
    /// Each with its default.
    parameters: Vec<(Name, Option<Value>)>,
    /// Its arguments are text, not expressions.
    is_unquoted: bool,
    body: Body,
}

enum Body {
    /// `!define`.
    Text(String),
    Expression(String),
    Procedure(Rc<[Node]>),
    Function(Rc<[Node]>),
}

#[derive(Default)]
pub(super) struct Arguments {
    pub(super) positional: Vec<Value>,
    named: Variables,
}

impl Macro {
    /// The parameters' values, if `arguments` suit them.
    fn bind(&self, arguments: &Arguments) -> Option<Variables> {
        let mut positional = arguments.positional.iter();
        let bound = self.parameters.iter().map(|(name, default)| {
            let value =
                arguments.named.get(name).or_else(|| positional.next()).or(default.as_ref())?;
            Some((name.clone(), value.clone()))
        });
        bound.collect::<Option<Variables>>().filter(|_| positional.next().is_none())
    }
}

impl Machine<'_> {
    pub(super) fn define(&mut self, directive: &Directive) -> Run {
        let mut cursor = Cursor::new(&directive.argument);
        let Some(name) = variable_name(&mut cursor) else {
            return error("this definition has no name");
        };
        if directive.word == Word::Define && cursor.peek() != b'(' {
            let value = self.substitute(cursor.rest.trim_start())?;
            self.globals.insert(name.into(), value.into());
            return Ok(());
        }
        cursor.skip_space();
        let parameters = if cursor.eat("(") { self.parameters(&mut cursor)? } else { Vec::new() };
        let body = match (directive.word, one_line_result(&directive.argument)) {
            (Word::Define, _) => Body::Text(cursor.rest.trim_start().to_owned()),
            (Word::Function, Some(result)) => Body::Expression(result.to_owned()),
            (Word::Function, None) => Body::Function(directive.body.clone()),
            _ => Body::Procedure(directive.body.clone()),
        };
        let is_unquoted =
            directive.is_unquoted || matches!(directive.word, Word::Define | Word::DefineLong);
        let overloads = self.macros.entry(name.into()).or_default();
        overloads.retain(|other| other.parameters.len() != parameters.len());
        overloads.push(Rc::new(Macro { parameters, is_unquoted, body }));
        Ok(())
    }

    fn parameters(&mut self, cursor: &mut Cursor) -> Run<Vec<(Name, Option<Value>)>> {
        let mut parameters = Vec::new();
        loop {
            cursor.take_while(|it| it == ',' || it.is_whitespace());
            if cursor.eat(")") {
                return Ok(parameters);
            }
            let Some(name) = variable_name(cursor) else {
                return error("parameters have the form `($first, $second = 1)`");
            };
            cursor.skip_space();
            parameters.push((
                name.into(),
                if cursor.eat("=") { Some(self.expression(cursor)?) } else { None },
            ));
        }
    }

    /// Writes out a line of text, with its variables and calls replaced.
    pub(super) fn text_line(&mut self, line: &str, origin: Origin) -> Run {
        let at =
            |part: &str| Origin { range: range_in(line, part) + origin.range.start(), ..origin };
        let mut cursor = Cursor::new(line);
        let mut uses = Vec::new();
        while let Some(found) = self.next_use(line, &mut cursor)? {
            uses.push(found);
        }
        for (before, used, replacement) in uses {
            self.emit(before, at(before), true);
            self.emit(&replacement, at(used), false);
        }
        self.emit(cursor.rest, at(cursor.rest), true);
        if !line.ends_with(['\n', '\r']) {
            self.emit("\n", at(&line[line.len()..]), false);
        }
        Ok(())
    }

    /// `text` with its variables and calls replaced.
    pub(super) fn substitute(&mut self, text: &str) -> Run<String> {
        let mut cursor = Cursor::new(text);
        let mut result = String::new();
        while let Some((before, _, replacement)) = self.next_use(text, &mut cursor)? {
            result.extend([before, &replacement]);
        }
        Ok(result + cursor.rest)
    }

    /// Moves past the next variable or call in `text`. Gives what came before it, the use, and its replacement.
    fn next_use<'t>(
        &mut self,
        text: &'t str,
        cursor: &mut Cursor<'t>,
    ) -> Run<Option<(&'t str, &'t str, String)>> {
        if self.globals.is_empty() && self.macros.is_empty() && !cursor.rest.contains('%') {
            return Ok(None);
        }
        let mut ahead = *cursor;
        loop {
            ahead.take_while(|it| !(is_word(it) || it == '$' || it == '%'));
            if ahead.at_end() {
                return Ok(None);
            }
            // A name may follow the `\n` of a label directly.
            if ahead.peek() == b'n' && text[..text.len() - ahead.rest.len()].ends_with('\\') {
                ahead.take(1);
                continue;
            }
            let start = ahead;
            ahead.eat_any(&["$", "%"]);
            ahead.take_while(is_word);
            let name = ahead.since(start);
            let is_call = ahead.peek() == b'('
                && (self.macros.contains_key(name) || builtins::is_call(start.rest));
            let value = if is_call {
                Some(self.call(name, &mut ahead)?)
            } else {
                self.access(name, &mut ahead)?
            };
            if let Some(value) = value {
                let (mut before, used) = (start.since(*cursor), ahead.since(start));
                // `##` joins a variable to its neighbours.
                if !is_call {
                    before = before.strip_suffix("##").unwrap_or(before);
                    ahead.eat("##");
                }
                *cursor = ahead;
                return Ok(Some((before, used, value.to_string())));
            }
        }
    }

    /// Calls `name` with the arguments in brackets at `cursor`.
    pub(super) fn call(&mut self, name: &str, cursor: &mut Cursor) -> Run<Value> {
        let is_unquoted = self
            .macros
            .get(name)
            .is_some_and(|overloads| overloads.iter().any(|it| it.is_unquoted));
        let arguments = self.nested(|machine| machine.arguments(name, cursor, is_unquoted))?;
        self.invoke(name, arguments)
    }

    pub(super) fn invoke(&mut self, name: &str, arguments: Arguments) -> Run<Value> {
        let value = if name.starts_with('%') {
            self.builtin(name, &arguments.positional)?
        } else {
            self.apply(name, &arguments)?
        };
        self.counted(value)
    }

    fn apply(&mut self, name: &str, arguments: &Arguments) -> Run<Value> {
        let Some(overloads) = self.macros.get(name) else {
            return error(format!("there is no function `{name}`"));
        };
        let count = arguments.positional.len() + arguments.named.len();
        let suitable = overloads.iter().filter_map(|it| Some((it.clone(), it.bind(arguments)?)));
        let Some((chosen, locals)) = suitable.min_by_key(|(it, _)| it.parameters.len() != count)
        else {
            return error(format!(
                "no definition of `{name}` takes {count} argument{}",
                if count == 1 { "" } else { "s" }
            ));
        };
        self.spend(locals.values().map(|value| STEP / 10 + value.weight()).sum())?;
        self.locals.push(locals);
        self.captures.push(String::new());
        let result = self.nested(|machine| match &chosen.body {
            Body::Text(text) => Err(Stop::Return(
                machine.spend(text.len()).and_then(|()| machine.substitute(text))?.into(),
            )),
            Body::Expression(text) => {
                Err(Stop::Return(machine.spend(text.len()).and_then(|()| machine.evaluate(text))?))
            }
            Body::Procedure(nodes) | Body::Function(nodes) => machine.run(nodes),
        });
        self.locals.pop();
        let text = self.captures.pop().unwrap_or_default();
        match result {
            Err(Stop::Return(value)) => Ok(value),
            Err(stop) => Err(stop),
            Ok(()) if matches!(chosen.body, Body::Function(_)) => {
                error(format!("`{name}` ends without `!return`"))
            }
            Ok(()) => Ok(text.trim_end_matches(['\r', '\n']).into()),
        }
    }

    fn arguments(&mut self, name: &str, cursor: &mut Cursor, is_unquoted: bool) -> Run<Arguments> {
        let mut arguments = Arguments::default();
        cursor.take(1);
        cursor.skip_space();
        let mut is_last = cursor.eat(")");
        while !is_last {
            cursor.skip_space();
            let parameter = cursor.attempt(|cursor| self.parameter_name(name, cursor));
            let value = if is_unquoted {
                self.substitute(unquoted_argument(cursor))?.into()
            } else {
                self.expression(cursor)?
            };
            match parameter {
                Some(parameter) => _ = arguments.named.insert(parameter.into(), value),
                None => arguments.positional.push(value),
            }
            cursor.skip_space();
            is_last = cursor.eat(")");
            if !is_last && !cursor.eat(",") {
                return error(format!(
                    "the arguments of `{name}` need a `,` between them and a `)` after them"
                ));
            }
        }
        Ok(arguments)
    }

    /// The `$name =` before an argument.
    fn parameter_name<'t>(&self, called: &str, cursor: &mut Cursor<'t>) -> Option<&'t str> {
        let name = variable_name(cursor)?;
        cursor.skip_space();
        (cursor.eat("=") && cursor.peek() != b'=').then_some(())?;
        cursor.skip_space();
        let mut parameters = self.macros.get(called)?.iter().flat_map(|it| &it.parameters);
        parameters.any(|(parameter, _)| parameter == name).then_some(name)
    }
}

impl Arguments {
    pub(super) fn positional(values: &[Value]) -> Self {
        Arguments { positional: values.to_vec(), named: Variables::default() }
    }
}

/// A string, or else the text up to the next comma or closing bracket.
fn unquoted_argument<'t>(cursor: &mut Cursor<'t>) -> &'t str {
    super::expression::string(cursor).unwrap_or_else(|| {
        let mut depth = 0;
        let text = cursor.take_while(|it| {
            depth += i32::from(it == '(') - i32::from(it == ')');
            depth > 0 || depth == 0 && it != ','
        });
        text.trim()
    })
}
