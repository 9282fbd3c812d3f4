//! A class diagram as something to cover: a graph that does nothing, whose elements are declarations.

use std::sync::Arc;

use oclave_flow::{Element, ElementId, ElementKind, Kind, Node, Vag, graph_of, lowered};
use oclave_model::ir::ClassId;
use oclave_model::{
    Db, Diagram, Name, Reference, SourceFile, Symbol, TextRange, TextSize, allowances,
    declarations, diagrams, parsed, requirements,
};
use rustc_hash::{FxHashMap, FxHashSet};

/// It has no positions, so an edit that only moves text leaves it as it was.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct ClassDiagram {
    pub(crate) vag: Arc<Vag>,
    /// The classes and properties that no earlier diagram of the file declares. They are elements 1 and on.
    pub(crate) symbols: Vec<Symbol>,
}

impl ClassDiagram {
    pub(crate) fn classes(&self) -> impl Iterator<Item = ClassId> {
        self.symbols
            .iter()
            .filter_map(|it| if let Symbol::Class(id) = it { Some(*id) } else { None })
    }
}

/// `None` for a diagram that is the first to declare nothing, or that shows a behaviour.
#[salsa::tracked(returns(as_ref))]
pub(crate) fn class_diagram<'db>(db: &'db dyn Db, diagram: Diagram<'db>) -> Option<ClassDiagram> {
    let declared = own_declarations(db, diagram);
    if declared.is_empty() {
        return None;
    }
    let parsed = parsed(db, diagram);
    let element = |kind, label: &str, line: TextRange| {
        let directives = parsed.tree.directives_before(line);
        Element {
            kind,
            key: oclave_flow::key_of(label),
            label: label.into(),
            parent: None,
            is_drawn: true,
            requirements: requirements(directives),
            waivers: allowances(directives).into_iter().map(|it| (it.code, it.reason)).collect(),
        }
    };
    let name = diagram.name(db).clone();
    let own = declared.iter().map(|it| {
        let line = start_of_line(&parsed.text, it.range.start());
        element(ElementKind::Declaration, &parsed.text[it.range], line)
    });
    let whole = element(ElementKind::Diagram, &name, TextRange::default());
    let mut vag = Vag {
        shape: Default::default(),
        name,
        kind: Kind::Classes,
        context: None,
        variables: Vec::new(),
        registers: 0,
        elements: std::iter::once(whole).chain(own).collect(),
        graph: Default::default(),
    };
    vag.graph.add_node(Node::default());
    Some(ClassDiagram {
        vag: Arc::new(vag),
        symbols: declared.iter().map(|it| it.symbol).collect(),
    })
}

fn start_of_line(text: &str, offset: TextSize) -> TextRange {
    let before = &text[..offset.into()];
    let line = &before[before.rfind(['\n', '\r']).map_or(0, |index| index + 1)..];
    TextRange::empty(offset - TextSize::of(line.trim_start()))
}

/// Where each element of a behaviour or a class diagram stands in the diagram's text.
pub fn element_ranges<'db>(db: &'db dyn Db, diagram: Diagram<'db>) -> Vec<TextRange> {
    match lowered(db, diagram) {
        Some(it) => (0..it.vag.elements.len() as u32).map(|id| it.range(ElementId(id))).collect(),
        None => {
            let declared = own_declarations(db, diagram).into_iter().map(|it| it.range);
            std::iter::once(TextRange::default()).chain(declared).collect()
        }
    }
}

/// In the order of the text.
fn own_declarations<'db>(db: &'db dyn Db, diagram: Diagram<'db>) -> Vec<Reference> {
    let mut own = declarations(db, diagram).to_vec();
    let mut seen = FxHashSet::default();
    own.retain(|it| {
        declarers(db, diagram.file(db)).get(&it.symbol) == Some(diagram.name(db))
            && seen.insert(it.symbol)
    });
    own.sort_by_key(|it| it.range.start());
    own
}

/// The name of the first diagram that declares each class and property.
#[salsa::tracked]
fn declarers(db: &dyn Db, file: SourceFile) -> FxHashMap<Symbol, Name> {
    let mut first = FxHashMap::default();
    for &diagram in diagrams(db, file).iter().filter(|&&it| graph_of(db, it).is_none()) {
        for symbol in declarations(db, diagram).iter().map(|it| it.symbol) {
            if matches!(symbol, Symbol::Class(_) | Symbol::Property(_)) {
                first.entry(symbol).or_insert_with(|| diagram.name(db).clone());
            }
        }
    }
    first
}
