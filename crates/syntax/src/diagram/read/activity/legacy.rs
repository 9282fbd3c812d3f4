//! Activity diagrams in the legacy syntax, `(*) --> "Step"`.

use rustc_hash::FxHashMap;

use crate::diagram::activity::{Activity, Arrow, Legacy, Node, NodeKind};
use crate::diagram::lex::{Cursor, Form, Mode, Names, QUOTES};
use crate::diagram::read::fault::{Fault, Outcome, keyword_or_link};
use crate::diagram::read::reader::{Reader, Terminator};
use crate::diagram::read::{Builder, nest, note};
use crate::diagram::statement::{Naming, Statement};
use crate::diagram::{Body, NoteTarget};

#[derive(Default)]
pub(in crate::diagram::read) struct LegacyBuilder<'a> {
    legacy: Legacy,
    nodes: FxHashMap<&'a str, usize>,
    /// Where an arrow with no source starts.
    last: Option<usize>,
    /// The decisions that no `endif` has closed.
    decisions: Vec<usize>,
    open_partitions: usize,
}

impl<'a> Builder<'a> for LegacyBuilder<'a> {
    fn statement(&mut self, reader: &mut Reader<'a>, line: &'a str) -> Outcome<'a> {
        let mut cursor = Cursor::new(line);
        let keyword = cursor.keyword();
        keyword_or_link(cursor, |is_link| {
            if is_link {
                self.arrow(reader, line)
            } else {
                self.worded(reader, line, keyword.bytes(), cursor)
            }
        })
    }

    fn depth(&self) -> usize {
        self.decisions.len() + self.open_partitions
    }

    fn finish(&mut self, _: &mut Reader<'a>) -> Option<Body> {
        let legacy = std::mem::take(&mut self.legacy);
        (!legacy.nodes.is_empty()).then_some(Body::Activity(Activity::Legacy(legacy)))
    }
}

impl<'a> LegacyBuilder<'a> {
    fn worded(
        &mut self,
        reader: &mut Reader<'a>,
        line: &'a str,
        keyword: &[u8],
        cursor: Cursor<'a>,
    ) -> Outcome<'a> {
        let whole = Cursor::new(line);
        match keyword {
            b"note" => {
                let index = note::read(
                    reader,
                    line,
                    cursor,
                    self.legacy.arrows.last().map(|arrow| arrow.range),
                )?;
                if reader.notes[index].target == NoteTarget::Previous {
                    self.legacy.notes.extend(self.last.map(|node| (node, index)));
                }
            }
            b"partition" => {
                let ending = reader.declaration(Names::Package, cursor)?.ending;
                reader.opens(ending);
                self.open_partitions += 1;
            }
            b"else" if cursor.at_end() => {
                self.last = Some(*self.decisions.last().ok_or_else(|| Fault::stray("`if`"))?);
                reader.divides = true;
            }
            _ if whole.is_phrase(&["end if"]) => {
                _ = self.decisions.pop().ok_or_else(|| Fault::stray("`if`"))?
            }
            _ if line == "}" || whole.is_phrase(&["end partition"]) => {
                self.open_partitions = self.open_partitions.saturating_sub(1);
            }
            _ => return Err(Fault::Unknown),
        }
        Ok(())
    }

    fn arrow(&mut self, reader: &mut Reader<'a>, line: &'a str) -> Outcome<'a> {
        const QUOTE: Terminator = Terminator { name: "\"", accepts: |line| line.contains(QUOTES) };
        let statement = match reader.parse(Mode::LegacyArrow, line) {
            // A step's words may run over several lines.
            Err(Fault::Malformed { rest, .. })
                if rest.starts_with(QUOTES) && line.contains('>') =>
            {
                reader.lines_until(line, QUOTE, &mut Vec::new())?;
                reader.parse(Mode::LegacyArrow, reader.onward(line))?
            }
            statement => statement?,
        };
        let Statement::LegacyArrow(arrow) = statement else { return Err(Fault::Unknown) };
        let from =
            arrow.from.map(|naming| self.node(reader, naming, NodeKind::Start)).or(self.last);
        let from = from.ok_or_else(|| {
            Fault::misplaced("this arrow starts nowhere", "Write `(*)` or a step before it.")
        })?;
        let to = if arrow.is_decision {
            self.decision(reader, arrow.to)?
        } else {
            self.node(reader, arrow.to, NodeKind::End)
        };
        self.last = Some(to);
        if !arrow.hidden {
            self.legacy.arrows.push(Arrow {
                range: reader.range_onward(line),
                from,
                to,
                label: reader.label(arrow.label),
            });
        }
        Ok(())
    }

    fn add(&mut self, reader: &Reader<'a>, kind: NodeKind, label: &'a str) -> usize {
        self.legacy.nodes.push(Node { kind, label: reader.text(label) });
        self.legacy.nodes.len() - 1
    }

    /// The node of this name, made if it is new. `(*)` is of the kind `terminal`.
    fn node(&mut self, reader: &Reader<'a>, naming: Naming<'a>, terminal: NodeKind) -> usize {
        let (name, display) = naming.resolve();
        let (kind, key) = match naming.first.form {
            Form::Terminal if terminal == NodeKind::Start => (terminal, "(*) start"),
            Form::Terminal => (terminal, name),
            Form::Bar => (NodeKind::Bar, name),
            _ => (NodeKind::Action, name),
        };
        let index = self
            .nodes
            .get(key)
            .copied()
            .unwrap_or_else(|| self.add(reader, kind, display.unwrap_or(name)));
        self.nodes.insert(key, index);
        index
    }

    fn decision(&mut self, reader: &mut Reader<'a>, naming: Naming<'a>) -> Outcome<'a, usize> {
        nest::check_depth(reader, self.decisions.len())?;
        let index = self.add(reader, NodeKind::Decision, naming.first.text);
        self.nodes.extend(naming.second.map(|alias| (alias.text, index)));
        self.decisions.push(index);
        Ok(index)
    }
}
