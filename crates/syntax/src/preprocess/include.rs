//! `!include`, `!includesub` and `!theme`.

use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use super::machine::{Machine, Run, Stop, error};
use super::script::{self, Node, NodeKind, Word};
use super::{Include, SourceId};
use crate::span::{joined_line, line_start};
use crate::{FileKind, blocks};

/// A file may come round to itself and stop at an `!ifndef`, but this many rounds are a cycle.
const MAX_REENTRY: usize = 4;

/// The standard library and the web, which are never read.
fn is_remote(path: &str) -> bool {
    path.starts_with('<') || path.contains("://")
}

/// The lines to include: those of the diagram with this number or `id`, or all if there is no diagram.
fn included_lines(text: &str, which: &str) -> Option<Range<usize>> {
    let blocks = blocks(text, FileKind::PlantUml);
    if blocks.is_empty() {
        return Some(0..text.len());
    }
    let block = match which.parse::<usize>() {
        Ok(index) => blocks.get(index),
        Err(_) => blocks.iter().find(|block| {
            which.is_empty() || block.name.as_ref().is_some_and(|name| name.text == which)
        }),
    }?;
    let end = if block.unclosed {
        block.range.end().into()
    } else {
        line_start(text, block.range.end().into())
    };
    Some(joined_line(text, block.range.start().into()).1.min(end)..end)
}

fn find_parts(nodes: &[Node], name: &str, found: &mut Vec<Rc<[Node]>>) {
    for node in nodes {
        match &node.kind {
            NodeKind::Directive(part) if part.word == Word::StartSub && part.argument == name => {
                found.push(part.body.clone())
            }
            NodeKind::Directive(other) => {
                find_parts(&other.body, name, found);
                find_parts(&other.alternatives, name, found);
            }
            _ => {}
        }
    }
}

impl Machine<'_> {
    pub(super) fn resolve(&mut self, path: &str, from: SourceId) -> Include {
        if is_remote(path) { Include::Outside } else { self.includes.resolve(from, path) }
    }

    /// The file at `path`. If it cannot be had, that is noted.
    pub(super) fn read(&mut self, path: &str, from: SourceId) -> Run<Option<(SourceId, Arc<str>)>> {
        let path = path.trim().trim_matches('"');
        match self.resolve(path, from) {
            Include::Text { source, text } => {
                return self.spend(text.len()).map(|()| Some((source, text)));
            }
            // What was left unread may define the path.
            Include::Missing if !self.has_remote => {
                let help = "Paths are relative to the including file, or to an include path in `oclave.toml`.";
                self.report(format!("the file `{path}` is not found"), Some(help));
            }
            Include::Missing => {}
            Include::Outside => self.has_remote = true,
        }
        self.has_unread = true;
        Ok(None)
    }

    pub(super) fn include(&mut self, word: Word, argument: &str, from: SourceId) -> Run {
        let argument = self.substitute(argument)?;
        let (path, which) = argument.rsplit_once('!').unwrap_or((&argument, ""));
        let Some((source, text)) = self.read(path, from)? else { return Ok(()) };
        if !self.included.insert((source, which.into())) && word == Word::IncludeOnce {
            return Ok(());
        }
        let Some(lines) = included_lines(&text, which) else { return Ok(()) };
        self.enter(source, which, &[script::parse(source, &text, lines)])
    }

    pub(super) fn include_part(&mut self, argument: &str, from: SourceId) -> Run {
        let argument = self.substitute(argument)?;
        let (source, name, parts) = match argument.split_once('!') {
            Some((path, name)) => {
                let Some((source, text)) = self.read(path, from)? else { return Ok(()) };
                let mut parts = Vec::new();
                find_parts(&script::parse(source, &text, 0..text.len()), name, &mut parts);
                (source, name, parts)
            }
            None => (
                from,
                argument.as_str(),
                self.parts.get(argument.as_str()).cloned().unwrap_or_default(),
            ),
        };
        if parts.is_empty() {
            return error(format!("there is no `!startsub {name}`"));
        }
        self.enter(source, name, &parts)
    }

    pub(super) fn theme(&mut self, argument: &str, from: SourceId) -> Run {
        let argument = self.substitute(argument)?;
        match argument.split_once(" from ").filter(|(_, folder)| !is_remote(folder.trim())) {
            Some((name, folder)) => self.include(
                Word::Include,
                &format!("{}/puml-theme-{}.puml", folder.trim(), name.trim()),
                from,
            ),
            None => {
                self.has_theme = true;
                Ok(())
            }
        }
    }

    fn enter(&mut self, source: SourceId, name: &str, scripts: &[Rc<[Node]>]) -> Run {
        let key = (source, name.into());
        if self.including.iter().filter(|open| **open == key).count() >= MAX_REENTRY {
            return Err(Stop::Limit("the includes that start here form a cycle"));
        }
        let line = self.line;
        self.including.push(key);
        let result = scripts.iter().try_for_each(|script| self.run(script));
        self.including.pop();
        self.line = line;
        result
    }
}
