//! Reads the commands of snapshot scripts, and carries them out.

use oclave_eval::Configuration;
use oclave_model::ir::Model;

use crate::Note;
use crate::cursor::Cursor;
use crate::specification::Specification;
use crate::state::{State, Typed};

/// Commands that change no object.
const INQUIRIES: [&str; 9] =
    ["check", "info", "help", "quit", "q", "exit", "step", "print", "history"];

pub(crate) fn run(
    scripts: &[&str],
    specification: &Specification,
    model: &Model,
    notes: &mut Vec<Note>,
) -> Configuration {
    let mut state = State::new(specification, model);
    for (index, script) in scripts.iter().enumerate() {
        for (line, text) in commands(script) {
            if let Err(reason) = command(&mut Cursor::new(&text), &mut state) {
                let message = format!(
                    "`{}` is not carried out: {reason}",
                    text.lines().next().unwrap_or_default().trim()
                );
                notes.push(Note { script: Some(index), line, message });
            }
        }
    }
    state.configuration
}

/// A command is a line, or the lines between a lone `\` and a lone `.`.
fn commands(script: &str) -> Vec<(usize, String)> {
    let (mut lines, mut commands) = (script.lines().zip(1..), Vec::new());
    while let Some((line, number)) = lines.next() {
        let text = match line.trim() {
            "\\" => lines
                .by_ref()
                .map(|(line, _)| line)
                .take_while(|line| line.trim() != ".")
                .collect::<Vec<_>>()
                .join("\n"),
            line => line.into(),
        };
        commands.push((number, text));
    }
    commands
}

/// Why a command could not be carried out.
pub(crate) type Outcome<T = ()> = Result<T, String>;

impl From<Note> for String {
    fn from(note: Note) -> String {
        note.message
    }
}

fn command(cursor: &mut Cursor, state: &mut State) -> Outcome {
    match cursor.next() {
        "!" => {}
        "reset" => {
            state.reset();
            return Ok(());
        }
        "open" | "read" | "readq" => {
            let is_model = std::iter::from_fn(|| (!cursor.is_done()).then(|| cursor.next())).last()
                == Some("use");
            return if is_model {
                Ok(())
            } else {
                Err("name that script on the command line instead".into())
            };
        }
        word if matches!(word, "" | "?" | ":") || INQUIRIES.contains(&word) => return Ok(()),
        _ => return Err("only commands that start with `!` are read".into()),
    }
    cursor.eat("!");
    while !cursor.is_done() {
        statement(cursor, state)?;
        if !cursor.eat(";") && !cursor.is_done() {
            return Err(cursor.unexpected("the end of the statement").into());
        }
    }
    Ok(())
}

fn statement(cursor: &mut Cursor, state: &mut State) -> Outcome {
    let is_keyword = !matches!(cursor.peek(1), "." | ":=");
    let start = cursor.position;
    match if is_keyword { cursor.next() } else { "" } {
        "create" => {
            let names = cursor.list(Cursor::name)?;
            cursor.expect(":")?;
            let (class, ends) = (cursor.name()?, link_ends(cursor)?);
            names.iter().try_for_each(|name| state.create(&class, Some(name), &ends).map(drop))
        }
        "new" => creation(cursor, state).map(drop),
        word @ ("insert" | "delete") => {
            let ends = cursor.bracketed(Cursor::expression)?;
            cursor.expect(if word == "insert" { "into" } else { "from" })?;
            let association = cursor.name()?;
            if word == "insert" {
                state.insert(&association, &ends)
            } else {
                state.delete(&association, &ends)
            }
        }
        "destroy" => {
            cursor.list(Cursor::expression)?.iter().try_for_each(|doomed| state.destroy(doomed))
        }
        "openter" => {
            let (receiver, operation) = (cursor.expression()?, cursor.name()?);
            state.enter(&receiver, &operation, &cursor.bracketed(Cursor::expression)?)
        }
        "opexit" => {
            _ = cursor.expression();
            state.leave();
            Ok(())
        }
        "let" => {
            let name = cursor.name()?;
            if cursor.eat(":") {
                cursor.type_name()?;
            }
            cursor.expect("=")?;
            state.assign(&name, &cursor.expression()?)
        }
        "for" | "while" | "if" | "begin" | "declare" => {
            Err("loops, conditions and blocks are not run".into())
        }
        "set" => assignment(cursor, state),
        _ => {
            cursor.position = start;
            assignment(cursor, state)
        }
    }
}

fn assignment(cursor: &mut Cursor, state: &mut State) -> Outcome {
    cursor.eat("@");
    let target = cursor.expression()?;
    if !cursor.eat(":=") && !cursor.eat("=") {
        return Err("the statements of operations are not run".into());
    }
    if !cursor.eat("new") {
        return state.assign(&target, &cursor.expression()?);
    }
    let created = creation(cursor, state)?;
    state.store(&target, |_, _| Ok(created))
}

/// What follows `new`: `Class[('name')] [between (ends)]`.
fn creation(cursor: &mut Cursor, state: &mut State) -> Outcome<Typed> {
    let class = cursor.name()?;
    let arguments =
        if cursor.peek(0) == "(" { cursor.bracketed(Cursor::expression)? } else { Vec::new() };
    let name = arguments.first().map(|name| state.evaluate(name, None)).transpose()?;
    state.create(&class, name.as_ref().and_then(|(name, _)| name.as_str()), &link_ends(cursor)?)
}

fn link_ends(cursor: &mut Cursor) -> Result<Vec<String>, Note> {
    if cursor.eat("between") { cursor.bracketed(Cursor::expression) } else { Ok(Vec::new()) }
}
