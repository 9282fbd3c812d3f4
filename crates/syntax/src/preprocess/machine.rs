//! Runs a script's directives and collects its text.

use std::borrow::Cow;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::map::{ExpansionMap, Segment};
use super::script::{self, Directive, Node, NodeKind, Word, variable_name};
use super::substitute::Macro;
use super::value::{Json, Value};
use super::{Expanded, Includes, Origin, SourceId};
use crate::diagram::lex::Cursor;
use crate::span::range;
use crate::{Name, SyntaxError, TextRange};

/// Calls, blocks, includes and brackets nest at most this deep, all counted together.
const MAX_DEPTH: usize = 200;
/// The work that expansion may do beyond copying the diagram, counted in bytes read and made.
const MAX_WORK: usize = 16 << 20;
/// What running a line or making a call counts for, besides its bytes.
pub(super) const STEP: usize = 100;

/// Why running stopped.
pub(super) enum Stop {
    /// A fault that costs one line.
    Error(String),
    /// A limit was passed, and nothing more is expanded.
    Limit(&'static str),
    Return(Value),
}

pub(super) type Run<T = ()> = Result<T, Stop>;

pub(super) fn error<T>(message: impl Into<String>) -> Run<T> {
    Err(Stop::Error(message.into()))
}

pub(super) type Variables = FxHashMap<Name, Value>;

pub(super) struct Machine<'a> {
    pub(super) includes: &'a mut dyn Includes,
    pub(super) globals: Variables,
    /// Those of each call in progress; only the last is visible.
    pub(super) locals: Vec<Variables>,
    pub(super) macros: FxHashMap<Name, Vec<Rc<Macro>>>,
    /// The `!startsub` parts seen so far.
    pub(super) parts: FxHashMap<Name, Vec<Rc<[Node]>>>,
    /// The text of each call in progress, which goes here instead of the output.
    pub(super) captures: Vec<String>,
    /// Each file that was included, with the name of its diagram or part.
    pub(super) included: FxHashSet<(SourceId, Name)>,
    /// The same for the includes in progress.
    pub(super) including: Vec<(SourceId, Name)>,
    /// The line that is running.
    pub(super) line: Origin,
    /// The line of the diagram's own text that led to it.
    pub(super) main_line: TextRange,
    /// Something was left unread, so what looks like a fault may not be one.
    pub(super) has_unread: bool,
    /// It was not just a missing file.
    pub(super) has_remote: bool,
    pub(super) has_theme: bool,
    output: String,
    map: ExpansionMap,
    errors: Vec<SyntaxError>,
    depth: usize,
    work_left: usize,
}

pub(super) fn expand(text: &str, includes: &mut dyn Includes) -> Expanded<'static> {
    let script = script::parse(SourceId::MAIN, &Arc::from(text), 0..text.len());
    let mut machine = Machine {
        includes,
        globals: Variables::default(),
        locals: Vec::new(),
        macros: FxHashMap::default(),
        parts: FxHashMap::default(),
        captures: Vec::new(),
        included: FxHashSet::default(),
        including: Vec::new(),
        line: Origin { source: SourceId::MAIN, range: TextRange::default() },
        main_line: TextRange::default(),
        has_unread: false,
        has_remote: false,
        has_theme: false,
        output: String::with_capacity(text.len()),
        map: ExpansionMap::default(),
        errors: Vec::new(),
        depth: 0,
        work_left: MAX_WORK + text.len() + STEP * script.len(),
    };
    if let Err(Stop::Limit(message)) = machine.run(&script) {
        let help = Some("Look for a loop, a macro or an include that never ends.".to_owned());
        let range = trimmed(text, machine.main_line);
        machine.errors.push(SyntaxError { range, message: message.to_owned(), help });
        // Half of a runaway expansion is large, and of no use.
        machine.output.clear();
        machine.map = ExpansionMap::default();
    }
    let Machine { output, map, mut errors, has_unread, has_theme, .. } = machine;
    errors.iter_mut().for_each(|error| error.range = trimmed(text, error.range));
    errors.sort_by_key(|error| error.range.start());
    errors.dedup();
    // PlantUML's own themes are not read, and they define variables and procedures.
    let may_use_theme =
        has_theme && output.split('$').skip(1).any(|name| name.starts_with(char::is_alphabetic));
    Expanded {
        incomplete: has_unread || may_use_theme || !errors.is_empty(),
        text: Cow::Owned(output),
        map,
        errors,
    }
}

fn trimmed(text: &str, line: TextRange) -> TextRange {
    crate::span::range_in(text, text[line].trim())
}

impl Machine<'_> {
    pub(super) fn spend(&mut self, work: usize) -> Run {
        let left = self.work_left.checked_sub(work);
        self.work_left =
            left.ok_or(Stop::Limit("expansion passes its limit of 16 MB or 160,000 steps here"))?;
        Ok(())
    }

    pub(super) fn nested<T>(&mut self, run: impl FnOnce(&mut Self) -> Run<T>) -> Run<T> {
        if self.depth >= MAX_DEPTH {
            return Err(Stop::Limit("macros, blocks and includes nest more than 200 deep here"));
        }
        self.depth += 1;
        let result = run(self);
        self.depth -= 1;
        result
    }

    pub(super) fn variable(&self, name: &str) -> Option<&Value> {
        self.locals.last().and_then(|locals| locals.get(name)).or_else(|| self.globals.get(name))
    }

    /// Inside a call, a name is local unless a global of that name exists.
    fn set_variable(&mut self, name: &str, value: Value) {
        let is_global = self.globals.contains_key(name);
        let locals =
            self.locals.last_mut().filter(|locals| !is_global || locals.contains_key(name));
        locals.unwrap_or(&mut self.globals).insert(name.into(), value);
    }

    pub(super) fn emit(&mut self, text: &str, origin: Origin, is_exact: bool) {
        if let Some(capture) = self.captures.last_mut() {
            capture.push_str(text);
        } else if !text.is_empty() {
            let expanded = range(self.output.len(), self.output.len() + text.len());
            let include = (origin.source != SourceId::MAIN).then_some(self.main_line);
            self.map.push(Segment { expanded, origin, is_exact, include });
            self.output.push_str(text);
        }
    }

    pub(super) fn report(&mut self, message: String, help: Option<&str>) {
        let place = if self.line.source == SourceId::MAIN { "" } else { "in an included file, " };
        let error = SyntaxError {
            range: self.main_line,
            message: format!("{place}{message}"),
            help: help.map(str::to_owned),
        };
        if self.errors.last() != Some(&error) {
            self.errors.push(error);
        }
    }

    fn move_to(&mut self, line: Origin) {
        if self.captures.is_empty() {
            self.line = line;
            if line.source == SourceId::MAIN {
                self.main_line = line.range;
            }
        }
    }

    pub(super) fn run(&mut self, nodes: &[Node]) -> Run {
        self.nested(|machine| {
            for node in nodes {
                machine.move_to(node.origin);
                match machine.node(node) {
                    Err(Stop::Error(_)) if machine.captures.is_empty() && machine.has_unread => {}
                    Err(Stop::Error(message)) if machine.captures.is_empty() => {
                        machine.report(message, None)
                    }
                    result => result?,
                }
            }
            Ok(())
        })
    }

    fn node(&mut self, node: &Node) -> Run {
        self.spend(STEP + usize::from(node.origin.range.len()))?;
        match &node.kind {
            NodeKind::Text(source) => self.text_line(&source[node.origin.range], node.origin),
            NodeKind::Comment(source) => {
                self.emit(&source[node.origin.range], node.origin, true);
                Ok(())
            }
            NodeKind::Directive(directive) => self.directive(directive, node.origin),
            NodeKind::Fault(message) => error(*message),
        }
    }

    fn directive(&mut self, directive: &Directive, origin: Origin) -> Run {
        let argument = directive.argument.as_str();
        match directive.word {
            Word::Assign => self.assign(argument)?,
            Word::Define | Word::DefineLong | Word::Function | Word::Procedure => {
                self.define(directive)?
            }
            Word::Undefine => {
                self.globals.remove(argument);
                self.locals.last_mut().and_then(|locals| locals.remove(argument));
            }
            Word::If | Word::IfDefined | Word::IfUndefined => self.choose(directive)?,
            Word::While => {
                while self.evaluate(argument)?.is_true() {
                    self.run(&directive.body)?;
                    self.move_to(origin);
                    self.spend(STEP + argument.len())?;
                }
            }
            Word::Foreach => self.for_each(directive)?,
            Word::Return if self.locals.is_empty() => {
                return error("`!return` stands outside any function");
            }
            Word::Return => return Err(Stop::Return(self.evaluate(argument)?)),
            Word::Include | Word::IncludeOnce => {
                self.include(directive.word, argument, origin.source)?
            }
            Word::IncludeSub => self.include_part(argument, origin.source)?,
            Word::Theme => self.theme(argument, origin.source)?,
            Word::Import => (self.has_unread, self.has_remote) = (true, true),
            Word::StartSub => {
                self.parts.entry(argument.into()).or_default().push(directive.body.clone());
                self.run(&directive.body)?;
            }
            Word::Assert => {
                let mut cursor = Cursor::new(argument);
                if !self.expression(&mut cursor)?.is_true() {
                    return error(format!("this assertion fails{}", cursor.rest.trim_start()));
                }
            }
            Word::ElseIf | Word::Else | Word::EndIf => return error("there is no open `!if` here"),
            Word::EndWhile => return error("there is no open `!while` here"),
            Word::EndForeach => return error("there is no open `!foreach` here"),
            Word::EndDefinition | Word::EndSub | Word::Ignored => {}
        }
        Ok(())
    }

    fn assign(&mut self, assignment: &str) -> Run {
        let mut cursor = Cursor::new(assignment);
        let (is_global, is_local) = (cursor.eat("global "), cursor.eat("local "));
        cursor.skip_space();
        let name = variable_name(&mut cursor);
        cursor.skip_space();
        let is_default = cursor.eat("?");
        let Some(name) = name.filter(|_| cursor.eat("=")) else {
            return error("an assignment has the form `!$name = value`");
        };
        if is_default && self.variable(name).is_some() {
            return Ok(());
        }
        let value = self.evaluate(cursor.rest)?;
        match self.locals.last_mut() {
            Some(locals) if is_local => _ = locals.insert(name.into(), value),
            _ if is_global => _ = self.globals.insert(name.into(), value),
            _ => self.set_variable(name, value),
        }
        Ok(())
    }

    fn choose(&mut self, first: &Directive) -> Run {
        if self.holds(first)? {
            return self.run(&first.body);
        }
        for node in &first.alternatives {
            self.move_to(node.origin);
            self.spend(STEP)?;
            if let NodeKind::Directive(branch) = &node.kind
                && self.holds(branch)?
            {
                return self.run(&branch.body);
            }
        }
        Ok(())
    }

    fn holds(&mut self, branch: &Directive) -> Run<bool> {
        Ok(match branch.word {
            Word::IfDefined => self.are_defined(&branch.argument)?,
            Word::IfUndefined => !self.are_defined(&branch.argument)?,
            Word::Else => true,
            _ => self.evaluate(&branch.argument)?.is_true(),
        })
    }

    fn for_each(&mut self, directive: &Directive) -> Run {
        let mut cursor = Cursor::new(&directive.argument);
        let Some(name) =
            variable_name(&mut cursor).filter(|_| cursor.skip_space() && cursor.eat_phrase("in"))
        else {
            return error("a loop has the form `!foreach $item in $list`");
        };
        let items = match self.evaluate(cursor.rest)?.to_json() {
            Json::Array(items) => items,
            Json::Object(fields) => fields.into_iter().map(|(key, _)| key.into()).collect(),
            _ => return error("`!foreach` needs a JSON array or object"),
        };
        items.into_iter().try_for_each(|item| {
            self.spend(STEP)?;
            self.set_variable(name, item.into());
            self.run(&directive.body)
        })
    }
}
