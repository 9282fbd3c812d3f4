//! What the name under the pointer is.

use itertools::Itertools;
use oclave_model::ir::Classes;
use oclave_model::{
    Database, Db, Edit, PROBE, Sought, SourceFile, Symbol, TextRange, TextSize, file_range, parsed,
    scope, slice,
};
use oclave_syntax::diagram::Body;
use oclave_syntax::ocl::split_prefix;

use crate::completion::{Situation, candidates, probe, probe_edit, situation};
use crate::names::{Meaning, mention_at};
use crate::text::{line_below, lines_above, word_at};
use crate::trees::{diagram_at, messages};
use crate::{Kind, describe, model_file};

pub struct Hover {
    pub range: TextRange,
    /// In the notation of OCL.
    pub lines: Vec<String>,
}

/// The database is left as it was.
pub fn hover(db: &mut Database, file: SourceFile, offset: TextSize) -> Option<Hover> {
    let named = of_name(db, file, offset);
    let Some(causes) = crate::causes::causes_at(db, file, offset) else { return named };
    let mut hover = named.unwrap_or(Hover { range: TextRange::empty(offset), lines: Vec::new() });
    hover.lines.extend(causes);
    Some(hover)
}

fn of_name(db: &mut Database, file: SourceFile, offset: TextSize) -> Option<Hover> {
    let model = model_file(db, file)?;
    let mention = mention_at(db, file, offset).map(|(_, it, range)| (it.meaning.clone(), range));
    let range = mention.as_ref().map_or_else(|| word_at(file.text(db), offset), |it| it.1);
    let lines = match mention {
        Some((Meaning::State { diagram, state }, _)) => vec![format!("state {state} of {diagram}")],
        Some((Meaning::Diagram(name), _)) => vec![format!("diagram {name}")],
        Some((Meaning::Symbol(Symbol::Local(_)), _)) => {
            knowledge(db, file, range).or_else(|| as_checked(db, file, range))?
        }
        Some((Meaning::Symbol(symbol), _)) => declaration(db, model, symbol)?,
        None => as_checked(db, file, range)?,
    };
    Some(Hover { range, lines })
}

fn declaration(db: &dyn Db, file: SourceFile, symbol: Symbol) -> Option<Vec<String>> {
    let rules = |class| slice(db, file, &[class]).model;
    let classes = scope(db, file);
    Some(match symbol {
        Symbol::Class(id) => describe::class(&rules(id), classes.class(id)),
        Symbol::Property(id) => describe::property(&rules(id.class), classes.property(id)),
        Symbol::Operation(id) => describe::operation(&rules(id.class), classes.operation(id)),
        Symbol::Parameter(id, index) => {
            let operation = classes.operation(id);
            let parameter = describe::parameters(&classes, operation).swap_remove(index as usize);
            vec![parameter, format!("  -- a parameter of {}", operation.name)]
        }
        Symbol::EnumLiteral(id, index) => {
            let class = classes.class(id);
            vec![format!("{}::{}", class.name, class.literals[index as usize])]
        }
        Symbol::Local(_) => return None,
    })
}

/// A variable, or one of OCL's own operations.
fn as_checked(db: &mut Database, file: SourceFile, word: TextRange) -> Option<Vec<String>> {
    let name = Some(file.text(db)[word].to_owned()).filter(|name| !name.is_empty())?;
    let Situation::Expression(_) = situation(db, file, word.start()) else { return None };
    let missing = probe(db, file, word)?;
    let all = candidates(&scope(db, model_file(db, file)?), &missing);
    all.iter().find(|it| it.label == name).map(|it| vec![it.signature()])
}

/// What the lifeline at one end of an arrow knows: a sender before the message, a receiver after it.
fn knowledge(db: &mut Database, file: SourceFile, lifeline: TextRange) -> Option<Vec<String>> {
    let edit = question(db, file, lifeline)?;
    let missing = probe_edit(db, file, edit)?;
    let Sought::Value { sources, .. } = &missing.sought else { return None };
    let (classes, name) = (scope(db, file), &file.text(db)[lifeline]);
    let known = candidates(&classes, &missing).into_iter();
    let known =
        known.filter(|it| it.kind != Kind::Operation && it.label != "self" && it.label != name);
    let known = known.map(|it| format!("  {}", it.signature())).collect_vec();
    let heading = format!("{name} : {}", sources.last()?.display(&classes));
    let remark = if known.is_empty() { "  -- knows nothing here" } else { "  -- knows here:" };
    Some([heading, remark.into()].into_iter().chain(known).collect())
}

/// An edit that has the lifeline read the probe.
fn question(db: &dyn Db, file: SourceFile, lifeline: TextRange) -> Option<Edit> {
    let (text, diagram) = (file.text(db), diagram_at(db, file, lifeline.start())?);
    let is_it =
        |name: &oclave_syntax::diagram::Text| file_range(db, diagram, name.range) == lifeline;
    let reading = format!("{PROBE}0 := {PROBE}");
    match &parsed(db, diagram).tree.body {
        Body::Sequence(sequence) => messages(&sequence.statements).find_map(|message| {
            let line = format!("\"{0}\" -> \"{0}\" : {reading}", &text[lifeline]);
            match (&message.from, &message.to) {
                (Some(from), _) if is_it(from) => Some(lines_above(text, lifeline.start(), &line)),
                (_, Some(to)) if is_it(to) => Some(line_below(text, lifeline.start(), &line)),
                _ => None,
            }
        }),
        // Numbers fix the order here, so the first message itself becomes the question.
        Body::Class(structure) => {
            let relation = structure.relations.iter().find(|it| is_it(&it.left.name))?;
            let label = relation.label.as_ref()?;
            let rest = split_prefix(label.text.split("\\n").next()?, label.range.start()).rest;
            let range = file_range(db, diagram, rest);
            Some(Edit { range, text: format!("{PROBE}0({PROBE})") })
        }
        _ => None,
    }
}
