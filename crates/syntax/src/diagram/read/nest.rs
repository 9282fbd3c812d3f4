//! The stack of open blocks.

use super::fault::{Fault, Outcome};
use super::reader::Reader;
use crate::diagram::MAX_NESTING;

/// Refuses to open a block inside `depth` others if that is too deep, and then gives up on the diagram.
pub(super) fn check_depth<'a>(reader: &mut Reader<'a>, depth: usize) -> Outcome<'a> {
    if depth < MAX_NESTING {
        return Ok(());
    }
    reader.lines.skip_rest();
    Err(Fault::misplaced(
        format!(
            "blocks nest more than {MAX_NESTING} deep here, so the rest of the diagram is not read"
        ),
        "Close some blocks, or split the diagram.",
    ))
}

pub(super) struct Nest<Block, Statement> {
    /// The statements of the innermost open block.
    pub(super) statements: Vec<Statement>,
    /// Each open block, with the statements before it.
    open: Vec<(Block, Vec<Statement>)>,
}

impl<Block, Statement> Default for Nest<Block, Statement> {
    fn default() -> Self {
        Nest { statements: Vec::new(), open: Vec::new() }
    }
}

impl<Block, Statement> Nest<Block, Statement> {
    pub(super) fn depth(&self) -> usize {
        self.open.len()
    }

    /// The open blocks, from the innermost.
    pub(super) fn blocks(&mut self) -> impl Iterator<Item = &mut Block> {
        self.open.iter_mut().rev().map(|(block, _)| block)
    }

    pub(super) fn enter<'a>(&mut self, reader: &mut Reader<'a>, block: Block) -> Outcome<'a> {
        check_depth(reader, self.depth())?;
        self.open.push((block, std::mem::take(&mut self.statements)));
        Ok(())
    }

    /// The innermost block and its statements so far, which start afresh.
    pub(super) fn divide(&mut self) -> Option<(&mut Block, Vec<Statement>)> {
        let (block, _) = self.open.last_mut()?;
        Some((block, std::mem::take(&mut self.statements)))
    }

    pub(super) fn leave(&mut self) -> Option<(Block, Vec<Statement>)> {
        let (block, outer) = self.open.pop()?;
        Some((block, std::mem::replace(&mut self.statements, outer)))
    }
}
